isolens_add_tests(volume_tests SOURCES *.cpp LIBRARIES isolens_scene TBB::tbb)
