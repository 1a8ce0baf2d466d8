"""Volumes, and whatever can be opened as one."""

import os
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from isolens import _native
from isolens._arrays import array_input, gpu_of
from isolens._runtime import checked_path, warn_of
from isolens._settings import Takes, lists_keywords, sort_keywords
from isolens.errors import UsageError
from isolens.keywords import ReadKeywords, Source

_Look = _native.FirstLook


@dataclass(frozen=True, eq=False)
class BorrowedArray:
    """An array that its owner may change at any time, and which is therefore opened anew for each use."""

    argument: str
    array: Any
    options: dict[str, str]

    def open(self, look: _native.FirstLook = _Look.none, copy: bool = False) -> _native.Volume:
        return array_input(self.argument, self.array, look, copy).open(self.options)


class Volume:
    """An open volume, which every function takes in place of a path or an array. `isolens.open` makes one.

    Pickling keeps an array's values. Of a file it keeps only the name and the options, and unpickling opens it again.
    """

    def __init__(self, native: _native.Volume, borrowed: BorrowedArray | None, gpu: int | None) -> None:
        self._native = native
        self._borrowed = borrowed
        self._gpu = gpu
        self._facts = native.describe()

    @property
    def array(self) -> NDArray[Any]:
        """The values in the host's memory, read-only: (z, y, x), or (frames, z, y, x) if there are several frames.

        It has the file's type, unless the file scales its values. Those have been applied, and give floats.
        """
        return values_of(self._borrowed.open()) if self._borrowed else self._values

    @cached_property
    def _values(self) -> NDArray[Any]:
        return values_of(self._native)

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of `array`, which is known without reading it."""
        shape: tuple[int, ...] = self._facts["shape"]
        return shape if shape[0] > 1 else shape[1:]

    @property
    def index_to_world(self) -> NDArray[np.float64]:
        """The (4, 4) matrix that takes (x, y, z, 1) to the centre of `array[z, y, x]`. Medical data is in LPS."""
        if self._facts["is_uneven"]:
            warn_of([f"the voxels of {self.name} lie at uneven distances, so index_to_world gives only their mean"])
        return np.array(self._facts["index_to_world"]).reshape(4, 4)

    @property
    def spacing(self) -> tuple[float, float, float]:
        """The distances between voxels along x, y and z, which is the reverse of the array's order."""
        x, y, z = map(float, np.linalg.norm(self.index_to_world[:3, :3], axis=0))
        return x, y, z

    @property
    def units(self) -> str:
        """The unit of world coordinates, such as "mm". It is empty when unknown."""
        return str(self._facts["units"])

    @property
    def name(self) -> str:
        """The name of the file or the sample."""
        return str(self._facts["name"])

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.array, dtype) if copy else np.asarray(self.array, dtype)

    def __copy__(self) -> "Volume":
        return Volume(self._native, self._borrowed, self._gpu)

    def __reduce__(self) -> tuple[Any, tuple[Any, dict[str, str], bool]]:
        if self._borrowed:
            return _reopen, (self._borrowed.array, self._borrowed.options, False)
        if self._facts["is_in_file"]:
            return _reopen, (os.fsdecode(self._facts["source"]), self._native.options(), False)
        return _reopen, (*as_stored(self._native), True)

    def __repr__(self) -> str:
        return f"<isolens.Volume {self.name!r}: {self._facts['format']}, shape {self.shape}>"


def values_of(volume: _native.Volume) -> NDArray[Any]:
    """Gives what `Volume.array` describes."""
    facts = volume.describe()
    frames, *grid = facts["shape"]
    stored = volume.frame_bytes(0) if frames == 1 else volume.owned_bytes()
    if stored is None:
        stored = np.empty((frames, np.prod(grid) * np.dtype(facts["dtype"]).itemsize), np.uint8)
        for frame in range(frames):
            stored[frame] = volume.frame_bytes(frame)
    values: NDArray[Any] = stored.view(facts["dtype"]).reshape(grid if frames == 1 else [frames, *grid])
    if (facts["slope"], facts["intercept"]) != (1, 0):
        values = values.astype(np.result_type(values, np.float32))
        values *= facts["slope"]
        values += facts["intercept"]
    values.flags.writeable = False
    return values


