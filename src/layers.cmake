# How the folders of src/ become libraries.

# Nearly every file includes these, and reading them takes longer than compiling most files does.
set(ISOLENS_COMMON_HEADERS
  algorithm array atomic bit charconv chrono cmath cstring filesystem functional future list map memory mutex numeric
  optional set span stdexcept string string_view thread variant vector
  fmt/format.h glm/glm.hpp CACHE INTERNAL "")

# A target that only precompiles those headers. They can serve only files that are compiled with the same options.
function(isolens_add_precompiled name)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
  add_library(${name} OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
  list(TRANSFORM ISOLENS_COMMON_HEADERS REPLACE "(.+)" "<\\1>" OUTPUT_VARIABLE headers)
  target_precompile_headers(${name} PRIVATE ${headers})
  target_link_libraries(${name} PRIVATE isolens_exact_maths glm::glm fmt::fmt)
  target_compile_options(${name} PRIVATE ${ARGN})
endfunction()

function(isolens_use_precompiled target headers)
  target_link_libraries(${target} PRIVATE isolens_exact_maths glm::glm fmt::fmt)
  target_precompile_headers(${target} REUSE_FROM ${headers})
endfunction()

set(less_optimised $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang,AppleClang>>:-O1>)
isolens_add_precompiled(isolens_headers)
isolens_add_precompiled(isolens_cold_headers ${less_optimised})

# Makes isolens_NAME from the sources in and below this folder, less those that match EXCLUDE. USES names the layers
# beneath it. A COLD layer has no hot loop, so it is optimised less and builds faster.
function(isolens_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg COLD EXCLUDE "USES;LIBRARIES")
  isolens_find_sources(sources *.cpp)
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${arg_EXCLUDE})
  endif()
  add_library(isolens_${name} STATIC ${sources})
  target_link_libraries(isolens_${name} PUBLIC ${arg_USES} PRIVATE isolens_warnings ${arg_LIBRARIES})
  if(arg_COLD)
    target_compile_options(isolens_${name} PRIVATE ${less_optimised})
    isolens_use_precompiled(isolens_${name} isolens_cold_headers)
  else()
    isolens_use_precompiled(isolens_${name} isolens_headers)
  endif()
endfunction()
