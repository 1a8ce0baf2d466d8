add_library(isolens_core STATIC
  camera.cpp
  field_values.cpp
  scene.cpp
  scene_fields.cpp)
target_include_directories(isolens_core PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(isolens_core PUBLIC isolens_kernels glm::glm PRIVATE isolens_warnings TBB::tbb)
