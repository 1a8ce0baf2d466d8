"""Hands the arrays of any library to the native module, without a copy where that can be helped."""

import contextlib
import sys
from typing import Any

import numpy as np

from isolens import _native
from isolens._sliced import is_read_by_slicing, sliced_input
from isolens.errors import UsageError

# These are DLPack's numbers.
_CUDA_DEVICES = (2, 13)
_DEFAULT_STREAM = 1
_DLPACK_VERSION = (1, 0)

MESH_ADVICE = "isolens draws and meshes volumes, so give it the grid of values that the vertices came from"


def _torch_of(array: Any) -> Any:
    """Gives the torch module if this is one of its tensors. It is never imported from here."""
    torch = sys.modules.get("torch")
    return torch if torch and isinstance(array, torch.Tensor) else None


def gpu_of(array: Any) -> int | None:
    """Gives CUDA's number for the GPU that holds the array, or None for any other array."""
    if _torch_of(array):
        return int(array.device.index) if array.is_cuda else None
    kind, number = array.__dlpack_device__() if hasattr(array, "__dlpack_device__") else (None, 0)
    return int(number) if kind in _CUDA_DEVICES else None


def _as_host_array(argument: str, array: Any) -> Any:
    if isinstance(array, np.ma.MaskedArray):
        # NaN is how a volume says that it has no data.
        array = np.where(array.mask, np.float32("nan"), array.data) if array.mask.any() else array.data
    values = np.asarray(array)
    if values.dtype.name == "bfloat16":
        values = values.astype(np.float32)
    if values.dtype == object and values.ndim == 0:
        raise TypeError(f"{argument}: expected a path or an array, but got {type(array).__name__}")
    if values.dtype.kind not in "biuf" or values.itemsize > 8:
        raise TypeError(
            f"{argument}: its dtype must be bool, an integer or a float of up to 64 bits, not {values.dtype}"
        )
    if not values.dtype.isnative or not values.flags.aligned or any(step % values.itemsize for step in values.strides):
        values = values.astype(values.dtype.newbyteorder("="), order="C")
    return values


def _capsule_of(array: Any, **keywords: int) -> Any:
    """Only a versioned capsule can hold a read-only array, but older libraries do not know the keyword for one."""
    try:
        return array.__dlpack__(max_version=_DLPACK_VERSION, **keywords)
    except (TypeError, NotImplementedError):
        return array.__dlpack__(**keywords)


def _export(argument: str, array: Any) -> Any:
    torch = _torch_of(array)
    gpu = gpu_of(array)
    if not torch and gpu is None and (hasattr(array, "__array__") or not hasattr(array, "__dlpack__")):
        return _as_host_array(argument, array)
    if torch:
        array = array.detach().resolve_neg()
    if "bfloat16" in str(getattr(array, "dtype", "")):
        array = array.float() if torch else array.astype("float32")
    if gpu is None:
        return _capsule_of(array)
    # The array's library makes the default stream wait for its own work, and our streams wait for that one.
    with torch.cuda.device(gpu) if torch else contextlib.nullcontext():
        return _capsule_of(array, stream=_DEFAULT_STREAM)


def _is_mesh(array: Any) -> bool:
    """Says whether it is a pair of vertices and faces."""
    if not isinstance(array, tuple | list) or len(array) != 2:
        return False
    shapes = [tuple(getattr(part, "shape", ())) for part in array]
    return shapes[0] != shapes[1] and all(shape[1:] == (3,) for shape in shapes)


def array_input(argument: str, array: Any, look: _native.FirstLook, copy: bool) -> _native.Input:
    """`argument` names the array in messages."""
    is_pyramid = isinstance(array, list) and any(is_read_by_slicing(level) for level in array)
    if is_pyramid or hasattr(array, "group_keys"):
        raise UsageError(
            f"{argument}: give the path or the URL of a Zarr group or a pyramid, or else one of its arrays"
        )
    if _is_mesh(array):
        raise UsageError(f"{argument}: these look like vertices and faces; {MESH_ADVICE}")
    if not copy and is_read_by_slicing(array):
        return sliced_input(argument, array)
    try:
        exported = _export(argument, array)
    except (BufferError, RuntimeError, ValueError) as error:
        raise UsageError(f"{argument}: its values cannot be read: {error}") from error
    return _native.Input.of_array(argument, exported, look, copy)
