# panels/NAME.cpp defines NAME_panel(). These are drawn first, in this order, and the others by name.
set(panels
  toolbar
  volume
  surfaces
  inside
  clean
  look
  layers
  image
  view
  inspector
  undo
  screenshot
  handles
  slice_input
  navigation
  status
  picture_notes
  loading
  notices
  help
  file_browser
)
isolens_find_sources(panel_files panels/*.cpp)
list(TRANSFORM panel_files REPLACE "^.*/(.*)\\.cpp$" "\\1" OUTPUT_VARIABLE all_panels)
list(APPEND panels ${all_panels})
list(REMOVE_DUPLICATES panels)

# Everything that needs no display.
isolens_find_sources(model_sources model/*.cpp)
add_library(isolens_gui_model STATIC ${model_sources})
target_link_libraries(isolens_gui_model PUBLIC isolens_export PRIVATE isolens_warnings)

isolens_find_sources(sources *.cpp ui/*.cpp presenters/*.cpp)
list(FILTER sources EXCLUDE REGEX "/cuda_presenters\\.cpp$")
add_library(isolens_gui STATIC ${sources})
target_link_libraries(isolens_gui
  PUBLIC isolens_gui_model
  PRIVATE isolens_warnings imgui::imgui implot::implot glfw glad::glad PNG::PNG)
target_compile_definitions(isolens_gui PRIVATE
  IMGUI_DEFINE_MATH_OPERATORS ISOLENS_GUI_CUDA=$<BOOL:${ISOLENS_HAS_CUDA}>)
# Nothing here is hot, and it builds faster so.
foreach(target isolens_gui isolens_gui_model)
  target_compile_options(${target} PRIVATE $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang,AppleClang>>:-O1>)
endforeach()

if(ISOLENS_HAS_CUDA)
  target_sources(isolens_gui PRIVATE presenters/cuda_presenters.cpp)
  target_link_libraries(isolens_gui PRIVATE CUDA::cudart_static)
endif()

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_include_directories(isolens_gui PRIVATE ${generated})

foreach(panel IN LISTS panels)
  target_sources(isolens_gui PRIVATE panels/${panel}.cpp)
  string(APPEND panel_declarations "Panel ${panel}_panel();\n")
  string(APPEND panel_calls "${panel}_panel(), ")
endforeach()
configure_file(panel_list.h.in ${generated}/gui/panel_list.h @ONLY)

# Defines a function of embedded.h.
function(isolens_embed name file)
  set(script ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)
  add_custom_command(OUTPUT ${generated}/${name}.cpp DEPENDS ${file} ${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DINPUT=${file} -DOUTPUT=${generated}/${name}.cpp -P ${script})
  target_sources(isolens_gui PRIVATE ${generated}/${name}.cpp)
endfunction()

include(fonts.cmake)
isolens_embed(regular_font ${ISOLENS_REGULAR_FONT})
isolens_embed(strong_font ${ISOLENS_STRONG_FONT})
isolens_embed(icon_png ${PROJECT_SOURCE_DIR}/assets/icon.png)
isolens_embed(present_vertex_shader ${PROJECT_SOURCE_DIR}/shaders/present.vert)
isolens_embed(present_fragment_shader ${PROJECT_SOURCE_DIR}/shaders/present.frag)
