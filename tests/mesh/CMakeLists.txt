isolens_add_tests(mesh_tests SOURCES *.cpp LIBRARIES isolens_mesh TBB::tbb)
