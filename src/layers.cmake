# How the folders of src/ become libraries, and what keeps their build short.

option(ISOLENS_UNITY "Compile each folder of src/ and tests/ as one file" ON)

# Nearly every file includes these, and reading them takes longer than compiling most files does. GCC instantiates
# again, for every file, the templates that their inline functions use, so a header that few files need is left out.
set(ISOLENS_COMMON_HEADERS
  algorithm array atomic bit charconv chrono cmath cstring deque filesystem functional limits list map memory mutex
  numbers numeric optional ranges set span stdexcept string string_view tuple utility variant vector
  fmt/format.h glm/glm.hpp CACHE INTERNAL "")

# A precompiled header serves only files that are compiled with the same options, so all take them from here.
add_library(isolens_common_options INTERFACE)
target_link_libraries(isolens_common_options INTERFACE isolens_exact_maths glm::glm fmt::fmt)
# This is the include guard of the part of libstdc++'s <chrono> that prints dates. That part brings in all of
# std::format, which takes longer than the rest of these headers together. Other libraries ignore the name.
target_compile_definitions(isolens_common_options INTERFACE _GLIBCXX_CHRONO_IO_H)
# The layers also go into the Python module. With their symbols hidden, they are called as directly as in a program.
# CMake's own properties would give programs another flag than libraries, and so another precompiled header.
target_compile_options(isolens_common_options INTERFACE
  $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-fPIC -fvisibility=hidden -fvisibility-inlines-hidden>)
# A precompiled header that holds the dates of its files could not come from ccache.
target_compile_options(isolens_common_options INTERFACE
  "$<$<CXX_COMPILER_ID:Clang,AppleClang>:SHELL:-Xclang -fno-pch-timestamp>")

# Makes a target that only precompiles the common headers and HEADERS, with the compiler's OPTIONS.
function(isolens_add_precompiled name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;OPTIONS")
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
  add_library(${name} OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
  set(headers ${ISOLENS_COMMON_HEADERS} ${arg_HEADERS})
  list(TRANSFORM headers REPLACE "(.+)" "<\\1>")
  target_precompile_headers(${name} PRIVATE ${headers})
  target_link_libraries(${name} PRIVATE isolens_common_options)
  target_compile_options(${name} PRIVATE ${arg_OPTIONS})
  set_target_properties(${name} PROPERTIES ISOLENS_OPTIONS "${arg_OPTIONS}")
endfunction()

# Compiles `target` with those headers, and so with their options.
function(isolens_use_precompiled target headers)
  get_property(options TARGET ${headers} PROPERTY ISOLENS_OPTIONS)
  target_compile_options(${target} PRIVATE ${options})
  target_link_libraries(${target} PRIVATE isolens_common_options)
  target_precompile_headers(${target} REUSE_FROM ${headers})
endfunction()

# Cold code has no loop over voxels, vertices or pixels, so it is optimised less and builds faster. -O0 would be too
# little: the linker keeps one copy of each template's instance, and hot code might get that one.
isolens_add_precompiled(isolens_headers)
isolens_add_precompiled(isolens_cold_headers HEADERS condition_variable future thread
  OPTIONS $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang,AppleClang>>:-O1>)

# The files of a folder use the same templates, which are then instantiated once for all of them. The price is that no
# two files of a folder may give one private name to different things.
function(isolens_compile_by_folder target)
  if(NOT ISOLENS_UNITY)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/src)
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Makes isolens_NAME from the sources in and below this folder, less those that match EXCLUDE. USES names the layers
# beneath it. COLD marks the whole layer as cold code, and COLD_FILES the sources that match any of its patterns.
function(isolens_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg COLD EXCLUDE "USES;LIBRARIES;COLD_FILES")
  set(layer isolens_${name})
  isolens_find_sources(sources *.cpp)
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${arg_EXCLUDE})
  endif()

  if(arg_COLD_FILES)
    list(JOIN arg_COLD_FILES "|" pattern)
    set(pattern "/src/${name}/(${pattern})")
    set(cold_sources ${sources})
    list(FILTER cold_sources INCLUDE REGEX ${pattern})
    list(FILTER sources EXCLUDE REGEX ${pattern})
    add_library(${layer}_cold OBJECT ${cold_sources})
    target_link_libraries(${layer}_cold PRIVATE ${arg_USES} isolens_warnings ${arg_LIBRARIES})
    isolens_use_precompiled(${layer}_cold isolens_cold_headers)
    isolens_compile_by_folder(${layer}_cold ${cold_sources})
    set(cold_objects $<TARGET_OBJECTS:${layer}_cold>)
  endif()

  add_library(${layer} STATIC ${sources} ${cold_objects})
  target_link_libraries(${layer} PUBLIC ${arg_USES} PRIVATE isolens_warnings ${arg_LIBRARIES})
  if(arg_COLD)
    isolens_use_precompiled(${layer} isolens_cold_headers)
  else()
    isolens_use_precompiled(${layer} isolens_headers)
  endif()
  isolens_compile_by_folder(${layer} ${sources})
endfunction()

# Defines a function of base/embedded.h in `target`.
function(isolens_embed target name file)
  # Without this, no file of the target would compile until every layer beneath it had been linked.
  set(CMAKE_ADD_CUSTOM_COMMAND_DEPENDS_EXPLICIT_ONLY ON)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/base/embed.cmake)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/generated/${name}.cpp)
  add_custom_command(OUTPUT ${source} DEPENDS ${file} ${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DINPUT=${file} -DOUTPUT=${source} -P ${script})
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endfunction()
