isolens_add_tests(pipeline_tests SOURCES *.cpp LIBRARIES isolens_pipeline isolens_io)
