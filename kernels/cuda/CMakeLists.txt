# The host code is plain C++, and the kernels are data in it. kernel.h says how they are launched.
isolens_find_sources(sources *.cpp)
add_library(isolens_cuda OBJECT ${sources})
target_link_libraries(isolens_cuda PRIVATE ${ISOLENS_CUDA_RUNTIME})

function(isolens_compile_fatbin module)
  find_program(ISOLENS_BIN2C bin2c HINTS ${CUDAToolkit_BIN_DIR} REQUIRED)
  # With this flag, the object file is a fatbin. CUDA_FATBIN_COMPILATION would need CMake 3.27, and gives a command
  # that ccache does not cache.
  set(target isolens_${module}_fatbin)
  add_library(${target} OBJECT device/${module}.cu)
  target_compile_options(${target} PRIVATE -fatbin $<$<NOT:$<CONFIG:Release>>:-lineinfo>)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PRIVATE isolens_exact_maths isolens_warnings)

  # Words of 64 bits give a fatbin the alignment that it needs, and compile faster than bytes.
  add_custom_command(OUTPUT ${module}_fatbin.inc
    COMMAND ${ISOLENS_BIN2C} --static --const --type longlong --name fatbin_words $<TARGET_OBJECTS:${target}>
      > ${module}_fatbin.inc
    DEPENDS ${target} $<TARGET_OBJECTS:${target}> VERBATIM)
endfunction()

foreach(module IN ITEMS cubes raster jobs)
  if(ISOLENS_FATBIN_DIR)
    configure_file(${ISOLENS_FATBIN_DIR}/${module}_fatbin.inc . COPYONLY)
  else()
    isolens_compile_fatbin(${module})
  endif()
  configure_file(embed_fatbin.cpp.in ${module}_fatbin.cpp @ONLY)
  target_sources(isolens_cuda PRIVATE
    ${CMAKE_CURRENT_BINARY_DIR}/${module}_fatbin.cpp ${CMAKE_CURRENT_BINARY_DIR}/${module}_fatbin.inc)
endforeach()
