isolens_add_tests(kernel_tests
  SOURCES
    drawing.cpp
    marching_cubes_test.cpp
    maths_test.cpp
    meshes.cpp
    naive_cubes_test.cpp
    naive_raster_test.cpp
    raster_test.cpp
    reference_cubes_test.cpp
    reference_files.cpp
    same_bits_test.cpp
  LIBRARIES isolens_kernels hwy::hwy ZLIB::ZLIB)
target_compile_definitions(kernel_tests PRIVATE ${ISOLENS_HIGHWAY_TARGETS})
