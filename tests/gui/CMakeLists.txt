isolens_add_tests(gui_tests SOURCES *.cpp LIBRARIES isolens_gui)
