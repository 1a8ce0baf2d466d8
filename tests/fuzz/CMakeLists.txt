# Compiles the readers anew, with libFuzzer's coverage and the sanitizers, and the lower layers that they lean on.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "ISOLENS_FUZZ needs Clang")
endif()

set(patterns base volume io/decode io/formats io/open io/samples io/streams)
list(TRANSFORM patterns REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1/*.cpp")
isolens_find_sources(sources ${patterns})
list(FILTER sources EXCLUDE REGEX "/hdf5/helper/|/base/version\\.cpp$")
get_target_property(libraries isolens_io LINK_LIBRARIES)

add_executable(fuzz_readers fuzz_readers.cpp ${sources})
add_dependencies(fuzz_readers isolens-read-hdf5)
target_include_directories(fuzz_readers PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(fuzz_readers PRIVATE ${libraries} TBB::tbb reproc)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(fuzz_readers PRIVATE ${sanitizers} -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS)
target_link_options(fuzz_readers PRIVATE ${sanitizers})
