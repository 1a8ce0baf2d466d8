find_package(zlib-ng CONFIG REQUIRED GLOBAL)
find_package(BZip2 REQUIRED GLOBAL)
find_package(TIFF REQUIRED GLOBAL)
find_package(pugixml CONFIG REQUIRED GLOBAL)
find_package(LibLZMA REQUIRED GLOBAL)
find_package(libjpeg-turbo CONFIG REQUIRED GLOBAL)
find_package(OpenJPEG CONFIG REQUIRED GLOBAL)
find_package(charls CONFIG REQUIRED GLOBAL)
find_package(DCMTK CONFIG REQUIRED GLOBAL)
find_package(hdf5 CONFIG REQUIRED GLOBAL)

isolens_add_layer(io USES isolens_scene EXCLUDE "/hdf5/helper/"
  COLD_FILES "decode/(geometry|pixel_density|units)" "formats/[a-z]+/(header|space|grid|imagej|ome)\\."
    "formats/(metaimage|raw|crystallography/)" "formats/dicom/(folders|series/)" "formats/hdf5/hdf5"
    "formats/zarr/(array_layout|http_store|node|ome|store|zarr)"
    "writers/ome_metadata" "labels/(label_table|table_cells)" "formats/nrrd/segments"
    "open/(formats|overrides|read_flags|read_request|volume_files)" "open/arrays/(data_files|large_volume)"
    "scene/([a-z_]*scene|json_node)"
  LIBRARIES libdeflate::libdeflate_shared libzip::zip PNG::PNG TIFF::TIFF zlib-ng::zlib BZip2::BZip2
    pugixml::pugixml LibLZMA::LibLZMA libjpeg-turbo::turbojpeg openjp2 charls nlohmann_json::nlohmann_json
    xxHash::xxhash DCMTK::dcmdata gemmi::gemmi blosc::blosc lz4::lz4 zstd::zstd CURL::libcurl)

isolens_find_sources(helper_sources formats/hdf5/helper/*.cpp)
isolens_add_program(isolens-read-hdf5 ${helper_sources} streams/lz_blocks.cpp)
target_link_libraries(isolens-read-hdf5 PRIVATE isolens_base isolens_warnings $<IF:$<TARGET_EXISTS:hdf5-shared>,hdf5-shared,hdf5-static> lz4::lz4)
add_dependencies(isolens_io isolens-read-hdf5)
