# What scripts/pack-conda runs.
name: isolens-packaging
channels:
  - conda-forge
  - nodefaults
dependencies:
  - rattler-build=0.63.0
