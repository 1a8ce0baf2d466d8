"""Watches a Gray-Scott reaction grow in NumPy. You can turn and zoom the picture while it runs.

usage: python watch_simulation.py [STEPS]
"""

import sys

import numpy as np
from numpy.typing import NDArray

import isolens

SIDE = 48
FEED, KILL = 0.04, 0.06


def laplacian(field: NDArray[np.float32]) -> NDArray[np.float32]:
    """The grid is periodic."""
    total = -6 * field
    for axis in range(3):
        total += np.roll(field, 1, axis) + np.roll(field, -1, axis)
    return total


u = np.ones((SIDE, SIDE, SIDE), np.float32)
v = np.zeros_like(u)
for z, y, x in np.random.default_rng(0).integers(12, SIDE - 18, (6, 3)):
    v[z : z + 6, y : y + 6, x : x + 6] = 0.5

with isolens.view(v, level=0.2, colour="gold", zoom=1, pan=(0, 0, 0), block=False) as viewer:
    for _ in range(int(sys.argv[1]) if len(sys.argv) > 1 else 20_000):
        reaction = u * v * v
        u += 0.12 * laplacian(u) - reaction + FEED * (1 - u)
        v += 0.06 * laplacian(v) + reaction - (FEED + KILL) * v
        viewer.update(v)
        if not viewer.is_open:
            break
    print(f"The last surface has an area of {viewer.scene.mesh().area:.0f}.")
