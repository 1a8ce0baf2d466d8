# For rattler-build; scripts/pack-conda runs it. The libraries are those of environment.yml.
package:
  name: isolens
  version: ${{ env.get("ISOLENS_VERSION") }}

source:
  path: ../..

build:
  number: 0
  script:
    - cmake --preset release ${CMAKE_ARGS} -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_INSTALL_LIBDIR=lib -DISOLENS_TESTS=OFF
    - cmake --build --preset release --parallel "$CPU_COUNT"
    - cmake --install build/release

requirements:
  build:
    - gxx_linux-64 14.*
    - sysroot_linux-64 2.28.*
    - cuda-nvcc 12.9.*
    - cmake
    - ninja
  host:
    - cuda-version 12.9.*
    - cuda-cccl
    - cuda-cudart-dev
    - cuda-cudart-static
    - bzip2
    - charls
    - cli11 >=2.7
    - blosc
    - zstd
    - libcurl
    - dcmtk >=3.7
    - fmt
    - font-ttf-ubuntu
    - gemmi
    - glad 0.1.*
    - glfw
    - glm
    - hdf5
    - imgui 1.92.*
    - libdeflate
    - libegl-devel
    - libgl-devel
    - libhwy
    - libjpeg-turbo
    - liblzma-devel
    - libopengl-devel
    - libpng
    - libtiff
    - libvulkan-headers
    - libzip
    - lz4-c
    - nlohmann_json
    - openjpeg
    - pugixml
    - reproc >=14.2.7
    - tbb-devel
    - xxhash
    - zlib
    - zlib-ng
  # The libraries add themselves to what the package needs. CUDA's runtime is linked statically, so the package installs
  # and runs with no CUDA at all.
  ignore_run_exports:
    by_name:
      - cuda-cudart
      - cuda-version
      # Only libpng and the other libraries use it.
      - libzlib
      # Only its headers are used.
      - glm

tests:
  - script:
      - isolens doctor --backend cpu
      - isolens test tests/baselines
    files:
      source:
        - tests/baselines/

about:
  summary: A live isosurface viewer for 3D volumes
  license: MIT
  license_file:
    - LICENSE
    - third_party/licences/
