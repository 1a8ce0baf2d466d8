isolens_add_tests(cli_tests
  SOURCES *.cpp
  LIBRARIES isolens_cli nlohmann_json::nlohmann_json)
set_source_files_properties(usage_test.cpp PROPERTIES COMPILE_DEFINITIONS ISOLENS_VERSION="${PROJECT_VERSION}")
add_dependencies(cli_tests isolens)
set_source_files_properties(scene_file_test.cpp PROPERTIES
  COMPILE_DEFINITIONS ISOLENS_BASELINES="${PROJECT_SOURCE_DIR}/tests/baselines")
set_source_files_properties(manual_test.cpp PROPERTIES
  COMPILE_DEFINITIONS ISOLENS_FLAGS_PAGE="${PROJECT_SOURCE_DIR}/docs/reference/flags.md")
set_source_files_properties(labels_test.cpp PROPERTIES
  COMPILE_DEFINITIONS ISOLENS_SEGMENTATIONS="${CMAKE_CURRENT_SOURCE_DIR}/segmentations")
