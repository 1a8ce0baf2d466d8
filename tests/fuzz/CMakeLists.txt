# Compiles the readers anew, with libFuzzer's coverage and the sanitizers, and the parts of core that they lean on most.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "ISOLENS_FUZZ needs Clang")
endif()

get_target_property(sources isolens_io SOURCES)
list(FILTER sources EXCLUDE REGEX "/io/(scene/|writers/|write_mesh|mesh_finish|png_reader)")
foreach(name IN ITEMS chunks first_level label_map statistics value_survey os/files os/helper_program os/large_memory)
  list(APPEND sources ${PROJECT_SOURCE_DIR}/src/core/${name}.cpp)
endforeach()
get_target_property(libraries isolens_io LINK_LIBRARIES)

add_executable(fuzz_readers fuzz_readers.cpp ${sources})
add_dependencies(fuzz_readers isolens-read-hdf5)
target_include_directories(fuzz_readers PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(fuzz_readers PRIVATE ${libraries} glm::glm fmt::fmt TBB::tbb)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(fuzz_readers PRIVATE ${sanitizers} -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS)
target_link_options(fuzz_readers PRIVATE ${sanitizers})
