# The compiler of the preset `fuzz`, with libFuzzer. The libraries are those of environment.yml.
name: isolens-clang
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clangxx=22.1.0
  - compiler-rt=22.1.0
  - llvm-tools=22.1.0 # for names in stack traces
