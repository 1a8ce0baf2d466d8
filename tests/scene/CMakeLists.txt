isolens_add_tests(scene_tests SOURCES *.cpp LIBRARIES isolens_scene TBB::tbb)
