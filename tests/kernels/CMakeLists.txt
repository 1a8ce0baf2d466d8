isolens_add_tests(kernel_tests
  SOURCES
    compositor_test.cpp
    drawing.cpp
    gradient_test.cpp
    marching_cubes_test.cpp
    maths_test.cpp
    memory_test.cpp
    meshes.cpp
    naive_cubes_test.cpp
    naive_raster_test.cpp
    raster_test.cpp
    reference_cubes_test.cpp
    reference_files.cpp
    same_bits_test.cpp
  LIBRARIES isolens_kernels hwy::hwy ZLIB::ZLIB)
# Built as a user's program would be, with the kernels alone.
add_executable(fit_radius_example ${PROJECT_SOURCE_DIR}/docs/examples/fit_radius.cpp)
target_link_libraries(fit_radius_example PRIVATE isolens_kernels isolens_warnings)
add_test(NAME "the library example converges" COMMAND fit_radius_example)
target_compile_definitions(kernel_tests PRIVATE ${ISOLENS_HIGHWAY_TARGETS})
