isolens_add_layer(gui COLD USES isolens_app LIBRARIES imgui::imgui glfw glad::glad PNG::PNG
  EXCLUDE "/cuda_presenters\\.cpp$")
target_compile_definitions(isolens_gui PRIVATE IMGUI_DEFINE_MATH_OPERATORS)

# Only these files are told about CUDA, so that the others compile alike, and are cached alike, with and without it.
# -Wundef catches any other that asks.
set(cuda_users window/diagnosis.cpp window/presenters/presenter.cpp)
if(ISOLENS_HAS_CUDA)
  list(APPEND cuda_users window/presenters/cuda_presenters.cpp)
  list(TRANSFORM CUDAToolkit_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE cuda_includes)
  target_link_libraries(isolens_gui PRIVATE $<LINK_ONLY:CUDA::cudart_static>)
endif()
target_sources(isolens_gui PRIVATE ${cuda_users})
set_source_files_properties(${cuda_users} PROPERTIES
  COMPILE_DEFINITIONS ISOLENS_GUI_CUDA=$<BOOL:${ISOLENS_HAS_CUDA}> COMPILE_OPTIONS "${cuda_includes}")
target_compile_options(isolens_gui PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-Wundef>)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)

# Without this, no file of the window would compile until every layer beneath it had been linked.
set(CMAKE_ADD_CUSTOM_COMMAND_DEPENDS_EXPLICIT_ONLY ON)

# Defines a function of embedded.h.
function(isolens_embed name file)
  set(script ${CMAKE_CURRENT_SOURCE_DIR}/window/embed.cmake)
  add_custom_command(OUTPUT ${generated}/${name}.cpp DEPENDS ${file} ${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DINPUT=${file} -DOUTPUT=${generated}/${name}.cpp -P ${script})
  target_sources(isolens_gui PRIVATE ${generated}/${name}.cpp)
  set_source_files_properties(${generated}/${name}.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endfunction()

include(window/fonts.cmake)
isolens_embed(regular_font ${ISOLENS_REGULAR_FONT})
isolens_embed(strong_font ${ISOLENS_STRONG_FONT})
isolens_embed(icon_png ${PROJECT_SOURCE_DIR}/assets/icon.png)
isolens_embed(present_vertex_shader ${PROJECT_SOURCE_DIR}/shaders/present.vert)
isolens_embed(present_fragment_shader ${PROJECT_SOURCE_DIR}/shaders/present.frag)
