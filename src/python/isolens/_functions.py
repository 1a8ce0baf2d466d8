"""Each of these opens a source, applies the keywords, and does one job, as the command of that name does."""

import json
import sys
from dataclasses import replace
from typing import Any, Unpack

from isolens import _native
from isolens._arrays import array_input
from isolens._image import Image
from isolens._mesh import Mesh
from isolens._runtime import warn_of
from isolens._scene import Scene
from isolens._settings import Takes, lists_keywords, sort_keywords
from isolens._values import to_number
from isolens._viewer import Viewer
from isolens._volume import Volume, describe_shapes, is_array, prepare, values_of
from isolens._window import WindowViewer
from isolens.errors import UsageError
from isolens.keywords import MeshKeywords, SceneKeywords, Source

_FOR_MESHES = Takes.ALL & ~Takes.PICTURES
_WIDGET_SIZE = [720.0, 480.0]


@lists_keywords(Takes.ALL)
def render(source: Source | Scene, *, first_picture: bool = False, **keywords: Unpack[SceneKeywords]) -> Image:
    """Draws a picture, with no display.

    Args:
        source: A path, an array of shape (z, y, x) on the host or a GPU, a Volume or a Scene.
        first_picture: Start from what the window first shows: its levels, framing and clean cuts.
        **keywords: Any flag, such as `level=0.5` or `size=(800, 600)`. `isolens.keywords` lists them.

    Returns:
        An Image, of which `numpy.asarray` gives (H, W, 4) uint8.
    """
    if first_picture and isinstance(source, Scene):
        raise TypeError("first_picture: the scene is open already; give it to Scene()")
    scene = Scene._of(source, sort_keywords("render()", keywords, Takes.ALL), as_window=bool(first_picture))
    return scene._render(scene._state)


@lists_keywords(_FOR_MESHES)
def mesh(
    source: Source | Scene, *, smooth_mesh: int = 0, decimate: float = 1, **keywords: Unpack[MeshKeywords]
) -> Mesh:
    """Extracts surfaces, and measures them.

    Args:
        source: A path, an array of shape (z, y, x) on the host or a GPU, a Volume or a Scene.
        smooth_mesh: How many passes smooth the mesh itself. They hardly change its volume.
        decimate: About this share of the triangles is kept.
        **keywords: Any flag of surfaces, such as `level=0.5`, `spacing=(1, 1, 2)` or `cap=True`.

    Returns:
        A Mesh, with `vertices` (V, 3) float64 as (x, y, z), `faces` (F, 3) int64 and `normals` (V, 3) float32.
    """
    scene = Scene._of(source, sort_keywords("mesh()", keywords, _FOR_MESHES), for_mesh=True)
    return scene._mesh(scene._state, smooth_mesh, decimate)


def _intensities(intensity: Source, labels: _native.Volume) -> _native.Input:
    """An array says nothing of where it lies, so it can be paired only voxel by voxel."""
    axes = labels.options().get("axes", "")
    is_array_of_labels = not labels.describe()["is_in_file"]
    shares_axes = axes and is_array_of_labels and getattr(intensity, "ndim", 0) == len(axes)
    opening = prepare("intensity", intensity, {"axes": axes} if shares_axes else {}, False, _native.FirstLook.none)
    values = opening.input.with_options(opening.options)
    are_labels_placed = not is_array_of_labels or "index-to-world" in labels.options()
    if are_labels_placed and not is_array(intensity):
        return values
    opened = values.open({"values": "intensities"})
    mismatch = describe_shapes("intensity", opened, labels)
    if mismatch and not (opened.describe()["has_geometry"] and labels.describe()["has_geometry"]):
        raise UsageError(mismatch)
    if not mismatch and not are_labels_placed and opened.describe()["has_geometry"]:
        return array_input("intensity", values_of(opened), _native.FirstLook.none, copy=False)
    return _native.Input.of_volume(opened) if isinstance(intensity, Volume) else values


