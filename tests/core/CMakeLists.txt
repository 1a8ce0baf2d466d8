isolens_add_tests(core_tests
  SOURCES *.cpp
  LIBRARIES isolens_core TBB::tbb)
