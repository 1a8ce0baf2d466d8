add_library(isolens_core STATIC
  camera.cpp
  chunks.cpp
  field_values.cpp
  first_level.cpp
  mesh_measures.cpp
  os/files.cpp
  os/large_memory.cpp
  os/user_folders.cpp
  scene.cpp
  scene_fields.cpp
  statistics.cpp)
target_include_directories(isolens_core PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(isolens_core PUBLIC isolens_kernels glm::glm PRIVATE isolens_warnings TBB::tbb)
