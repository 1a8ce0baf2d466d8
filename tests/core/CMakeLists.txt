isolens_add_tests(core_tests
  SOURCES
    camera_test.cpp
    mesh_measures_test.cpp
    output_file_test.cpp
    scene_fields_test.cpp
    statistics_test.cpp
  LIBRARIES isolens_core TBB::tbb)
