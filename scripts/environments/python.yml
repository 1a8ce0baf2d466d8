# What builds and tests the Python module. It is built for the oldest Python that it serves.
name: isolens-python
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - nanobind=2.12.0
  - scikit-build-core=1.1.1
  - pip
  - numpy
  - pytest=9.1.1
  - anywidget=0.11.0
  - zarr
  - auditwheel=6.6.0
  - wheel
