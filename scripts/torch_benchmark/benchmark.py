"""Times what a call from torch costs beyond the same call from C++, and a whole step of training.

docs/reference/performance.md gives the method. Each time is a median, from the call until the device is idle.
"""

import argparse
import functools
import math
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable

import torch

import isolens
from isolens.torch import alpha_composite, marching_cubes, rasterize_meshes, rasterize_points

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# These are PyTorch3D's defaults.
SIDE, LAYERS, RADIUS = 256, 8, 0.01


def microseconds(work: Callable[[], object], repeats: int) -> float:
    """The result is dropped after the clock has stopped."""
    # This asks the stream itself, as C++ does. torch.cuda.synchronize takes several microseconds longer.
    wait = torch.cuda.current_stream().synchronize if DEVICE == "cuda" else lambda: None
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        wait()
        times.append(time.perf_counter() - start)
        del result
    return 1e6 * statistics.median(times)


def time_in_cpp(program: str, volume: torch.Tensor, repeats: int) -> dict[str, float]:
    """Runs calls.cpp."""
    with tempfile.NamedTemporaryFile() as file:
        volume.cpu().numpy().tofile(file.name)
        words = [program, DEVICE, file.name, *volume.shape[::-1], 0, SIDE, LAYERS, RADIUS, repeats]
        output = subprocess.run(list(map(str, words)), check=True, capture_output=True, text=True).stdout
    return {name: float(value) for name, value in map(str.split, output.splitlines())}


def compare_calls(program: str, repeats: int) -> None:
    """The input is small, so that the kernels hide nothing."""
    volume = torch.tensor(isolens.open("sphere:64").array, device=DEVICE)
    (verts,), (faces,) = marching_cubes(volume[None], 0.0)
    verts[:, 2] += 2
    index, _, dists = rasterize_points(verts, SIDE, RADIUS, LAYERS)
    layers = index.long().permute(0, 3, 1, 2), dists.permute(0, 3, 1, 2)
    calls: dict[str, tuple[torch.Tensor, Callable[[torch.Tensor], object]]] = {
        "marching_cubes": (volume[None], lambda batch: marching_cubes(batch, 0.0)),
        "rasterize_meshes": (verts, lambda positions: rasterize_meshes((positions, faces), SIDE, 0.0, LAYERS)),
        "rasterize_points": (verts, lambda positions: rasterize_points(positions, SIDE, RADIUS, LAYERS)),
        "alpha_composite": (verts.t(), lambda features: alpha_composite(*layers, features)),
    }
    # The host has slow spells that outlast one measurement, so each is taken in several rounds.
    rounds = range(5)
    runs_in_cpp = [time_in_cpp(program, volume, repeats) for _ in rounds]
    print(f"{'microseconds':18}{'C++':>8}{'torch':>8}{'extra':>8}{'with autograd':>15}{'extra':>8}")
    for name, (tensor, call) in calls.items():
        ways = [functools.partial(call, tensor.detach().requires_grad_(tracks)) for tracks in (False, True)]
        runs = [[microseconds(way, repeats) for way in ways] for _ in rounds]
        plain, tracked = map(statistics.median, zip(*runs, strict=True))
        own = statistics.median(run[name] for run in runs_in_cpp)
        print(f"{name:18}{own:8.1f}{plain:8.1f}{plain - own:8.1f}{tracked:15.1f}{tracked - own:8.1f}")


def time_step(source: str, level: float, repeats: int) -> None:
    """A step goes from the voxels to a soft silhouette's loss at 1920x1080, and back to their gradient."""
    batch = torch.tensor(isolens.open(source).array, device=DEVICE).float()[None].requires_grad_()
    offset = torch.tensor([0, 0, 2], device=DEVICE)
    blur = (2 / 1080) ** 2

    def forward() -> torch.Tensor:
        (verts,), (faces,) = marching_cubes(batch, level)
        index, _, _, dists = rasterize_meshes((verts + offset, faces), (1080, 1920), blur, LAYERS)
        # A sum of logarithms gives the same as prod, whose backward pass would take most of the step.
        passed = torch.nn.functional.logsigmoid(dists * (math.log(9999) / blur)).where(index >= 0, 0)
        return (1 - passed.sum(-1).exp()).mean()

    def kernels_alone() -> object:
        (verts,), (faces,) = marching_cubes(batch, level)
        dists = rasterize_meshes((verts + offset, faces), (1080, 1920), blur, LAYERS)[3]
        return torch.autograd.grad(dists, batch, dists.detach())

    print(f"{source}: {len(marching_cubes(batch, level)[1][0]):,} triangles, in milliseconds")
    for name, work in [
        ("forward", forward),
        ("forward and backward", lambda: torch.autograd.grad(forward(), batch)),
        ("the same with no loss", kernels_alone),
    ]:
        print(f"{name:24}{microseconds(work, repeats) / 1000:8.2f}")


def main() -> None:
    """Reads the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="isolens-time-calls, which the CMake target of that name builds")
    parser.add_argument("input", help="the volume of the whole step")
    parser.add_argument("--level", type=float, required=True)
    parser.add_argument("--repeats", type=int, default=2001, help="for each call; a step gets a fortieth of them")
    arguments = parser.parse_args()
    print(torch.cuda.get_device_name() if DEVICE == "cuda" else "CPU", "with torch", torch.__version__)
    compare_calls(arguments.program, arguments.repeats)
    time_step(arguments.input, arguments.level, arguments.repeats // 40 + 1)


if __name__ == "__main__":
    main()
