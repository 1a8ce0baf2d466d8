isolens_add_tests(io_tests
  SOURCES
    bad_input_test.cpp
    fixtures.cpp
    nifti_test.cpp
    nrrd_test.cpp
    numpy_test.cpp
    samples_test.cpp
    writers_test.cpp
  LIBRARIES isolens_io ZLIB::ZLIB)

isolens_add_tests(volumes_tests
  SOURCES fixtures.cpp volumes_test.cpp
  LIBRARIES isolens_io isolens_pipeline nlohmann_json::nlohmann_json ZLIB::ZLIB)
