"""Writes the small synthetic volumes that the recorded commands read.

usage: make_inputs.py FOLDER

A release keeps its own copies, so this runs only when a new release needs them.
"""

import gzip
import io
import itertools
import math
import struct
import sys
import zipfile
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

Point = tuple[float, float, float]
Dims = tuple[int, int, int]
Field = Callable[[Point], float]

SERIES_DIMS = (11, 10, 8)
LPS = 'space: left-posterior-superior\nspace units: "mm" "mm" "mm"\n'


def sampled(dims: Dims, field: Field) -> list[float]:
    """The field over the cube from -1 to 1, with x fastest."""
    axes = [[2 * i / (count - 1) - 1 for i in range(count)] for count in reversed(dims)]
    return [field((x, y, z)) for z, y, x in itertools.product(*axes)]


def packed(code: str, values: Sequence[float], order: str = "<") -> bytes:
    return struct.pack(f"{order}{len(values)}{code}", *(values if code in "fde" else map(round, values)))


def blob(point: Point, centre: Point, width: float) -> float:
    return math.exp(-((math.dist(point, centre) / width) ** 2))


def scan(point: Point) -> float:
    """Like a CT: a body that the grid cuts off below, two bones within it, and a speck in the air."""
    x, y, z = point
    body = min(max(4 - 4 * math.hypot(x / 0.85, y / 0.75, (z + 0.3) / 1.1), 0), 1)
    bones = blob(point, (0.25, 0, -0.2), 0.32) + blob(point, (-0.35, 0.1, 0.1), 0.2)
    return -1000 + 1040 * body + 1300 * bones + 1000 * blob(point, (0.75, -0.7, 0.7), 0.16)


def moving(step: int) -> Field:
    """Two blobs, of which one moves and brightens."""
    centre = (-0.4 + 0.3 * step, 0.1 * step, -0.1)
    return lambda p: (150 + 15 * step) * blob(p, centre, 0.55) + 120 * blob(p, (0.4, -0.5, 0.5), 0.3)


def nearest_seed(seeds: dict[int, Point], reach: float) -> Field:
    def label(point: Point) -> float:
        distance, nearest = min((math.dist(point, seed), number) for number, seed in seeds.items())
        return nearest if distance < reach else 0

    return label


def nrrd(kind: str, sizes: Sequence[int], fields: str, data: bytes) -> bytes:
    header = f"NRRD0004\ntype: {kind}\ndimension: {len(sizes)}\nsizes: {' '.join(map(str, sizes))}\n"
    return f"{header}endian: little\nencoding: raw\n{fields}\n".encode() + data


def placed(x: float, y: float, z: float, origin: str, frames: str = "{}") -> str:
    directions = frames.format(f"({x},0,0) (0,{y},0) (0,0,{z})")
    return f"space directions: {directions}\nspace origin: ({origin})\n"


def npy(kind: str, shape: Sequence[int], data: bytes) -> bytes:
    header = f"{{'descr': '{kind}', 'fortran_order': False, 'shape': {tuple(shape)}, }}"
    return b"\x93NUMPY\x01\x00\x76\x00" + header.ljust(117).encode() + b"\n" + data


def nifti_series(frames: int, data: bytes) -> bytes:
    """Of int16, with a slope and an intercept, in millimetres and seconds."""
    header = bytearray(352)
    struct.pack_into("<i", header, 0, 348)
    struct.pack_into("<8h", header, 40, 4, *SERIES_DIMS, frames, 1, 1, 1)
    struct.pack_into("<2h", header, 70, 4, 16)
    struct.pack_into("<11f", header, 76, 1, 3, 3, 4, 0.5, 1, 1, 1, 352, 0.5, 10)
    header[123] = 2 | 8
    struct.pack_into("<h", header, 254, 1)
    struct.pack_into("<12f", header, 280, 3, 0, 0, -15, 0, 3, 0, -14, 0, 0, 4, -12)
    header[344:348] = b"n+1\0"
    return bytes(header) + data


def mrc(dims: Dims, values: list[float]) -> bytes:
    header = bytearray(1024)
    struct.pack_into("<10i6f3i", header, 0, *dims, 2, 0, 0, 0, *dims, *(1.5 * n for n in dims), 90, 90, 90, 1, 2, 3)
    struct.pack_into("<3fi", header, 76, min(values), max(values), sum(values) / len(values), 1)
    struct.pack_into("<i", header, 108, 20140)
    header[208:216] = b"MAP DD\0\0"
    return bytes(header) + packed("f", values)


