include(Catch)

# One executable for each folder. SOURCES are patterns. A test's tags become its CTest labels.
function(isolens_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  isolens_find_sources(sources ${arg_SOURCES})
  add_executable(${name} ${sources})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} Catch2::Catch2WithMain)
  # Catch2's macros take twice as long to compile at the product's optimisation level.
  target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O1>)
  catch_discover_tests(${name} ADD_TAGS_AS_LABELS)
endfunction()

add_subdirectory(kernels)
add_subdirectory(scripts)
if(ISOLENS_APP)
  add_subdirectory(core)
  add_subdirectory(io)
  add_subdirectory(pipeline)
  add_subdirectory(cli)
  add_subdirectory(gui)
endif()
