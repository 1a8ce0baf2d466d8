# What scripts/lint runs.
name: isolens-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-format=22.1.0
  - clang-tools=22.1.0
  - clang-22=22.1.0 # for its built-in headers
  - shellcheck=0.11.0
  - actionlint=1.7.12
  - ruff=0.16.9
  - mypy=2.3.0
