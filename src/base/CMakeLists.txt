if(WIN32)
  set(system_libraries ole32 shell32 shlwapi uuid)
else()
  set(system_libraries ${CMAKE_DL_LIBS})
endif()
isolens_add_layer(base USES isolens_kernels glm::glm fmt::fmt EXCLUDE /base/os/${ISOLENS_OTHER_SYSTEM}/
  LIBRARIES reproc stb::truetype ${system_libraries})
target_include_directories(isolens_base PUBLIC ${PROJECT_SOURCE_DIR}/src)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS ISOLENS_VERSION="${PROJECT_VERSION}")

include(fonts.cmake)
isolens_embed(isolens_base regular_font ${ISOLENS_REGULAR_FONT})
isolens_embed(isolens_base strong_font ${ISOLENS_STRONG_FONT})
