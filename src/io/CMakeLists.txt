add_library(isolens_io STATIC
  formats.cpp
  geometry.cpp
  open_volume.cpp
  png_reader.cpp
  reorder_axes.cpp
  samples.cpp
  stored_array.cpp
  text.cpp
  text_values.cpp
  units.cpp
  write_mesh.cpp
  readers/nifti.cpp
  readers/nifti_header.cpp
  readers/npy.cpp
  readers/npz.cpp
  readers/nrrd.cpp
  readers/nrrd_data_files.cpp
  readers/nrrd_header.cpp
  readers/nrrd_space.cpp
  samples/grid.cpp
  samples/gyroid.cpp
  samples/head.cpp
  samples/mandelbulb.cpp
  samples/orbital.cpp
  samples/sphere.cpp
  streams/gzip_stream.cpp
  streams/source.cpp
  writers/layers_npz.cpp
  writers/ply.cpp
  writers/png.cpp
  writers/stl.cpp)
target_link_libraries(isolens_io
  PUBLIC isolens_core
  PRIVATE isolens_warnings libdeflate::libdeflate_shared libzip::zip PNG::PNG ZLIB::ZLIB)
