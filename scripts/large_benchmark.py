"""Measures isolens on volumes that are larger than its memory. docs/reference/performance.md has the results.

usage: large_benchmark.py ISOLENS FOLDER [sparse|dense|opening ...]

The stores are written into FOLDER when they are first needed, and take about 2 GB.
"""

import itertools
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numcodecs import Blosc
from numpy.typing import NDArray

CHUNK = 128
CODEC = Blosc("zstd", 1)
# The ring's radii, and the periods and heights of its bumps, are shares of the volume's side.
RING, TUBE = 0.36, 0.015
BUMPS = ((1 / 24, 0.004), (1 / 160, 0.0007), (1 / 1400, 0.0001))
BACKEND = ("--backend", os.environ.get("ISOLENS_BACKEND", "cpu"))

type Voxels = NDArray[np.uint8]
type Axes = Sequence[NDArray[np.float32]]
type Field = Callable[[Axes, float], Voxels | None]


def ring(axes: Axes, voxel: float) -> Voxels | None:
    """A tube with bumps of three sizes, each of which a coarse level leaves out, as averaging would."""
    z, y, x = (axis - np.float32(0.5) for axis in axes)
    across = np.hypot(x[None, :], y[:, None]) - np.float32(RING)
    if np.hypot(np.abs(across).min(), np.abs(z).min()) > TUBE + sum(height for _, height in BUMPS) + voxel:
        return None
    depth = np.float32(TUBE) - np.sqrt(across[None] ** 2 + z[:, None, None] ** 2)
    for period, height in BUMPS:
        if period > 4 * voxel:
            wave_z, wave_y, wave_x = (np.sin(axis * np.float32(2 * np.pi / period)) for axis in (z, y, x))
            depth += (np.float32(height) * wave_z)[:, None, None] * (wave_y[:, None] * wave_x[None, :])[None]
    values: Voxels = np.clip(depth * np.float32(48 / voxel) + 100, 0, 200).astype(np.uint8)
    return values if values.any() else None


def noisy_ball(axes: Axes, _voxel: float) -> Voxels:
    """Every chunk is stored, and has noise, as a scan's would."""
    z, y, x = (axis - np.float32(0.5) for axis in axes)
    radius = np.sqrt((x[None, :] ** 2 + y[:, None] ** 2)[None] + z[:, None, None] ** 2)
    ball = np.clip((np.float32(0.2) - radius) * 40000 + 100, 0, 200).astype(np.uint8)
    noise = np.random.default_rng([int(axis[0] * 1e6) for axis in axes]).integers(0, 8, ball.shape, np.uint8)
    values: Voxels = ball + noise
    return values