def as_stored(volume: _native.Volume) -> tuple[NDArray[Any], dict[str, str]]:
    """Gives an array, and the options that open it as the same voxels, channels and time steps."""
    facts = volume.describe()
    frames, *grid = facts["shape"]
    channels, stride = facts["channels"], facts["channel_stride"]
    # The values have been through these two steps already.
    options = {flag: text for flag, text in volume.options().items() if flag not in ("component", "derive")}
    sizes = [("t", frames // (channels * stride)), ("c", channels), ("t", stride)]
    axes = [(axis, size) for axis, size in sizes if size > 1]
    if options.pop("axes", None) and axes:
        options["axes"] = "".join(axis for axis, _ in axes) + "zyx"
    # A supercell keeps its option, which also makes it periodic, and so only its first cell is stored.
    depth, height, width = (side // count for side, count in zip(grid, facts["repeats"], strict=True))
    return values_of(volume).reshape([size for _, size in axes] + grid)[..., :depth, :height, :width], options


def describe_shapes(argument: str, volume: _native.Volume, first: _native.Volume) -> str:
    """Gives an empty text if the two have one grid size."""
    own, wanted = volume.describe()["shape"][1:], first.describe()["shape"][1:]
    hint = "; if it is indexed [x, y, z], give isolens.open(array, axes='xyz')" if own == wanted[::-1] else ""
    return (
        "" if own == wanted else f"{argument}: its shape (z, y, x) is {own}, but the first volume's is {wanted}{hint}"
    )


@dataclass(frozen=True)
class Opening:
    """A source that is ready to be opened."""

    input: _native.Input
    options: dict[str, str]
    borrowed: BorrowedArray | None = None
    gpu: int | None = None


def _is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def _is_list_of_paths(source: object) -> bool:
    return isinstance(source, list | tuple) and len(source) > 0 and all(map(_is_path, source))


def is_array(source: object) -> bool:
    """Whether the source's voxels come from no file."""
    if isinstance(source, Volume):
        return not source._facts["is_in_file"]
    return not _is_path(source) and not _is_list_of_paths(source)


def _lasting_name(argument: str, source: Any) -> str:
    """A series may be read later, in another working directory. A sample outranks a folder of its name."""
    if isinstance(source, str) and source.lower().startswith(("http://", "https://")):
        return source
    path = checked_path(argument, source)
    is_bare = isinstance(source, str) and not path.is_file() and not source.endswith("/") and len(path.parts) <= 1
    return source if is_bare and (source in _native.sample_names() or not path.exists()) else str(path.absolute())


def prepare(
    argument: str, source: Any, options: dict[str, str], copy: bool, look: _native.FirstLook = _Look.whole
) -> Opening:
    """`look` and `copy` apply to an array."""
    if isinstance(source, Volume):
        for name in options.keys() - {"values"}:
            raise TypeError(f"{name.replace('-', '_')}: {argument} is open already; give it to open()")
        if not source._borrowed:
            return Opening(_native.Input.of_volume(source._native), options, gpu=source._gpu)
        source, options = source._borrowed.array, source._borrowed.options | options
    if _is_list_of_paths(source):
        source, options = _native.combine_inputs([str(checked_path(argument, one)) for one in source], options)
    if _is_path(source):
        return Opening(_native.Input.of_name(os.fsencode(_lasting_name(argument, source))), options)
    borrowed = None if copy else BorrowedArray(argument, source, options)
    return Opening(array_input(argument, source, look, copy), options, borrowed, gpu_of(source))


def _reopen(source: Any, options: dict[str, str], copy: bool) -> Volume:
    opening = prepare("source", source, options, copy, _Look.none)
    return Volume(opening.input.open(opening.options), opening.borrowed, opening.gpu)


@lists_keywords(Takes.READING)
def open(source: Source, *, like: Volume | None = None, copy: bool = False, **keywords: Unpack[ReadKeywords]) -> Volume:
    """Opens a volume.

    Args:
        source: A file, a folder, a URL, a list of files that are frames or slices, the name of a sample such as
            "head", or an array of shape (z, y, x) or (frames, z, y, x): on the host, on a GPU, or one that is read
            when it is sliced, as those of zarr, dask and h5py are.
        like: A volume of the same shape, whose grid this one lies on. It suits an array made from `like.array`.
        copy: Whether to keep a copy of an array. Without one, the array is read anew at each use.
        **keywords: How to read it, such as `spacing=(1, 1, 2)` or `axes="xyz"`. `isolens.keywords` lists them.
    """
    options = sort_keywords("open()", keywords, Takes.READING).reading
    if like is not None and not isinstance(like, Volume):
        raise TypeError(f"like: expected what isolens.open gives, but got {type(like).__name__}")
    opening = prepare("source", source, like._native.placement() | options if like else options, copy, _Look.none)
    native = opening.input.open(opening.options)
    if like and like._facts["is_uneven"]:
        raise UsageError(f"like: the voxels of {like.name} lie at uneven distances, which an array's cannot")
    if like and (mismatch := describe_shapes("source", native, like._native)):
        raise UsageError(mismatch)
    warn_of(native.describe()["notes"])
    return Volume(native, opening.borrowed, opening.gpu)
