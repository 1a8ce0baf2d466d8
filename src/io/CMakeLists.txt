isolens_find_sources(sources *.cpp */*.cpp)
add_library(isolens_io STATIC ${sources})
target_link_libraries(isolens_io
  PUBLIC isolens_core
  PRIVATE isolens_warnings libdeflate::libdeflate_shared libzip::zip PNG::PNG ZLIB::ZLIB)
