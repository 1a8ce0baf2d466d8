# The second toolkit, which need only compile kernels/:
#   scripts/build --environment cuda13 kernels-only -DISOLENS_TESTS=OFF
name: isolens-cuda13
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_linux-64=14.4.0
  - sysroot_linux-64=2.28
  - cmake=4.4.4
  - ninja=1.13.2
  - ccache=4.14
  - cuda-version=13.2
  - cuda-nvcc=13.2.51
  - cuda-cudart-dev=13.2.51
  - cuda-cudart-static=13.2.51
  - cuda-cccl=13.2.27
  - libhwy=1.4.0
  - tbb-devel=2023.1.0
