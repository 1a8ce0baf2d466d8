# The compiler that builds for Windows, on Linux.
name: isolens-mingw
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_win-64=14.3.0
