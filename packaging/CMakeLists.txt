# What `cmake --install` gives, as the components "program" and "library".
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(include_folder ${CMAKE_INSTALL_INCLUDEDIR}/isolens)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/isolens)
set_target_properties(isolens_kernels PROPERTIES
  EXPORT_NAME kernels
  INTERFACE_INCLUDE_DIRECTORIES "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>;$<INSTALL_INTERFACE:${include_folder}>")
install(TARGETS isolens_kernels isolens_exact_maths isolens_warnings EXPORT isolens COMPONENT library)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/kernels DESTINATION ${include_folder} COMPONENT library
  FILES_MATCHING PATTERN *.h REGEX "/kernels/(cpu|cuda)$" EXCLUDE)
install(EXPORT isolens NAMESPACE isolens:: FILE isolens-targets.cmake DESTINATION ${package_folder} COMPONENT library)
configure_file(isolens-config.cmake.in isolens-config.cmake @ONLY)
write_basic_package_version_file(isolens-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/isolens-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/isolens-config-version.cmake
  DESTINATION ${package_folder} COMPONENT library)

if(NOT ISOLENS_APP)
  return()
endif()

install(TARGETS isolens COMPONENT program)
set_target_properties(isolens PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
if(TARGET isolens-read-hdf5)
  # The program looks for it in exactly this place.
  cmake_path(SET helpers NORMALIZE ${CMAKE_INSTALL_BINDIR}/../libexec/isolens)
  install(TARGETS isolens-read-hdf5 DESTINATION ${helpers} COMPONENT program)
  set_target_properties(isolens-read-hdf5 PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()

function(install_data file folder name)
  install(FILES ${file} DESTINATION ${folder} RENAME ${name} COMPONENT program)
endfunction()

# The program prints these itself, from its lists of flags.
function(install_manual kind folder name)
  set(file ${CMAKE_CURRENT_BINARY_DIR}/manual.${kind})
  install(CODE "execute_process(COMMAND [[$<TARGET_FILE:isolens>]] manual ${kind} OUTPUT_FILE [[${file}]]
    COMMAND_ERROR_IS_FATAL ANY)" COMPONENT program)
  install_data(${file} ${folder} ${name})
  # After `sudo cmake --install`, the build's owner could not write it again.
  install(CODE "file(REMOVE [[${file}]])" COMPONENT program)
endfunction()

set(data ${CMAKE_INSTALL_DATADIR})
install_data(isolens.desktop ${data}/applications isolens.desktop)
install_data(file-types.xml ${data}/mime/packages isolens.xml)
install_data(${PROJECT_SOURCE_DIR}/assets/icon.png ${data}/icons/hicolor/256x256/apps isolens.png)
install_data(${PROJECT_SOURCE_DIR}/LICENSE ${CMAKE_INSTALL_DOCDIR} LICENSE)
install_data(${PROJECT_SOURCE_DIR}/third_party/README.md ${CMAKE_INSTALL_DOCDIR} THIRD-PARTY.md)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/third_party/licences DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program)
install_manual(man ${CMAKE_INSTALL_MANDIR}/man1 isolens.1)
install_manual(bash ${data}/bash-completion/completions isolens)
install_manual(zsh ${data}/zsh/site-functions _isolens)
install_manual(fish ${data}/fish/vendor_completions.d isolens.fish)
