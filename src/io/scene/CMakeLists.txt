# These sources are part of isolens_io.
target_link_libraries(isolens_io PRIVATE nlohmann_json::nlohmann_json xxHash::xxhash)
# The JSON library takes far longer to compile at -O3, and scene files are small.
set_source_files_properties(scene_file.cpp stored_scene.cpp TARGET_DIRECTORY isolens_io
  PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O1>)
