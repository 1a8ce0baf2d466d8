isolens_add_layer(gui COLD USES isolens_app LIBRARIES imgui::imgui glfw glad::glad PNG::PNG
  EXCLUDE "/cuda_presenters\\.cpp$")
target_compile_definitions(isolens_gui PRIVATE IMGUI_DEFINE_MATH_OPERATORS)

# Only these files are told about CUDA, so that the others compile alike, and are cached alike, with and without it.
# -Wundef catches any other that asks.
set(cuda_users window/diagnosis.cpp window/presenters/presenter.cpp)
if(ISOLENS_HAS_CUDA)
  list(APPEND cuda_users window/presenters/cuda_presenters.cpp)
  list(TRANSFORM CUDAToolkit_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE cuda_includes)
  target_link_libraries(isolens_gui PRIVATE $<LINK_ONLY:${ISOLENS_CUDA_RUNTIME}>)
endif()
target_sources(isolens_gui PRIVATE ${cuda_users})
set_source_files_properties(${cuda_users} PROPERTIES
  COMPILE_DEFINITIONS ISOLENS_GUI_CUDA=$<BOOL:${ISOLENS_HAS_CUDA}> COMPILE_OPTIONS "${cuda_includes}")
target_compile_options(isolens_gui PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-Wundef>)

isolens_embed(isolens_gui icon_png ${PROJECT_SOURCE_DIR}/assets/icon.png)
isolens_embed(isolens_gui present_vertex_shader ${PROJECT_SOURCE_DIR}/shaders/present.vert)
isolens_embed(isolens_gui present_fragment_shader ${PROJECT_SOURCE_DIR}/shaders/present.frag)
