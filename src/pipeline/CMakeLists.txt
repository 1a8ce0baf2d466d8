isolens_find_sources(sources *.cpp */*.cpp)
add_library(isolens_pipeline STATIC ${sources})
target_link_libraries(isolens_pipeline PUBLIC isolens_core PRIVATE isolens_warnings)
