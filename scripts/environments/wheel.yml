# What `.ci/release wheel` tests the installed wheel beside.
name: isolens-wheel
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pip
  - numpy
  - pytest=9.1.1
  - pytorch-cpu=2.14.1
  - h5py
  - zarr
  - dask-core
  - anywidget=0.11.0
  - jupyterlab=4.6.4
