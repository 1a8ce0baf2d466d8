isolens_find_sources(sources *.cpp os/*.cpp)
add_library(isolens_core STATIC ${sources})
target_include_directories(isolens_core PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(isolens_core PUBLIC isolens_kernels glm::glm PRIVATE isolens_warnings TBB::tbb)
