"""The rasterizers of meshes and of points."""

import operator
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from isolens import _native
from isolens._values import to_number
from isolens.errors import UsageError
from isolens.torch._batches import Ranges, pack_meshes, pack_points
from isolens.torch._kernels import Kernels, address, apply_of, call, check_tensor, dense, needs_gradient, run_eagerly

# These are ImageShape and FaceOptions of tensor_kernels.cpp.
type _Shape = tuple[int, int, int]
type _FaceOptions = tuple[float, bool, bool, bool, float, bool]

_LARGEST_FLOAT = torch.finfo(torch.float32).max


def _count(argument: str, value: Any, most: int) -> int:
    try:
        count = operator.index(value)
    except TypeError:
        raise TypeError(f"{argument}: expected a whole number, but got {value!r}") from None
    if not 1 <= count <= most:
        raise UsageError(f"{argument} must be from 1 to {most}, but is {count}")
    return count


def _shape_of(image_size: Any, layers_name: str, layers: int) -> _Shape:
    sides = image_size if isinstance(image_size, tuple | list) else (image_size, image_size)
    if len(sides) != 2:
        raise UsageError(f"image_size: expected a side or (H, W), but got {image_size!r}")
    most = _native.max_image_side
    height, width = _count("image_size", sides[0], most), _count("image_size", sides[1], most)
    return height, width, _count(layers_name, layers, _native.max_layers)


def _not_negative(argument: str, value: Any) -> float:
    number = value if type(value) is float else to_number(argument, value)
    if not 0 <= number <= _LARGEST_FLOAT:
        raise UsageError(f"{argument} must be finite, and 0 or more, but is {number}")
    return number


def _gradient_of_positions(
    geometry: tuple[Tensor, Tensor | None],
    index: Tensor,
    options: _FaceOptions | None,
    of_fragments: tuple[Tensor | None, Tensor | None, Tensor | None],
) -> Tensor:
    # A hook such as save_on_cpu may hand saved tensors back with other strides.
    positions, index = dense(geometry[0]), dense(index, torch.int32)
    faces = None if geometry[1] is None else dense(geometry[1], torch.int32)
    images, height, width, layers = index.shape
    given = [None if gradient is None else dense(gradient) for gradient in of_fragments]
    of_projected = torch.empty(positions.shape[0], 4, dtype=torch.float32, device=positions.device)
    sizes = positions.data_ptr(), positions.shape[0], address(faces), 0 if faces is None else faces.shape[0]
    arrays = index.data_ptr(), *map(address, given)
    shape = height, width, layers
    call(positions.device, Kernels.rasterize_backward, sizes, images, shape, options, arrays, of_projected.data_ptr())
    if options and options[-1]:
        # The depth served as w too.
        of_projected[:, 2] += of_projected[:, 3]
    return of_projected[:, :3]


def _draw_faces(
    verts: Tensor, faces: Tensor, ranges: Ranges, shape: _Shape, options: _FaceOptions
) -> tuple[Tensor, ...]:
    device, size = verts.device, (len(ranges), *shape)
    vertex_count, face_count = verts.shape[0], faces.shape[0]

    def draw(kernels: Kernels) -> tuple[Tensor, ...]:
        # The device checks the faces while the outputs are allocated.
        checked = torch.empty_like(faces, dtype=torch.int32)
        are_wide = faces.dtype is torch.int64
        kernels.check_indices(faces.data_ptr(), are_wide, checked.data_ptr(), 3 * face_count, 0, vertex_count)
        zbuf, bary, index = verts.new_empty(size), verts.new_empty((*size, 3)), checked.new_empty(size)
        dists, pix_to_face = torch.empty_like(zbuf), torch.empty_like(zbuf, dtype=torch.int64)
        geometry = verts.data_ptr(), vertex_count, checked.data_ptr(), face_count
        arrays = index.data_ptr(), zbuf.data_ptr(), bary.data_ptr(), dists.data_ptr()
        if not kernels.rasterize_meshes(geometry, ranges, shape, options, arrays, pix_to_face.data_ptr()):
            raise UsageError("meshes: a face has an index that is none of its mesh's vertices")
        return pix_to_face, zbuf, bary, dists, checked, index

    return call(device, draw)


class _RasterizeMeshes(torch.autograd.Function):
    """Takes fragments that are queued already, so that the device works while autograd keeps its books."""

    @staticmethod
    def forward(ctx: Any, verts: Tensor, arguments: tuple[tuple[Tensor, ...], _FaceOptions]) -> tuple[Tensor, ...]:
        (pix_to_face, zbuf, bary, dists, faces, index), ctx.options = arguments
        ctx.save_for_backward(verts, faces, index)
        ctx.set_materialize_grads(False)
        return pix_to_face, zbuf, bary, dists

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, _: None, of_zbuf: Tensor | None, of_bary: Tensor | None, of_dists: Tensor | None) -> Any:
        verts, faces, index = ctx.saved_tensors
        return _gradient_of_positions((verts, faces), index, ctx.options, (of_zbuf, of_bary, of_dists)), None


_tie_to_vertices = apply_of(_RasterizeMeshes)


