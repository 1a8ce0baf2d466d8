isolens_add_tests(io_tests
  SOURCES *.cpp
  LIBRARIES isolens_io isolens_render nlohmann_json::nlohmann_json ZLIB::ZLIB BZip2::BZip2)
set_source_files_properties(fixtures.cpp PROPERTIES
  COMPILE_DEFINITIONS ISOLENS_IO_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
