# The toolchain and libraries that ./run installs. third_party/README.md says what each is for.
name: isolens
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Toolchain. The sysroot sets the oldest glibc that the program runs on.
  - gxx_linux-64=14.4.0
  - sysroot_linux-64=2.28
  - cmake=4.4.4
  - ninja=1.13.2
  - ccache=4.14
  # Kernels
  - cuda-version=12.9
  - cuda-nvcc=12.9.86
  - cuda-cudart-dev=12.9.79
  - cuda-cudart-static=12.9.79
  - cuda-cccl=12.9.27
  - libhwy=1.4.0
  - tbb-devel=2023.1.0
  # Files and the command line
  - glm=1.0.3
  - fmt=12.2.0
  - cli11=2.7.2
  - nlohmann_json=3.12.0
  - libdeflate=1.25
  - libpng=1.6.59
  - libzip=1.12.1
  - xxhash=0.8.3
  - zlib=1.3.2
  - zlib-ng=2.3.3
  - bzip2=1.0.8
  - charls=2.4.4
  - libjpeg-turbo=3.2.0
  - liblzma-devel=5.8.3
  - openjpeg=2.5.4
  - hdf5=2.2.0
  - libtiff=4.7.2
  - pugixml=1.15
  - lz4-c=1.10.0
  - blosc=1.21.6
  - zstd=1.5.7
  - libcurl=8.23.0
  - reproc=14.2.8.post0
  - gemmi=0.7.5
  - dcmtk=3.7.0
  # Window. ImGui's CMake package asks for the Vulkan headers.
  - imgui=1.92.3
  - glfw=3.5.1
  - glad=0.1.36
  - libgl-devel=1.7.0
  - libegl-devel=1.7.0
  - libopengl-devel=1.7.0
  - libvulkan-headers=1.4.341.0
  - font-ttf-ubuntu=0.83
  # Tests and packing
  - catch2=3.16.0
  - xorg-libx11=1.8.13
  - xorg-libxtst=1.2.6
  - xorg-xorgproto=2025.1
  - xdotool=4.20260303.1
  - patchelf=0.19.2
  - xz=5.8.3
