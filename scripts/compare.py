#!/usr/bin/env python3
"""Times isolens's CPU back end beside VTK and scikit-image, on the same volumes and threads.

Needs numpy, vtk and scikit-image, and nibabel for --brain. VTK's frame needs Mesa's llvmpipe, through EGL or a
display. docs/reference/performance.md defines the workloads.
"""

from __future__ import annotations

import argparse
import importlib
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

WIDTH, HEIGHT = 1920, 1080
SAMPLES = ("sphere:512", "gyroid:512", "gyroid:256:32")


@dataclass(frozen=True)
class Workload:
    name: str
    source: str
    level: float
    #: A numpy array, indexed (z, y, x).
    voxels: Any

    def new_level(self, repeat: int) -> float:
        """So close that the work stays the same, and yet no cache answers."""
        return self.level + 1e-6 * repeat


def load(package: str) -> Any:
    """Peers are imported when they are needed, once the threads are set, and not by the linters."""
    try:
        return importlib.import_module(package)
    except ImportError as error:
        sys.exit(f"compare.py: {error}; pip install numpy vtk scikit-image nibabel")


def load_vtk() -> Any:
    """Only the modules that are used, since all of VTK takes seconds to load."""
    names: dict[str, Any] = {}
    for module in ("CommonCore", "CommonDataModel", "FiltersCore", "RenderingCore", "RenderingOpenGL2"):
        names.update(vars(load(f"vtkmodules.vtk{module}")))
    return SimpleNamespace(**names)


def sample(name: str) -> Workload:
    numpy = load("numpy")
    kind, *numbers = name.split(":")
    if kind not in ("sphere", "gyroid") or not numbers or not all(map(str.isdigit, numbers)):
        sys.exit(f"compare.py: expected sphere:N, gyroid:N or gyroid:N:P, but got '{name}'")
    size = int(numbers[0])
    z, y, x = numpy.ogrid[:size, :size, :size]
    if kind == "sphere":
        centre = (size - 1) / 2
        values = 0.4 * size - numpy.sqrt((x - centre) ** 2 + (y - centre) ** 2 + (z - centre) ** 2)
        return Workload(name, name, 0, values.astype(numpy.float32))
    periods = int(numbers[1]) if len(numbers) > 1 else 4
    x, y, z = (2 * numpy.pi * periods * index / size for index in (x, y, z))
    values = numpy.sin(x) * numpy.cos(y) + numpy.sin(y) * numpy.cos(z) + numpy.sin(z) * numpy.cos(x)
    return Workload(name, name, 0.1, values.astype(numpy.float32))


def brain(path: str) -> Workload:
    stored = load("nibabel").load(path).dataobj.get_unscaled()
    return Workload("brain", path, 80.5, load("numpy").array(stored.T, order="C"))


def median_milliseconds(run: Callable[[int], object], repeats: int) -> float:
    """The first run is not counted."""
    times = []
    for repeat in range(repeats + 1):
        start = time.perf_counter()
        run(repeat)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])


def time_isolens(program: str, workload: Workload, threads: int, repeats: int) -> dict[str, Any]:
    command = [program, "bench", workload.source, "--json", "--backend=cpu", f"--size={WIDTH}x{HEIGHT}"]
    command += [f"--level={workload.level}", f"--threads={threads}", f"--repeats={repeats}"]
    command += ["--stage=extract", "--stage=frame"]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    return {result["stage"]: result for result in json.loads(output)["results"]}


def flying_edges(workload: Workload) -> Any:
    vtk = load_vtk()
    image = vtk.vtkImageData()
    image.SetDimensions(*reversed(workload.voxels.shape))
    image.GetPointData().SetScalars(load("vtkmodules.util.numpy_support").numpy_to_vtk(workload.voxels.ravel()))
    contour = vtk.vtkFlyingEdges3D()
    contour.SetInputData(image)
    contour.ComputeNormalsOn()
    contour.ComputeScalarsOff()
    return contour


def time_flying_edges(workload: Workload, repeats: int) -> tuple[float, int]:
    """Also gives the number of vertices."""
    contour = flying_edges(workload)

    def extract(repeat: int) -> None:
        contour.SetValue(0, workload.new_level(repeat))
        contour.Update()

    return median_milliseconds(extract, repeats), contour.GetOutput().GetNumberOfPoints()


