"""Fits a signed distance grid to the silhouettes of a box, through marching cubes and the rasterizer.

usage: python fit_silhouettes.py [FILE.png]
"""

import math
import sys

import torch

import isolens
from isolens.torch import marching_cubes, rasterize_meshes

device = "cuda" if torch.cuda.is_available() else "cpu"
SIGMA = 1e-4

axis = torch.linspace(-1, 1, 24, device=device)
points = torch.stack(torch.meshgrid(axis, axis, axis, indexing="ij"), dim=-1)
box = (points.abs() - torch.tensor([0.6, 0.3, 0.45], device=device)).amax(-1)
grid = (points.norm(dim=-1) - 0.5).requires_grad_()

# Each view turns the object about two axes.
turns = torch.tensor([[0, 0, 0], [0, 90, 0], [90, 0, 0], [30, 45, 0], [-30, 120, 0], [50, 200, 0]], device=device)
rotations = torch.linalg.matrix_exp(torch.cross(torch.eye(3, device=device)[None], turns[:, None].deg2rad(), dim=-1))


def silhouettes(distances: torch.Tensor) -> torch.Tensor:
    """Gives (views, H, W), from 0 to 1, in parallel projection."""
    (verts,), (faces,) = marching_cubes(distances[None], isolevel=0.0)
    seen = verts @ rotations + torch.tensor([0, 0, 3], device=device)
    index, _, _, dists = rasterize_meshes((seen, faces), 64, blur_radius=math.log(9999) * SIGMA, faces_per_pixel=16)
    return 1 - (1 - torch.sigmoid(-dists / SIGMA) * (index >= 0)).prod(-1)


target = silhouettes(box)
optimiser = torch.optim.Adam([grid], lr=0.01)
for step in range(121):
    error = (silhouettes(grid) - target).square().mean()
    # Gradients reach only the voxels beside the surface, and this term lets the others follow.
    roughness = sum(grid.diff(2, dim).square().mean() for dim in range(3))
    optimiser.zero_grad()
    torch.autograd.backward(error + roughness)
    optimiser.step()
    if step % 40 == 0:
        print(f"step {step}: error {error.item():.5f}")

if len(sys.argv) > 1:
    isolens.render(grid, level=0, inside="below", size=(640, 480)).save(sys.argv[1])
