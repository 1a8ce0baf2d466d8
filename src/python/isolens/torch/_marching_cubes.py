"""Marching cubes, differentiable in the voxels and the level."""

import math
from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from isolens import _native
from isolens._values import to_number
from isolens.errors import UsageError
from isolens.torch._kernels import Kernels, address, apply_of, call, check_tensor, dense, needs_gradient, run_eagerly

_TYPES = {getattr(torch, one.name): one for one in _native.ScalarType}


def _grid_of(volume: Tensor) -> tuple[int, _native.ScalarType, int, int, int]:
    depth, height, width = volume.shape
    return volume.data_ptr(), _TYPES[volume.dtype], width, height, depth


def _extract(volume: Tensor, level: float, is_local: bool, with_edges: bool) -> tuple[Tensor, Tensor, Tensor | None]:
    device, grid = volume.device, _grid_of(volume)

    def extract(kernels: Kernels) -> tuple[Tensor, Tensor, Tensor | None]:
        vertex_count, face_count = kernels.extract(grid, level, with_edges)
        verts = torch.empty(vertex_count, 3, dtype=torch.float32, device=device)
        faces = torch.empty(face_count, 3, dtype=torch.int64, device=device)
        edges = torch.empty(vertex_count, 4, dtype=torch.int32, device=device) if with_edges else None
        if vertex_count > 0:
            kernels.take_mesh(grid, is_local, verts.data_ptr(), faces.data_ptr(), address(edges))
        return verts, faces, edges

    return call(device, extract)


class _MarchingCubes(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, volume: Tensor, isolevel: Tensor | None, level: float, is_local: bool
    ) -> tuple[Tensor, Tensor]:
        verts, faces, edges = _extract(volume, level, is_local, with_edges=True)
        ctx.save_for_backward(volume, edges, isolevel)
        ctx.settings = level, is_local
        ctx.set_materialize_grads(False)
        return verts, faces

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, of_verts: Tensor | None, _: None) -> tuple[Tensor | None, Tensor | None, None, None]:
        if of_verts is None:
            return None, None, None, None
        volume, edges, isolevel = ctx.saved_tensors
        device = volume.device
        # A hook such as save_on_cpu may hand them back with other strides.
        volume, edges, of_verts = dense(volume, volume.dtype), dense(edges, torch.int32), dense(of_verts)
        scaled = torch.empty_like(of_verts)
        of_values = torch.empty(volume.shape, dtype=torch.float32, device=device) if ctx.needs_input_grad[0] else None
        of_level = torch.empty((), dtype=torch.float64, device=device) if ctx.needs_input_grad[1] else None
        arrays = of_verts.data_ptr(), scaled.data_ptr(), address(of_level), address(of_values)
        call(device, Kernels.extract_backward, _grid_of(volume), *ctx.settings, edges.data_ptr(), len(edges), *arrays)
        return of_values, None if of_level is None else of_level.to(isolevel.device), None, None


_extract_with_gradient = apply_of(_MarchingCubes)


def _middle_of(volume: Tensor) -> Tensor:
    real = volume if volume.dtype in (torch.float32, torch.float64) else volume.float()
    return (real.max() + real.min()) / 2


def _levels_for(volumes: tuple[Tensor, ...], isolevel: object) -> list[Tensor] | list[float]:
    if isolevel is None:
        return [_middle_of(volume) for volume in volumes]
    if not isinstance(isolevel, Tensor):
        return [isolevel if type(isolevel) is float else to_number("isolevel", isolevel)] * len(volumes)
    if check_tensor("isolevel", isolevel).numel() not in (1, len(volumes)):
        raise UsageError(f"isolevel: expected one level or {len(volumes)}, but got the shape {tuple(isolevel.shape)}")
    return list(isolevel.reshape(-1).expand(len(volumes)).unbind())


@run_eagerly
def marching_cubes(
    vol_batch: Tensor, isolevel: float | Tensor | None = None, return_local_coords: bool = True
) -> tuple[list[Any], list[Any]]:
    """Extracts the surface of each volume, as `pytorch3d.ops.marching_cubes.marching_cubes` does.

    Args:
        vol_batch: (N, D, H, W) of any real type. Half precision is read as it is.
        isolevel: A number, or a tensor of one level or of N. By default, it is the middle of each volume's range.
        return_local_coords: Whether the volume spans -1 to 1. Otherwise positions count voxels.

    Returns:
        A list of N tensors of vertices, (V, 3) float32 as (x, y, z), and a list of N of faces, (F, 3) int64. As in
        PyTorch3D, a volume with no surface gives `[]` in both. The vertices have gradients with respect to
        `vol_batch` and `isolevel`. The faces are wound as PyTorch3D's are, and face the higher values. So the signed
        volume of an object of high values is negative, and `faces.flip(1)` gives the winding of `isolens.mesh`.
    """
    if check_tensor("vol_batch", vol_batch).ndim != 4 or min(vol_batch.shape[1:]) < 2:
        raise UsageError(f"vol_batch: expected (N, D, H, W) with sides of 2 or more, but got {tuple(vol_batch.shape)}")
    wider = torch.float64 if vol_batch.element_size() > 2 else torch.float32
    vol_batch = dense(vol_batch, vol_batch.dtype if vol_batch.dtype in _TYPES else wider)
    # The gradient of a view is free, while that of `unbind` is a copy.
    volumes = (vol_batch.squeeze(0),) if vol_batch.shape[0] == 1 else vol_batch.unbind()
    all_verts, all_faces = [], []
    for volume, given in zip(volumes, _levels_for(volumes, isolevel), strict=True):
        level, tensor = (float(given.item()), given) if isinstance(given, Tensor) else (given, None)
        if not math.isfinite(level):
            raise UsageError(f"isolevel must be finite, but is {level}")
        if needs_gradient(volume) or (tensor is not None and needs_gradient(tensor)):
            verts, faces = _extract_with_gradient(volume, tensor, level, bool(return_local_coords))
        else:
            verts, faces, _ = _extract(volume, level, bool(return_local_coords), with_edges=False)
        is_empty = faces.shape[0] == 0
        all_verts.append([] if is_empty else verts)
        all_faces.append([] if is_empty else faces)
    return all_verts, all_faces