def time_vtk_frame(workload: Workload, repeats: int) -> float:
    """A new level to a lit picture of the whole volume."""
    vtk = load_vtk()
    contour = flying_edges(workload)
    mapper = vtk.vtkPolyDataMapper()
    mapper.SetInputConnection(contour.GetOutputPort())
    mapper.ScalarVisibilityOff()
    actor = vtk.vtkActor()
    actor.SetMapper(mapper)
    renderer = vtk.vtkRenderer()
    renderer.AddActor(actor)
    window = vtk.vtkRenderWindow()
    window.SetOffScreenRendering(True)
    window.SetMultiSamples(0)
    window.SetSize(WIDTH, HEIGHT)
    window.AddRenderer(renderer)
    camera = renderer.GetActiveCamera()
    camera.SetPosition(0.47, -0.814, 0.342)
    camera.SetViewUp(0, 0, 1)
    renderer.ResetCamera(contour.GetInput().GetBounds())

    def draw(repeat: int) -> None:
        contour.SetValue(0, workload.new_level(repeat))
        window.Render()
        window.WaitForCompletion()

    milliseconds = median_milliseconds(draw, repeats)
    if "llvmpipe" not in window.ReportCapabilities():
        sys.exit("compare.py: VTK did not draw with llvmpipe, so its frame is not a CPU's")
    window.Finalize()
    return milliseconds


def time_scikit_image(workload: Workload) -> float:
    """It has one thread and takes seconds, so it runs once."""
    marching_cubes = load("skimage.measure").marching_cubes
    start = time.perf_counter()
    marching_cubes(workload.voxels, workload.level)
    return 1000 * (time.perf_counter() - start)


def compare(program: str, workload: Workload, threads: int, repeats: int) -> list[str]:
    ours = time_isolens(program, workload, threads, repeats)
    extract, frame = ours["extract"]["milliseconds"], ours["frame"]["milliseconds"]
    edges, vertices = time_flying_edges(workload, repeats)
    if abs(vertices - ours["extract"]["vertices"]) > vertices / 1000:
        sys.exit(f"compare.py: {workload.name}: VTK made {vertices} vertices, and we {ours['extract']['vertices']}")
    vtk_frame = time_vtk_frame(workload, repeats)
    return [
        workload.name,
        f"{extract:.0f}",
        f"{edges:.0f} ({edges / extract:.1f}x)",
        f"{time_scikit_image(workload):.0f}",
        f"{frame:.0f}",
        f"{vtk_frame:.0f} ({vtk_frame / frame:.1f}x)",
    ]


def print_row(cells: list[str]) -> None:
    print("".join(f"{cell:>16}" for cell in cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", nargs="*", default=SAMPLES, help="sphere:N, gyroid:N or gyroid:N:P")
    parser.add_argument("--isolens", default="build/daily/bin/isolens", help="the program")
    parser.add_argument("--brain", metavar="FILE", help="ch2better.nii.gz, from Debian's mricron-data")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()

    if sys.platform == "linux":
        # llvmpipe's threads come on top of the one that feeds them.
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: arguments.threads])
    os.environ.update(LP_NUM_THREADS=str(arguments.threads), LIBGL_ALWAYS_SOFTWARE="1")
    vtk = load_vtk()
    vtk.vtkSMPTools.SetBackend("STDThread")
    vtk.vtkSMPTools.Initialize(arguments.threads)
    print(
        f"Milliseconds on {arguments.threads} threads; VTK {vtk.vtkVersion.GetVTKVersion()}, scikit-image {load('skimage').__version__}"
    )
    print_row(["input", "extract", "Flying Edges", "scikit-image", "frame", "VTK frame"])
    if arguments.brain:
        print_row(compare(arguments.isolens, brain(arguments.brain), arguments.threads, arguments.repeats))
    for name in arguments.samples:
        print_row(compare(arguments.isolens, sample(name), arguments.threads, arguments.repeats))


if __name__ == "__main__":
    main()
