"""PyTorch3D's marching cubes, rasterizers and compositors, as autograd functions for CPU and CUDA tensors.

They take the arguments and give the results of its functions of these names:

    from isolens.torch import marching_cubes, rasterize_meshes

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
