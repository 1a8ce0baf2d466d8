cmake_minimum_required(VERSION 3.25)
project(isolens VERSION 0.2.0 LANGUAGES CXX DESCRIPTION "A live isosurface viewer for 3D volumes")

set(ISOLENS_CUDA AUTO CACHE STRING "Build the CUDA back end: ON, OFF, or AUTO when nvcc is found")
set_property(CACHE ISOLENS_CUDA PROPERTY STRINGS AUTO ON OFF)
option(ISOLENS_APP "Build the program; OFF builds the kernels and their tests alone" ON)
option(ISOLENS_PYTHON "Build the Python module" OFF)
option(ISOLENS_TESTS "Build the tests" ON)
option(ISOLENS_FUZZ "Build the layers for Clang's libFuzzer, and fuzz_readers in place of the tests" OFF)
option(ISOLENS_WERROR "Treat warnings in the source as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(third_party/dependencies.cmake)

# The code in folders of this name is left out.
set(ISOLENS_OTHER_SYSTEM windows)
if(WIN32)
  set(ISOLENS_OTHER_SYSTEM posix)
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN)
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/utf-8>)
  # Each program needs the manifest, which makes its paths UTF-8.
  enable_language(RC)
  configure_file(packaging/windows/isolens.rc.in isolens.rc @ONLY)
  add_library(isolens_resources OBJECT ${PROJECT_BINARY_DIR}/isolens.rc)
  set_source_files_properties(${PROJECT_BINARY_DIR}/isolens.rc PROPERTIES
    OBJECT_DEPENDS "${PROJECT_SOURCE_DIR}/packaging/windows/isolens.manifest;${PROJECT_SOURCE_DIR}/assets/icon.ico")
endif()

function(isolens_add_program name)
  add_executable(${name} ${ARGN} $<$<PLATFORM_ID:Windows>:$<TARGET_OBJECTS:isolens_resources>>)
endfunction()

# Every target rounds the same way: this is what makes the back ends agree bit for bit.
add_library(isolens_exact_maths INTERFACE)
target_compile_options(isolens_exact_maths INTERFACE
  $<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-ffp-contract=off -fno-math-errno -fno-trapping-math>
  $<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/fp:precise>
  $<$<COMPILE_LANGUAGE:CUDA>:--fmad=false -Xcompiler=-ffp-contract=off>)

# Where several files are compiled as one, a local variable of one may well have the name of another's constant.
set(is_unity $<AND:$<BOOL:$<TARGET_PROPERTY:UNITY_BUILD>>,$<CXX_COMPILER_ID:GNU>>)
set(shadow_warning $<IF:${is_unity},-Wshadow=local,-Wshadow>)
add_library(isolens_warnings INTERFACE)
target_compile_options(isolens_warnings INTERFACE
  $<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-Wall -Wextra ${shadow_warning} -Wno-missing-field-initializers>
  $<$<AND:$<BOOL:${ISOLENS_WERROR}>,$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>>:-Werror>
  $<$<AND:$<BOOL:${ISOLENS_WERROR}>,$<COMPILE_LANGUAGE:CUDA>>:-Werror=all-warnings>)

# A target takes every source in its folders and below them, so a new file needs no listing. Watching the folders notices one
# as CONFIGURE_DEPENDS would, but lets Ninja say when there is nothing to do.
function(isolens_find_sources variable)
  file(GLOB_RECURSE sources ${ARGN})
  list(TRANSFORM sources REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR} ${folders})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

add_subdirectory(kernels)
add_library(isolens::kernels ALIAS isolens_kernels)
if(ISOLENS_APP)
  add_subdirectory(src)
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(packaging)
endif()
if(ISOLENS_FUZZ)
  add_subdirectory(tests/fuzz)
elseif(ISOLENS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
