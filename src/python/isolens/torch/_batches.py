"""Packs a batch of meshes or point clouds into one array, with a range of it for each image."""

from itertools import accumulate
from typing import Any

import torch
from torch import Tensor

from isolens.errors import UsageError
from isolens.torch._kernels import MOST_ELEMENTS, check_tensor, dense, index_type

type Ranges = list[tuple[int, int]]


def _rows(argument: str, tensor: object, device: torch.device | None = None) -> Tensor:
    rows = check_tensor(argument, tensor, device)
    shape = rows.shape
    if len(shape) != 2 or shape[1] != 3 or shape[0] > MOST_ELEMENTS:
        raise UsageError(f"{argument}: expected the shape (count, 3), but got {tuple(shape)}")
    return rows


def _ranges_of(counts: list[int]) -> Ranges:
    return list(zip(accumulate(counts, initial=0), counts, strict=False))


def _stated_ranges(argument: str, counts: Tensor, total: int) -> Ranges:
    """Reading the counts from a GPU takes a while, and a batch of one does not need them."""
    if counts.numel() == 1:
        return [(0, total)]
    sizes: list[int] = counts.tolist()
    if sum(sizes) != total or min(sizes, default=0) < 0:
        raise UsageError(f"{argument}: its counts do not add up to the {total} that are packed")
    return _ranges_of(sizes)


def _members(argument: str, batch: Any, like: list[Tensor] | None = None) -> list[Tensor]:
    """Takes a tensor with or without an axis for the batch, or a list as `marching_cubes` gives."""
    members = batch if isinstance(batch, list | tuple) else check_tensor(argument, batch)
    if isinstance(members, Tensor):
        members = members.unbind() if members.ndim == 3 else [members]
    device = next((member.device for member in (*(like or ()), *members) if isinstance(member, Tensor)), None)
    empty = torch.empty(0, 3, dtype=torch.int64, device=device) if any(type(one) is list for one in members) else None
    if not members:
        raise UsageError(f"{argument}: the batch is empty")
    return [_rows(argument, empty if type(one) is list and not one else one, device) for one in members]


def pack_points(clouds: Any) -> tuple[Tensor, Ranges]:
    """Gives (P, 3) float32."""
    if hasattr(clouds, "points_packed"):
        points = _rows("pointclouds", clouds.points_packed())
        return dense(points), _stated_ranges("pointclouds", clouds.num_points_per_cloud(), points.shape[0])
    members = _members("pointclouds", clouds)
    points = members[0] if len(members) == 1 else _rows("pointclouds", torch.cat([dense(one) for one in members]))
    return dense(points), _ranges_of([one.shape[0] for one in members])


def _pack_corners(corners: Tensor) -> tuple[Tensor, Tensor, Ranges]:
    if corners.ndim not in (3, 4) or corners.shape[-2:] != (3, 3):
        raise UsageError(f"meshes: one tensor must be (F, 3, 3) or (N, F, 3, 3), but is {tuple(corners.shape)}")
    verts = _rows("meshes", corners.reshape(-1, 3))
    faces = torch.arange(len(verts), dtype=torch.int32, device=verts.device).view(-1, 3)
    return verts, faces, _ranges_of([corners.shape[-3]] * (len(corners) if corners.ndim == 4 else 1))


def _pack_pair(all_verts: Any, all_faces: Any) -> tuple[Tensor, Tensor, Ranges]:
    if getattr(all_verts, "ndim", 0) == 2 == getattr(all_faces, "ndim", 0):
        _rows("the faces of meshes", all_faces, _rows("the vertices of meshes", all_verts).device)
        return all_verts, all_faces, [(0, all_faces.shape[0])]
    verts = _members("the vertices of meshes", all_verts)
    faces = _members("the faces of meshes", all_faces, verts)
    if len(faces) == 1:
        faces *= len(verts)
    if len(faces) != len(verts):
        raise UsageError(f"meshes: there are {len(verts)} tensors of vertices, but {len(faces)} of faces")
    ranges = _ranges_of([one.shape[0] for one in faces])
    if len(verts) == 1:
        return verts[0], faces[0], ranges
    moved = []
    for own, (first, count) in zip(faces, _ranges_of([len(one) for one in verts]), strict=True):
        indices = own.to(index_type("the faces of meshes", own))
        # An index that is out of range must stay so, and not land in the next mesh.
        moved.append(torch.where((indices >= 0) & (indices < count), indices + first, -1))
    return _rows("meshes", torch.cat([dense(one) for one in verts])), _rows("meshes", torch.cat(moved)), ranges


def pack_meshes(meshes: Any) -> tuple[Tensor, Tensor, Ranges]:
    """Gives (V, 3) float32, and (F, 3) indices into that, which the kernels have still to check."""
    if hasattr(meshes, "verts_packed"):
        verts = _rows("the vertices of meshes", meshes.verts_packed())
        faces = _rows("the faces of meshes", meshes.faces_packed(), verts.device)
        ranges = _stated_ranges("meshes", meshes.num_faces_per_mesh(), faces.shape[0])
    elif isinstance(meshes, Tensor):
        verts, faces, ranges = _pack_corners(check_tensor("meshes", meshes))
    elif isinstance(meshes, tuple | list) and len(meshes) == 2:
        verts, faces, ranges = _pack_pair(*meshes)
    else:
        raise TypeError(f"meshes: expected Meshes, (verts, faces) or a tensor, but got {type(meshes).__name__}")
    if verts.shape[0] == 0 and faces.shape[0] > 0:
        raise UsageError("meshes: there are faces, but no vertices")
    return dense(verts), dense(faces, index_type("the faces of meshes", faces)), ranges
