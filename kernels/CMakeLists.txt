# The code is position-independent, so that it links into a shared object. Its symbols are hidden there, which lets
# the compiler call and inline them as directly as in a program.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

isolens_find_sources(sources *.cpp)
list(FILTER sources EXCLUDE REGEX "/kernels/(cuda/[^/]*|no_cuda\\.cpp)$")

# Highway compiles a file once for each instruction set, and reading its headers each time costs more than most files'
# own code. So these files are compiled in groups, although each can be compiled alone.
function(isolens_group_highway_sources name)
  list(TRANSFORM ARGN REPLACE "(.+)" "#include \"kernels/cpu/\\1.cpp\"" OUTPUT_VARIABLE includes)
  list(JOIN includes "\n" includes)
  set(group ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  configure_file(cpu/highway_group.cpp.in ${group} @ONLY)
  list(JOIN ARGN "|" members)
  list(FILTER sources EXCLUDE REGEX "/kernels/cpu/(${members})\\.cpp$")
  set(sources ${group} ${sources} PARENT_SCOPE)
endfunction()
isolens_group_highway_sources(voxel_group blur brick_kernels brick_write labels)
isolens_group_highway_sources(raster_group binning occlusion row_resolve shading tile_raster)

add_library(isolens_kernels STATIC ${sources})
target_include_directories(isolens_kernels PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(isolens_kernels PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_features(isolens_kernels PUBLIC cxx_std_20)
target_link_libraries(isolens_kernels PUBLIC isolens_exact_maths PRIVATE isolens_warnings TBB::tbb hwy::hwy)

# On x86 this leaves SSE2, SSE4, AVX2 and AVX-512; the others would add build time and no speed.
set(ISOLENS_HIGHWAY_TARGETS
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2)" CACHE INTERNAL "")
# The kernels need vectors whose length is known when they are compiled, so on Arm this leaves NEON.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64|ARM64")
  set(ISOLENS_HIGHWAY_TARGETS "HWY_DISABLED_TARGETS=(HWY_ALL_SVE|HWY_NEON_BF16)" CACHE INTERNAL "")
endif()
target_compile_definitions(isolens_kernels PRIVATE ${ISOLENS_HIGHWAY_TARGETS})

# This is a target of its own, so that the CPU code compiles alike, and is cached alike, with and without CUDA.
if(ISOLENS_HAS_CUDA)
  add_subdirectory(cuda)
  target_link_libraries(isolens_kernels INTERFACE $<LINK_ONLY:${ISOLENS_CUDA_RUNTIME}>)
else()
  add_library(isolens_cuda OBJECT no_cuda.cpp)
endif()
target_include_directories(isolens_cuda PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(isolens_cuda PRIVATE isolens_exact_maths isolens_warnings)
target_sources(isolens_kernels PRIVATE $<TARGET_OBJECTS:isolens_cuda>)
