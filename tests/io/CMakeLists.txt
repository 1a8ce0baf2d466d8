isolens_add_tests(io_tests
  SOURCES *.cpp
  LIBRARIES isolens_io isolens_pipeline nlohmann_json::nlohmann_json ZLIB::ZLIB)
