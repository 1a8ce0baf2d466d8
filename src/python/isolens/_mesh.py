"""Extracted surfaces."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from isolens import _native
from isolens._arrays import MESH_ADVICE
from isolens._runtime import AnyPath, checked_path, warn_of
from isolens._values import to_number
from isolens.errors import UsageError


@dataclass(frozen=True)
class Surface:
    """One surface of a mesh. Its faces are `mesh.faces[surface.face_rows]`."""

    level: float
    name: str
    colour: str
    pieces: int
    area: float
    volume: float | None
    vertex_rows: slice = field(repr=False)
    face_rows: slice = field(repr=False)


class Mesh:
    """All visible surfaces of a scene, as one welded mesh in world coordinates. The arrays are read-only.

    It comes from `isolens.mesh` or `Scene.mesh`, and cannot be made from arrays.

    Attributes:
        vertices: (V, 3) float64, as (x, y, z).
        faces: (F, 3) int64. Seen from outside, they run anticlockwise.
        normals: (V, 3) float32 unit vectors, which point outward.
        surfaces: The level, name, colour and measures of each surface or label.
    """

    def __init__(self, native: _native.Meshes, *arrays: object) -> None:
        if arrays or not isinstance(native, _native.Meshes):
            raise TypeError(f"a Mesh cannot be made from arrays; {MESH_ADVICE}")
        self._native: _native.Meshes | None = native
        rows = native.surfaces()
        self.vertices: NDArray[np.float64] = np.empty((sum(row[1] for row in rows), 3))
        self.normals: NDArray[np.float32] = np.empty(self.vertices.shape, np.float32)
        self.faces: NDArray[np.int64] = np.empty((sum(row[2] for row in rows), 3), np.int64)
        self.surfaces: list[Surface] = []
        vertices = faces = slice(0, 0)
        for index, vertex_count, face_count, level, name, colour, pieces, area, volume in rows:
            vertices = slice(vertices.stop, vertices.stop + vertex_count)
            faces = slice(faces.stop, faces.stop + face_count)
            native.copy_surface(
                index, vertices.start, self.vertices[vertices], self.normals[vertices], self.faces[faces]
            )
            self.surfaces.append(Surface(level, name, colour, pieces, area, volume, vertices, faces))
        # A change would reach neither the measures nor `save`.
        for array in (self.vertices, self.normals, self.faces):
            array.flags.writeable = False

    @property
    def area(self) -> float:
        """The area of all surfaces, less their caps, in world units."""
        return sum(surface.area for surface in self.surfaces)

    @property
    def volume(self) -> float | None:
        """The sum of what the surfaces enclose. It is None if one is open, which `cap=True` mends."""
        volumes = [surface.volume for surface in self.surfaces if surface.volume is not None]
        return sum(volumes) if len(volumes) == len(self.surfaces) else None

    def save(
        self,
        path: AnyPath,
        *,
        space: Literal["lps", "ras"] = "lps",
        points: bool = False,
        keep_units: bool = False,
        split: bool = False,
        scale: float = 1,
    ) -> None:
        """Writes the same file as `isolens mesh` does.

        Args:
            path: It ends in .ply, .stl, .obj, .glb, .vtp or .npz.
            space: The axes of an anatomical volume's file.
            points: Write the vertices alone.
            keep_units: Write STL and glTF in the volume's own units, not in millimetres and metres.
            split: Write each surface to a file of its own, named after it.
            scale: Multiply every position in the file by this, such as by 0.5 for a print at half size.
        """
        if self._native is None:
            raise UsageError("a mesh that was pickled or copied has only its arrays and measures, and cannot be saved")
        switches = bool(points), bool(keep_units), bool(split)
        warn_of(self._native.save(checked_path("path", path), str(space), *switches, to_number("scale", scale)))

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_native": None}

    def __repr__(self) -> str:
        return f"<isolens.Mesh of {len(self.vertices):,} vertices and {len(self.faces):,} faces>"
