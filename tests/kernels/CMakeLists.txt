add_library(kernel_plugin SHARED shared_object/plugin.cpp)
target_link_libraries(kernel_plugin PRIVATE isolens_kernels isolens_warnings)

if(MINGW)
  target_link_options(kernel_plugin PRIVATE -static LINKER:--export-all-symbols,--exclude-libs,ALL)
endif()

isolens_add_tests(kernel_tests
  SOURCES *_test.cpp drawing.cpp meshes.cpp reference_files.cpp
  LIBRARIES isolens_kernels kernel_plugin hwy::hwy TBB::tbb ZLIB::ZLIB)
# Built as a user's program would be, with the kernels alone.
add_executable(fit_radius_example ${PROJECT_SOURCE_DIR}/docs/examples/fit_radius.cpp)
target_link_libraries(fit_radius_example PRIVATE isolens_kernels isolens_warnings)
add_test(NAME "the library example converges" COMMAND fit_radius_example)
target_compile_definitions(kernel_tests PRIVATE ${ISOLENS_HIGHWAY_TARGETS})
