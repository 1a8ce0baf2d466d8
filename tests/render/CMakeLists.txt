isolens_add_tests(render_tests SOURCES *.cpp LIBRARIES isolens_app)
