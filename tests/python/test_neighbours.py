"""Other packages bring their own libstdc++, TBB, HDF5 and image libraries into the same process."""

import importlib.util

import pytest
from support import ROOT, python

USES = {
    "torch": "import torch; assert float(torch.ones(99, 99).mm(torch.ones(99, 99)).max()) == 99; str(torch.ones(1))",
    "h5py": "import h5py; assert h5py.File('other.h5', 'w').create_dataset('a', data=[1, 2])[1] == 2",
    "vtk": "import vtk; source = vtk.vtkRTAnalyticSource(); cubes = vtk.vtkFlyingEdges3D(); cubes.SetValue(0, 150); "
    "cubes.SetInputConnection(source.GetOutputPort()); cubes.Update(); assert 'Points' in str(cubes.GetOutput())",
}

FILES = ["plain/gzip.h5", "plain/zstd.tif", "placed/inline.vti", "turned/jpeg_ls.dcm", "frames/two_arrays.npz"]

OWN_USE = f"""
import isolens
for name in {FILES}:
    assert isolens.render({str(ROOT)!r} + "/tests/io/files/" + name, size=(32, 32)).array.std() > 0
try:
    isolens.open("missing.nii")
except isolens.InputError:
    pass
"""


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize("neighbour", USES)
def test_both_work_whichever_comes_first(neighbour, is_first):
    if not importlib.util.find_spec(neighbour):
        pytest.skip(f"{neighbour} is not installed")
    # Some programs load every module globally, which is the harder case.
    start = "import os, sys; sys.setdlopenflags(os.RTLD_NOW | os.RTLD_GLOBAL)"
    parts = [USES[neighbour], OWN_USE] if is_first else [OWN_USE, USES[neighbour]]
    assert python("-W", "ignore", "-c", "\n".join([start, *parts, *parts, "print('done')"])).stdout == "done\n"
