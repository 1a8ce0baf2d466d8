isolens_add_tests(app_tests SOURCES *.cpp LIBRARIES isolens_app)
