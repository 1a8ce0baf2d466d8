# The C libraries that the Windows program takes ready-made, from the platform win-64. third_party/windows builds the rest.
name: isolens-windows
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libdeflate=1.25
  - libpng=1.6.58
  - zlib=1.3.2
  - zlib-ng=2.3.3
  - bzip2=1.0.8
  - libjpeg-turbo=3.2.0
  - liblzma-devel=5.8.2
  - openjpeg=2.5.4
  - libtiff=4.7.1
  - lz4-c=1.10.0
  - zstd=1.5.7
  - libcurl=8.21.0
