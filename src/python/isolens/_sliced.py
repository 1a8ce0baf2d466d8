"""Hands over an array that is read when it is sliced, so that a large one is never loaded whole."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from isolens import _native

# A smaller array is simply loaded.
_LEAST_BYTES = 64 << 20
# A mapped file is borrowed like any other array, until a look at all of it would take long.
_LEAST_MAPPED_BYTES = 4 << 30
# An array that names no chunks is taken to read rows of this length at no extra cost.
_USUAL_ROW = 4096


def is_read_by_slicing(array: Any) -> bool:
    """Whether it is a large array of plain numbers that does not lie in memory."""
    if not all(hasattr(array, name) for name in ("shape", "dtype", "__getitem__")):
        return False
    is_mapped = isinstance(array, np.memmap)
    if (hasattr(array, "__dlpack__") and not is_mapped) or not isinstance(array.dtype, np.dtype):
        return False
    size = math.prod(array.shape) * array.dtype.itemsize
    return array.dtype.kind in "biuf" and bool(size > (_LEAST_MAPPED_BYTES if is_mapped else _LEAST_BYTES))


def _chunk_of(array: Any) -> list[int]:
    """dask lists the sizes of all chunks along an axis, and zarr and h5py give one."""
    chunks = getattr(array, "chunks", None)
    if not isinstance(chunks, tuple) or len(chunks) != len(array.shape):
        return [1] * (len(array.shape) - 1) + [_USUAL_ROW]
    return [int(np.max(sizes)) for sizes in chunks]


def sliced_input(argument: str, array: Any) -> _native.Input:
    """`argument` names the array in messages."""
    # nibabel and netCDF4 name the stored type, yet give scaled or masked values.
    corner = array[(slice(0, 1),) * len(array.shape)]
    given = np.asarray(corner).dtype
    is_masked = isinstance(corner, np.ma.MaskedArray)
    dtype = np.dtype(np.uint8) if given.kind == "b" else given.newbyteorder("=")
    if is_masked:
        dtype = np.promote_types(dtype, np.float32)
    # A batch or a channel of one is no axis of the volume.
    kept = [axis for axis, size in enumerate(array.shape) if size != 1 or len(array.shape) <= 3]

    def read(first: list[int], sizes: list[int]) -> NDArray[Any]:
        key = [slice(0, 1)] * len(array.shape)
        for axis, start, size in zip(kept, first, sizes, strict=True):
            key[axis] = slice(start, start + size)
        values = np.asanyarray(array[tuple(key)]).astype(dtype, casting="safe", copy=False)
        return np.ascontiguousarray(np.ma.filled(values, np.nan) if np.ma.is_masked(values) else values)

    chunk = _chunk_of(array)
    shape = [int(array.shape[axis]) for axis in kept]
    return _native.Input.of_sliced(argument, dtype.name, shape, [chunk[axis] for axis in kept], read)
