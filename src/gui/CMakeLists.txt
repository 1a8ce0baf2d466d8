isolens_add_layer(gui COLD USES isolens_export isolens_fit LIBRARIES imgui::imgui glfw glad::glad PNG::PNG
  EXCLUDE "/cuda_presenters\\.cpp$")
target_compile_definitions(isolens_gui PRIVATE
  IMGUI_DEFINE_MATH_OPERATORS ISOLENS_GUI_CUDA=$<BOOL:${ISOLENS_HAS_CUDA}>)

if(ISOLENS_HAS_CUDA)
  target_sources(isolens_gui PRIVATE window/presenters/cuda_presenters.cpp)
  target_link_libraries(isolens_gui PRIVATE CUDA::cudart_static)
endif()

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)

# Defines a function of embedded.h.
function(isolens_embed name file)
  set(script ${CMAKE_CURRENT_SOURCE_DIR}/window/embed.cmake)
  add_custom_command(OUTPUT ${generated}/${name}.cpp DEPENDS ${file} ${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DINPUT=${file} -DOUTPUT=${generated}/${name}.cpp -P ${script})
  target_sources(isolens_gui PRIVATE ${generated}/${name}.cpp)
endfunction()

include(window/fonts.cmake)
isolens_embed(regular_font ${ISOLENS_REGULAR_FONT})
isolens_embed(strong_font ${ISOLENS_STRONG_FONT})
isolens_embed(icon_png ${PROJECT_SOURCE_DIR}/assets/icon.png)
isolens_embed(present_vertex_shader ${PROJECT_SOURCE_DIR}/shaders/present.vert)
isolens_embed(present_fragment_shader ${PROJECT_SOURCE_DIR}/shaders/present.frag)
