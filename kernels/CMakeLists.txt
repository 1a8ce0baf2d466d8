add_library(isolens_kernels STATIC
  cell_table.cpp
  counted_memory.cpp
  device_mesh.cpp
  device_volume.cpp
  extraction.cpp
  rendering.cpp
  screen.cpp
  cpu/binning.cpp
  cpu/blur.cpp
  cpu/brick_kernels.cpp
  cpu/brick_write.cpp
  cpu/cpu_backend.cpp
  cpu/elements.cpp
  cpu/marching_cubes.cpp
  cpu/rasterizer.cpp
  cpu/row_resolve.cpp
  cpu/shading.cpp
  cpu/tile_raster.cpp
  cpu/workers.cpp)
target_include_directories(isolens_kernels PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_features(isolens_kernels PUBLIC cxx_std_20)
target_link_libraries(isolens_kernels PUBLIC isolens_exact_maths PRIVATE isolens_warnings TBB::tbb hwy::hwy)

# On x86 this leaves SSE2, SSE4, AVX2 and AVX-512; the others would add build time and no speed.
set(ISOLENS_HIGHWAY_TARGETS
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2)" CACHE INTERNAL "")
target_compile_definitions(isolens_kernels PRIVATE ${ISOLENS_HIGHWAY_TARGETS})

# A target of its own, so that the CPU code compiles alike, and is cached alike, with and without CUDA.
if(ISOLENS_HAS_CUDA)
  add_library(isolens_cuda OBJECT
    cuda/backward.cu
    cuda/brick_count.cu
    cuda/brick_scan.cu
    cuda/brick_write.cu
    cuda/chunk_order.cu
    cuda/cuda_backend.cpp
    cuda/device.cpp
    cuda/elements.cu
    cuda/large_faces.cu
    cuda/marching_cubes.cpp
    cuda/resolve.cu
    cuda/small_primitives.cu
    cuda/upload.cpp)
  target_compile_options(isolens_cuda PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>)
  target_link_libraries(isolens_cuda PRIVATE CUDA::cudart_static)
  target_link_libraries(isolens_kernels INTERFACE $<LINK_ONLY:CUDA::cudart_static>)
else()
  add_library(isolens_cuda OBJECT no_cuda.cpp)
endif()
target_include_directories(isolens_cuda PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(isolens_cuda PRIVATE isolens_exact_maths isolens_warnings)
target_sources(isolens_kernels PRIVATE $<TARGET_OBJECTS:isolens_cuda>)
