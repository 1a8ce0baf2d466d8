isolens_find_sources(sources *.cpp */*.cpp)
add_executable(isolens ${sources})
target_link_libraries(isolens PRIVATE
  isolens_gui isolens_pipeline isolens_io isolens_core isolens_warnings
  CLI11::CLI11 nlohmann_json::nlohmann_json TBB::tbb)
# Nothing here is hot, and CLI11 and the JSON library take far longer to compile at -O3.
target_compile_options(isolens PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O1>)