@lists_keywords(_FOR_MESHES)
def labels(
    source: Source | Scene,
    intensity: Source | None = None,
    *,
    intensity_frame: int | None = None,
    **keywords: Unpack[MeshKeywords],
) -> list[dict[str, Any]]:
    """Measures each label of a segmentation or, given the keyword `level`, each piece of that surface.

    Args:
        source: A path, an array of whole numbers of shape (z, y, x), a Volume or a Scene. 0 is the background.
        intensity: A volume whose values are measured within each label. If either is an array, the two are
            paired voxel by voxel.
        intensity_frame: Its time point or channel.
        **keywords: Any flag of surfaces, such as `spacing=(1, 1, 2)` or `label_names="atlas.txt"`.

    Returns:
        The rows of `isolens labels --json`, each with `label`, `name`, `colour`, `voxels`, `volume`, `centroid` and
        `bounds`, and with an intensity also `mean`, `std`, `min` and `max`. `pandas.DataFrame` takes them.
    """
    if intensity is None and intensity_frame is not None:
        raise UsageError("intensity_frame needs intensity")
    given = sort_keywords("labels()", keywords, _FOR_MESHES)
    are_pieces = "level" in given.settings
    as_labels = given if isinstance(source, Scene) else replace(given, reading={"values": "labels", **given.reading})
    # No header speaks for an array, but whoever calls this says what it holds.
    scene = Scene._of(source, as_labels if is_array(source) and not are_pieces else given, for_mesh=True)
    if not are_pieces and scene._state.needs_reading_as_labels():
        scene = Scene._of(source, as_labels, for_mesh=True)
    frame = None if intensity_frame is None else to_number("intensity_frame", intensity_frame)
    volume = None if intensity is None else _intensities(intensity, scene._state.volumes()[0])
    text, notes = scene._engine.regions(scene._state, are_pieces, scene._is_stored, volume, frame)
    warn_of(notes)
    rows: list[dict[str, Any]] = json.loads(text)
    return rows


def _is_in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return bool(ipython and hasattr(ipython.get_ipython(), "kernel"))


@lists_keywords(Takes.ALL)
def view(
    source: Source | Scene,
    *,
    block: bool = True,
    widget: bool | None = None,
    copy: bool | None = None,
    **keywords: Unpack[SceneKeywords],
) -> Viewer:
    """Shows a volume in the window, or in a notebook as a widget.

    A process has one window at a time, so a new one closes the last.

    Args:
        source: A path, an array of shape (z, y, x) on the host or a GPU, a Volume or a Scene.
        block: Whether to return only when the window has closed. A widget never blocks.
        widget: Whether to use a widget. By default, a notebook gets one.
        copy: Whether the viewer keeps its own copy of each array, on the same device. By default it does unless
            it blocks. Without a copy, nothing may write to an array while it is shown.
        **keywords: Any flag, such as `level=0.5`. `isolens.keywords` lists them.

    Returns:
        The Viewer, whose `update(array)` shows new data.
    """
    given = sort_keywords("view()", keywords, Takes.ALL)
    is_widget = _is_in_notebook() if widget is None else bool(widget)
    copies = is_widget or not block if copy is None else bool(copy)
    has_size = "size" in given.settings or isinstance(source, Scene)
    if not block and not isinstance(source, Scene) and is_array(source) and not given.fits:
        # What a simulation starts from may be tiny, so the camera frames its whole grid.
        given.settings.setdefault("zoom", [1.0])
    scene = Scene._of(source, given, copy=copies, as_window=True)
    if is_widget:
        try:
            from isolens._widget import WidgetViewer
        except ImportError as error:
            raise ImportError(f"the widget needs anywidget: pip install anywidget ({error})") from error
        if not has_size and not scene._is_stored:
            scene._state, _ = scene._state.edited({"size": [_WIDGET_SIZE]})
        return WidgetViewer(scene, copies)
    viewer = WindowViewer(scene, copies, follows_window="size" not in given.settings)
    if block:
        with viewer:
            viewer.wait()
    return viewer