def write_layer(store: Path, field: Field, level: int, side: int, layer: int) -> int:
    """Returns how many chunks it has stored."""
    count = 0
    for row, column in itertools.product(range(-(-side // CHUNK)), repeat=2):
        axes = [((np.arange(CHUNK) + CHUNK * place + 0.5) / side).astype(np.float32) for place in (layer, row, column)]
        values = field(axes, 1 / side)
        if values is not None:
            path = store / f"{level}/{layer}/{row}/{column}"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(CODEC.encode(values))
            count += 1
    return count


def make_store(store: Path, field: Field, side: int) -> Path:
    """Writes an OME-Zarr pyramid of a cube, unless it is there."""
    if (store / ".zgroup").exists():
        return store
    datasets: list[dict[str, Any]] = []
    for level in itertools.takewhile(lambda level: 2 * (side >> level) > CHUNK, itertools.count()):
        own = side >> level
        layers = range(-(-own // CHUNK))
        with ProcessPoolExecutor() as pool:
            counts = [pool.submit(write_layer, store, field, level, own, layer) for layer in layers]
        # Asking for the results also raises what a worker raised.
        stored = sum(count.result() for count in counts) * CHUNK**3
        if level == 0:
            print(f"{store.name}: {stored / 1e9:.1f} GB of voxels in the finest chunks")
        array = {"shape": [own] * 3, "chunks": [CHUNK] * 3, "dtype": "|u1", "compressor": CODEC.get_config()}
        array |= {"zarr_format": 2, "fill_value": 0, "order": "C", "filters": None, "dimension_separator": "/"}
        (store / f"{level}/.zarray").write_text(json.dumps(array))
        scale = {"type": "scale", "scale": [2.0**level] * 3}
        shift = {"type": "translation", "translation": [(2**level - 1) / 2] * 3}
        datasets.append({"path": str(level), "coordinateTransformations": [scale, shift]})
    axes = [{"name": name, "type": "space", "unit": "micrometer"} for name in "zyx"]
    image = {"version": "0.4", "axes": axes, "datasets": datasets}
    (store / ".zattrs").write_text(json.dumps({"multiscales": [image]}))
    (store / ".zgroup").write_text('{"zarr_format": 2}')
    return store


def measure(title: str, *command: object, repeats: int = 3) -> float:
    """Prints the median time of the whole process and its peak of resident memory, and returns that time."""
    seconds, peak = [], 0
    for _ in range(repeats):
        start = time.perf_counter()
        with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds.append(time.perf_counter() - start)
        peak = max(peak, usage.ru_maxrss)
        if status != 0:
            sys.exit(f"{title} failed")
    print(f"{title}: {statistics.median(seconds):.3f} s, {peak >> 10} MiB")
    return statistics.median(seconds)


def sparse(program: str, folder: Path) -> None:
    """Draws ever closer to the ring's outer wall."""
    side = 16384
    store = make_store(folder / "ring.ome.zarr", ring, side)
    render = (program, "render", store, "--level", 100.5, "--memory-limit", "2G", *BACKEND)
    view = ("--pan", f"{(RING + TUBE) * side},0,0", "--azimuth", 70, "--elevation", 20, "--roll", 0)
    measure("whole", *render, "-o", folder / "whole.png")
    for zoom in (8, 40, 200):
        measure(f"zoom {zoom}", *render, *view, "--zoom", zoom, "-o", folder / f"zoom{zoom}.png")


def decode(store: Path) -> float:
    """Gives the time that Blosc alone takes to read the finest chunks, on every core."""
    files = [path for path in (store / "0").rglob("[0-9]*") if path.is_file()]
    with ProcessPoolExecutor() as pool:
        start = time.perf_counter()
        list(pool.map(decode_chunk, files, chunksize=16))
        return time.perf_counter() - start


def decode_chunk(path: Path) -> None:
    """The values are thrown away."""
    CODEC.decode(path.read_bytes())


def dense(program: str, folder: Path) -> None:
    """The store is 3,456 MiB, which is over four times the limit."""
    store = make_store(folder / "ball.ome.zarr", noisy_ball, 1536)
    mesh = (program, "mesh", store, "--level", 100.5, *BACKEND)
    # The two take turns, since a shared machine's speed drifts.
    ratios = [measure("mesh, streamed", *mesh, "--memory-limit", "800M", repeats=1) / decode(store) for _ in range(15)]
    print(f"that is {statistics.median(ratios):.2f} times as long as decoding ({min(ratios):.2f} to {max(ratios):.2f})")
    measure("mesh, streamed and saved", *mesh, "--memory-limit", "800M", "-o", folder / "streamed.ply", repeats=1)
    measure("mesh, whole and saved", *mesh, "-o", folder / "whole.ply", repeats=1)
    is_same = (folder / "streamed.ply").read_bytes() == (folder / "whole.ply").read_bytes()
    print("the two files are", "identical" if is_same else "DIFFERENT")


def opening(program: str, folder: Path) -> None:
    """The larger store has ten times the voxels."""
    for name, side in (("small_ring", 7616), ("ring", 16384)):
        store = make_store(folder / f"{name}.ome.zarr", ring, side)
        measure(f"info of {side}³", program, "info", store, repeats=9)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    for benchmark in (sparse, dense, opening):
        if benchmark.__name__ in sys.argv[3:] or len(sys.argv) == 3:
            benchmark(sys.argv[1], Path(sys.argv[2]))
