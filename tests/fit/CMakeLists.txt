isolens_add_tests(fit_tests SOURCES *.cpp LIBRARIES isolens_fit isolens_io)
