"""PyTorch3D's marching cubes, rasterizers and compositors, as autograd functions for CPU and CUDA tensors.

They take the arguments and give the results of its functions of these names:

    from isolens.torch import marching_cubes, rasterize_meshes

This is the soft silhouette of a signed distance grid, seen along z in parallel projection. The rasterizer takes x and y
from -1 to 1, and a depth above 0:

    (verts,), (faces,) = marching_cubes(grid[None], isolevel=0.0)
    seen = verts + torch.tensor([0, 0, 3], device=verts.device)
    index, _, _, dists = rasterize_meshes(([seen], [faces]), 64, blur_radius=1e-3, faces_per_pixel=16)
    silhouette = 1 - (1 - torch.sigmoid(-dists / 1e-4) * (index >= 0)).prod(-1)

To save or draw that surface, in the same coordinates, pass the grid itself, here one of n³ values:

    place = {"level": 0, "inside": "below", "spacing": [2 / (n - 1)] * 3, "move": [-1] * 3}
    isolens.mesh(grid, **place).save("shape.ply")
    isolens.render(grid, fit=True, **place).save("shape.png")

Work is queued on the current stream. Forward results are the same bits on both devices.
"""

from isolens.torch._compositors import alpha_composite, norm_weighted_sum, weighted_sum
from isolens.torch._kernels import empty_cache
from isolens.torch._marching_cubes import marching_cubes
from isolens.torch._rasterizers import rasterize_meshes, rasterize_points

__all__ = [
    "alpha_composite",
    "empty_cache",
    "marching_cubes",
    "norm_weighted_sum",
    "rasterize_meshes",
    "rasterize_points",
    "weighted_sum",
]
