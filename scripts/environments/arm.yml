# The compiler that builds the kernels for 64-bit Arm, on x86-64.
name: isolens-arm
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_linux-aarch64=14.3.0