@run_eagerly
def rasterize_meshes(
    meshes: Any,
    image_size: int | Sequence[int] = 256,
    blur_radius: float = 0.0,
    faces_per_pixel: int = 8,
    bin_size: int | None = None,
    max_faces_per_bin: int | None = None,
    perspective_correct: bool = False,
    clip_barycentric_coords: bool = False,
    cull_backfaces: bool = False,
    z_clip_value: float | None = None,
    cull_to_frustum: bool = False,
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Finds the K nearest faces at each pixel, as PyTorch3D's function of this name does.

    Args:
        meshes: PyTorch3D's Meshes; or `(verts, faces)`, each (count, 3), (N, count, 3) or a list of N; or the faces'
            corners as (F, 3, 3) or (N, F, 3, 3). Positions are in NDC: +x is left, +y is up, and z is the depth.
        image_size: The side, or (H, W).
        blur_radius: A face also covers the pixels whose squared NDC distance to it is less than this.
        faces_per_pixel: K, up to 150.
        bin_size: It has no effect, since nothing is ever dropped.
        max_faces_per_bin: Nor has this.
        perspective_correct: Whether barycentrics are corrected for perspective.
        clip_barycentric_coords: Whether they are clamped at 0 and renormalised.
        cull_backfaces: Whether faces that are turned away are left out.
        z_clip_value: What is nearer than this is cut away.
        cull_to_frustum: It has no effect, since faces outside the image cost next to nothing.

    Returns:
        `pix_to_face` (N, H, W, K) int64, counted through the whole batch; `zbuf` (N, H, W, K); `bary`
        (N, H, W, K, 3); and `dists` (N, H, W, K), the squared distance to the nearest edge, which is negative inside.
        Unused slots hold -1. The last three are float32, and have gradients with respect to the vertices.
    """
    verts, faces, ranges = pack_meshes(meshes)
    shape = _shape_of(image_size, "faces_per_pixel", faces_per_pixel)
    near = 0.0 if z_clip_value is None else _not_negative("z_clip_value", z_clip_value)
    is_homogeneous = bool(perspective_correct) and z_clip_value is not None
    if is_homogeneous:
        # A vertex behind the camera has its right place only before the division by its depth.
        verts = torch.cat([verts[:, :2] * verts[:, 2:], verts[:, 2:]], dim=1)
    switches = bool(perspective_correct), bool(clip_barycentric_coords), bool(cull_backfaces)
    options = (_not_negative("blur_radius", blur_radius), *switches, near, is_homogeneous)
    fragments = _draw_faces(verts, faces, ranges, shape, options)
    if needs_gradient(verts):
        fragments = _tie_to_vertices(verts, (fragments, options))
    return fragments[0], fragments[1], fragments[2], fragments[3]


def _draw_points(
    points: Tensor, ranges: Ranges, shape: _Shape, radius: float | Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    zbuf = points.new_empty((len(ranges), *shape))
    dists = torch.empty_like(zbuf)
    index = torch.empty_like(zbuf, dtype=torch.int32)
    radii = (0.0, radius.data_ptr()) if isinstance(radius, Tensor) else (radius, 0)
    geometry = points.data_ptr(), points.shape[0], 0, 0
    arrays = index.data_ptr(), zbuf.data_ptr(), 0, dists.data_ptr()
    call(points.device, Kernels.rasterize_points, geometry, ranges, shape, *radii, arrays)
    return index, zbuf, dists


class _RasterizePoints(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, points: Tensor, arguments: tuple[Ranges, _Shape, float | Tensor]) -> tuple[Tensor, ...]:
        index, zbuf, dists = _draw_points(points, *arguments)
        ctx.save_for_backward(points, index)
        ctx.set_materialize_grads(False)
        return index, zbuf, dists

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, _: None, of_zbuf: Tensor | None, of_dists: Tensor | None) -> Any:
        points, index = ctx.saved_tensors
        return _gradient_of_positions((points, None), index, None, (of_zbuf, None, of_dists)), None


_draw_points_with_gradient = apply_of(_RasterizePoints)


def _packed_radii(radius: Any, points: Tensor, ranges: Ranges) -> Tensor:
    given = radius if isinstance(radius, Tensor) else torch.tensor(radius, device=points.device)
    radii = torch.atleast_2d(check_tensor("radius", given, points.device).detach())
    counts = [count for _, count in ranges]
    if radii.ndim != 2 or radii.shape[0] != len(counts) or radii.shape[1] != max(counts, default=0):
        wanted = (len(counts), max(counts, default=0))
        raise UsageError(f"radius: expected a number or the shape {wanted}, but got {tuple(given.shape)}")
    is_padded = radii.numel() != points.shape[0]
    return dense(torch.cat([row[:count] for row, count in zip(radii, counts, strict=True)]) if is_padded else radii)


@run_eagerly
def rasterize_points(
    pointclouds: Any,
    image_size: int | Sequence[int] = 256,
    radius: float | Sequence[float] | Tensor = 0.01,
    points_per_pixel: int = 8,
    bin_size: int | None = None,
    max_points_per_bin: int | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    """Finds the K nearest points at each pixel, as PyTorch3D's function of this name does.

    Args:
        pointclouds: PyTorch3D's Pointclouds, (P, 3), (N, P, 3) or a list of N tensors, in NDC.
        image_size: The side, or (H, W).
        radius: In NDC: one number, or (N, P) with one for each point of the largest cloud.
        points_per_pixel: K, up to 150.
        bin_size: It has no effect, since nothing is ever dropped.
        max_points_per_bin: Nor has this.

    Returns:
        `idx` int32, counted through the whole batch, and `zbuf` and the squared distances as float32, which have
        gradients with respect to the points. Each is (N, H, W, K), and unused slots hold -1.
    """
    points, ranges = pack_points(pointclouds)
    shape = _shape_of(image_size, "points_per_pixel", points_per_pixel)
    has_radii = isinstance(radius, list | tuple) or getattr(radius, "ndim", 0) > 0
    radii = _packed_radii(radius, points, ranges) if has_radii else _not_negative("radius", radius)
    if not needs_gradient(points):
        return _draw_points(points, ranges, shape, radii)
    index, zbuf, dists = _draw_points_with_gradient(points, (ranges, shape, radii))
    return index, zbuf, dists