def grey_png(width: int, height: int, pixels: bytes) -> bytes:
    def chunk(content: bytes) -> bytes:
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    rows = b"".join(b"\0" + pixels[row * width : (row + 1) * width] for row in range(height))
    chunks = (b"IHDR" + struct.pack(">2I5B", width, height, 8, 0, 0, 0, 0), b"IDAT" + zlib.compress(rows), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


def text_of(values: Sequence[float]) -> str:
    return "".join(" ".join(f"{v:.3f}" for v in values[i : i + 5]) + "\n" for i in range(0, len(values), 5))


def cube(field: Field) -> bytes:
    """Formamide's heavy atoms and two of its hydrogens. The format has z fastest."""
    atoms = [(6, 0, 0.4, 0), (8, 2.2, -0.3, 0), (7, -2.1, -0.9, 0), (1, -0.3, 2.4, 0), (1, -2.1, -2.8, 0.2)]
    text = f"A molecule\nSynthetic values\n{len(atoms)} -4 -4 -4\n9 1 0 0\n9 0 1 0\n9 0 0 1\n"
    text += "".join(f"{number} 0 {x} {y} {z}\n" for number, x, y, z in atoms)
    return (text + text_of(sampled((9, 9, 9), lambda p: field((p[2], p[1], p[0]))))).encode()


def crystal() -> bytes:
    """A sheared cell, whose density crosses its faces while its atoms stay clear of them."""
    text = "A crystal\n1.0\n5 0 0\n1 5 0\n0 0 5\nC O\n1 1\nDirect\n0.4 0.5 0.5\n0.63 0.5 0.5\n\n8 8 8\n"
    waves = [math.cos(2 * math.pi * i / 8) for i in range(8)]
    return (text + text_of([40 * (4 + x + y + 0.7 * z) for z in waves for y in waves for x in waves])).encode()


def swirl(dims: Dims, step: int) -> list[float]:
    """Three components for each voxel."""
    components = [sampled(dims, moving(step + axis)) for axis in range(3)]
    return [round(value) for vector in zip(*components, strict=True) for value in vector]


def vti(step: int) -> bytes:
    dims = (7, 6, 5)
    arrays = [("pressure", 1, sampled(dims, moving(step))), ("velocity", 3, swirl(dims, step))]
    text = '<?xml version="1.0"?>\n<VTKFile type="ImageData" version="1.0" byte_order="LittleEndian">\n'
    text += '<ImageData WholeExtent="0 6 0 5 0 4" Origin="0 0 0" Spacing="1 1 1.25"><Piece Extent="0 6 0 5 0 4">\n'
    text += '<PointData Scalars="pressure">\n'
    for name, count, values in arrays:
        text += f'<DataArray type="Float32" Name="{name}" NumberOfComponents="{count}" format="ascii">\n'
        text += " ".join(str(round(value)) for value in values) + "\n</DataArray>\n"
    return (text + "</PointData></Piece></ImageData></VTKFile>\n").encode()


def anatomy() -> dict[str, bytes]:
    dims, coarse = (20, 18, 14), (9, 8, 7)
    grid = LPS + placed(1.5, 1.5, 2, "-14,-12,-10")
    values = sampled(dims, scan)
    organs = nearest_seed({1: (-0.4, 0, 0), 2: (0.2, 0.1, -0.1), 7: (0.4, -0.4, 0.6)}, 0.5)
    corners = itertools.product((-0.6, 0, 0.6), (-0.4, 0.4), (-0.4, 0.4))
    cells = nearest_seed({1 + 5 * i % 12 * 3: corner for i, corner in enumerate(corners)}, 0.4)
    heat = packed("f", sampled(coarse, lambda p: 2 + 8 * blob(p, (0.3, -0.3, 0.2), 0.7)))
    in_cm = 'space: 3D-right-handed\nspace units: "cm" "cm" "cm"\n' + placed(0.2, 0.2, 0.2, "0,-1.5,0")
    return {
        "scan.nrrd": nrrd("short", dims, grid, packed("h", values)),
        "later/scan.nrrd": nrrd("short", dims, grid, packed("h", [value + 12 for value in values])),
        "labels.nrrd": nrrd("uchar", dims, grid, packed("B", sampled(dims, organs))),
        "cells.nrrd": nrrd("uchar", dims, grid, packed("B", sampled(dims, cells))),
        "heat.nrrd": nrrd("float", coarse, LPS + placed(4, 4, 5, "-16,-14,-12"), heat),
        "spot_cm.nrrd": nrrd("float", coarse, in_cm, heat),
        "cut_short.nrrd": nrrd("short", dims, grid, bytes(100)),
    }


def series() -> dict[str, bytes]:
    frames = [sampled(SERIES_DIMS, moving(step)) for step in range(3)]
    stacked = [value for frame in frames for value in frame]
    interleaved = [value for voxel in zip(*frames, strict=True) for value in voxel]
    nifti = nifti_series(3, packed("h", [2 * value for value in stacked]))
    meta = "NDims = 4\nDimSize = 11 10 8 3\nElementSpacing = 3 3 4 1\nElementType = MET_UCHAR\n"
    files = {
        "beat.nii": nifti,
        "beat.nii.gz": gzip.compress(nifti, mtime=0),
        "beat.npy": npy("<f2", (3, *reversed(SERIES_DIMS)), packed("e", stacked)),
        "beat.mha": f"{meta}ElementDataFile = LOCAL\n".encode() + packed("B", stacked),
    }
    for name, sizes, order, values in (
        ("beat.nrrd", (*SERIES_DIMS, 3), "{} none", stacked),
        ("interleaved.nrrd", (3, *SERIES_DIMS), "none {}", interleaved),
    ):
        files[name] = nrrd("uchar", sizes, LPS + placed(3, 3, 4, "-15,-14,-12", order), packed("B", values))
    for number, frame in zip((1, 2, 10), frames, strict=True):
        grid = LPS + placed(3, 3, 4, "-15,-14,-12")
        files[f"step_{number}.nrrd"] = nrrd("uchar", SERIES_DIMS, grid, packed("B", frame))
        files[f"raw_{number}.bin"] = b"sixteen bytes..." + packed("h", frame, ">")
    steps = "".join(
        f'<DataSet timestep="{time}" part="{part}" file="flow/{time + part}.vti"/>\n'
        for time, part in itertools.product(range(2), range(2))
    )
    files["flow.pvd"] = f'<VTKFile type="Collection">\n<Collection>\n{steps}</Collection>\n</VTKFile>\n'.encode()
    return files | {f"flow/{step}.vti": vti(step) for step in range(3)}


def others() -> dict[str, bytes]:
    shape = tuple(reversed(SERIES_DIMS))
    values = sampled(SERIES_DIMS, moving(1))
    holes = sampled(SERIES_DIMS, lambda p: math.nan if math.dist(p, (0.1, -0.4, 0)) < 0.3 else moving(1)(p))
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as members:
        members.writestr(zipfile.ZipInfo("density.npy"), npy("|u1", shape, packed("B", values)))
        members.writestr(zipfile.ZipInfo("velocity.npy"), npy("<i2", (5, 6, 7, 3), packed("h", swirl((7, 6, 5), 0))))
    width, height, depth = SERIES_DIMS
    slices = [packed("B", values[z * width * height : (z + 1) * width * height]) for z in range(depth)]
    return {
        "blobs.npy": npy("|u1", shape, packed("B", values)),
        "holes.npy": npy("<f4", shape, packed("f", holes)),
        "arrays.npz": archive.getvalue(),
        "map.mrc": mrc(SERIES_DIMS, [value / 100 for value in values]),
        "orbital.cube": cube(lambda p: 2 * p[2] * blob(p, (0.2, 0, 0), 0.6)),
        "density.cube": cube(lambda p: blob(p, (0.3, 0, 0), 0.5) + blob(p, (-0.4, -0.2, 0), 0.45)),
        "CHGCAR": crystal(),
    } | {f"slices/z{z + 6}.png": grey_png(width, height, pixels) for z, pixels in enumerate(slices)}


def main() -> None:
    for name, content in (anatomy() | series() | others()).items():
        path = Path(sys.argv[1], name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


if __name__ == "__main__":
    main()
