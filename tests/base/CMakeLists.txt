isolens_add_tests(base_tests SOURCES *.cpp LIBRARIES isolens_base TBB::tbb)
