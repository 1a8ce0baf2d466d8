find_package(zlib-ng CONFIG REQUIRED GLOBAL)
find_package(BZip2 REQUIRED GLOBAL)
find_package(TIFF REQUIRED GLOBAL)
find_package(pugixml CONFIG REQUIRED GLOBAL)
find_package(LibLZMA REQUIRED GLOBAL)
find_package(libjpeg-turbo CONFIG REQUIRED GLOBAL)
find_package(OpenJPEG CONFIG REQUIRED GLOBAL)
find_package(charls CONFIG REQUIRED GLOBAL)
find_package(hdf5 CONFIG REQUIRED GLOBAL)

isolens_find_sources(sources *.cpp */*.cpp)
add_library(isolens_io STATIC ${sources})
target_link_libraries(isolens_io
  PUBLIC isolens_core
  PRIVATE isolens_warnings libdeflate::libdeflate_shared libzip::zip PNG::PNG ZLIB::ZLIB TIFF::TIFF zlib-ng::zlib
    BZip2::BZip2
    pugixml::pugixml LibLZMA::LibLZMA libjpeg-turbo::turbojpeg openjp2 charls)

add_executable(isolens-read-hdf5 readers/hdf5_helper/main.cpp readers/hdf5_helper/dimensions.cpp
  readers/hdf5_helper/library.cpp streams/lz_blocks.cpp)
target_link_libraries(isolens-read-hdf5 PRIVATE isolens_core isolens_warnings hdf5-shared)
add_dependencies(isolens_io isolens-read-hdf5)
