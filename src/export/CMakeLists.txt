isolens_find_sources(sources *.cpp)
add_library(isolens_export STATIC ${sources})
target_link_libraries(isolens_export PUBLIC isolens_io isolens_pipeline PRIVATE isolens_warnings)
# Nothing here is hot, and it builds faster so.
target_compile_options(isolens_export PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O1>)
