"""Everything that decides a picture."""

import copy as copying
import json
import os
from collections.abc import Mapping
from typing import Any, Self, Unpack

from isolens import _native
from isolens._image import Image
from isolens._mesh import Mesh
from isolens._runtime import AnyPath, checked_path, warn_of
from isolens._scene_files import save_scene
from isolens._settings import SortedKeywords, Takes, find_field, lists_keywords, sort_keywords
from isolens._values import to_number, to_plain, with_whole_numbers
from isolens._volume import BorrowedArray, Opening, Volume, describe_shapes, is_array, prepare
from isolens.errors import UsageError
from isolens.keywords import SceneKeywords, SettingKeywords, Source

_Look = _native.FirstLook


def _first_look(keywords: SortedKeywords, as_window: bool) -> _native.FirstLook:
    """With the levels given and no slices or labels to show, little is left to guess from the values."""
    needs_values = any(name.startswith(("slice", "label", "layout", "cap-voxels")) for name in keywords.settings)
    return _Look.sparse if "level" in keywords.settings and not needs_values and not as_window else _Look.whole


class Scene:
    """Volumes with all their settings. It keeps what it drew last, so a small change costs little.

        scene = isolens.Scene("ct.nrrd", level=[-380.5, 300.5], opacity=[0.3, 1])
        scene.set(azimuth=90)
        scene.render().save("side.png")
        scene.save("side.json")

    Args:
        source: What `isolens.open` takes, a Volume, a scene file, or a PNG that holds a scene.
        copy: Whether to keep copies of arrays. Without them, each picture reads the arrays anew.
        first_picture: Start from what the window first shows: its levels, framing and clean cuts.
        **keywords: Any flag, with _ for -. `isolens.keywords` lists them.
    """

    _state: _native.Scene
    _borrowed: dict[int, BorrowedArray]
    _backend: dict[str, str]
    _engine: _native.Engine
    _is_stored: bool

    @lists_keywords(Takes.ALL)
    def __init__(
        self, source: Source, *, copy: bool = False, first_picture: bool = False, **keywords: Unpack[SceneKeywords]
    ) -> None:
        self._open(source, sort_keywords("Scene()", keywords, Takes.ALL), bool(copy), bool(first_picture))

    def _open(self, source: Any, given: SortedKeywords, copy: bool, as_window: bool, for_mesh: bool = False) -> None:
        first = prepare("source", source, given.reading, copy, _first_look(given, as_window))
        added = []
        axes = (source._native.options() if isinstance(source, Volume) else given.reading).get("axes", "")
        for keyword, volume in given.more_volumes:
            shares_axes = axes and is_array(source) and getattr(volume, "ndim", 0) == len(axes)
            if keyword == "colour_array":
                # The native side reads the first source again, so an array must be borrowed again too.
                added.append(Opening(_native.Input.of_name(os.fsencode(str(volume))), {}, first.borrowed))
            else:
                added.append(prepare(keyword, volume, {"axes": axes} if shares_axes else {}, copy))
        gpus = [opening.gpu for opening in (first, *added) if opening.gpu is not None]
        follows_array = gpus and given.backend.get("backend") != "cpu"
        self._use_backend({"device": str(gpus[0]), **given.backend} if follows_array else given.backend)
        roles = [_native.Role[keyword] for keyword, _ in given.more_volumes]
        additions = [(opening.input, opening.options, role) for opening, role in zip(added, roles, strict=True)]
        self._state, self._is_stored, notes = _native.Scene.open(
            first.input, first.options, additions, given.settings, for_mesh, as_window, given.allows_network
        )
        volumes = self._state.volumes()
        openings = {0: first, **dict(enumerate(added, len(volumes) - len(added)))}
        self._borrowed = {
            index: BorrowedArray(opening.borrowed.argument, opening.borrowed.array, volumes[index].options())
            for index, opening in openings.items()
            if opening.borrowed
        }
        for (keyword, one), volume in zip(given.more_volumes, volumes[len(volumes) - len(added) :], strict=True):
            if is_array(one) and not volume.describe()["has_geometry"]:
                warn_of(filter(None, [describe_shapes(keyword, volume, volumes[0])]))
        warn_of(notes)
        if given.fits:
            self._state = self._engine.fitted(self._state, given.settings)

    @classmethod
    def _of(
        cls, source: Any, given: SortedKeywords, *, copy: bool = False, as_window: bool = False, for_mesh: bool = False
    ) -> "Scene":
        """Gives a new scene whose arrays have just been read. A scene that is the source stays as it is."""
        if not isinstance(source, Scene):
            scene = cls.__new__(cls)
            scene._open(source, given, copy, as_window, for_mesh)
            return scene
        for name in (*given.reading, *(keyword for keyword, _ in given.more_volumes)):
            raise TypeError(f"{name.replace('-', '_')}: the scene is open already; give it to Scene()")
        other = source._with_state(source._current(copy))
        if copy:
            other._borrowed = {}
        if given.backend:
            kept = {} if "backend" in given.backend else other._backend
            other._use_backend(kept | given.backend)
        other._edit(other._state, given)
        return other

    def _use_backend(self, flags: dict[str, str]) -> None:
        self._engine = _native.Engine(flags)
        self._backend = flags

    def _with_state(self, state: _native.Scene) -> Self:
        other = copying.copy(self)
        other._state = state
        return other

    def _current(self, copy: bool = False) -> _native.Scene:
        """Gives the scene with the values that its arrays have now."""
        state = self._state
        for index, borrowed in self._borrowed.items():
            state = state.with_volume(index, borrowed.open(copy=copy))
        return state

    def _edit(self, state: _native.Scene, given: SortedKeywords) -> None:
        state, notes = state.edited(given.settings)
        self._state = self._engine.fitted(state, given.settings) if given.fits else state
        warn_of(notes)

    @lists_keywords(Takes.SETTINGS)
    def set(self, **settings: Unpack[SettingKeywords]) -> None:
        """Changes all of these settings or, if one is refused, none. A list gives each surface its own value."""
        self._edit(self._current(), sort_keywords("set()", settings, Takes.SETTINGS))

    def __getitem__(self, setting: str) -> Any:
        """Gives a setting's value, as in `scene["zoom"]`. One of surfaces gives a list, with a value for each."""
        try:
            _, field = find_field("a scene", str(setting), Takes.SETTINGS)
        except TypeError:
            raise KeyError(setting) from None
        values = [with_whole_numbers(value) for value in self._state.values(field.name)]
        return values if field.is_per_item else values[0]

    @property
    def document(self) -> dict[str, Any]:
        """What a scene file holds, as a new dictionary. Assign to it to set what has no keyword, such as more views.

        Its volumes cannot be changed in that way.
        """
        document: dict[str, Any] = json.loads(self._state.text())
        return document

    @document.setter
    def document(self, document: Mapping[str, Any]) -> None:
        volumes = self.document["volumes"]
        if document.get("volumes", volumes) != volumes:
            raise UsageError("document: its volumes cannot be changed; open a new Scene")
        text = json.dumps({**document, "volumes": volumes}, default=lambda value: to_plain("document", value))
        self._state = self._current().with_text(text)

    @property
    def backend(self) -> str:
        """Where its kernels run: "cuda" or "cpu"."""
        return self._engine.backend_name()

    def render(self) -> Image:
        """Draws the picture, with no display."""
        return self._render(self._current())

    def _render(self, state: _native.Scene) -> Image:
        pixels, notes = self._engine.render(state)
        warn_of(notes)
        return Image(pixels, state.without_voxels())

    def mesh(self, *, smooth_mesh: int = 0, decimate: float = 1) -> Mesh:
        """Extracts and measures the visible surfaces, as `isolens.mesh` does."""
        return self._mesh(self._current(), smooth_mesh, decimate)

    def _mesh(self, state: _native.Scene, passes: object, share: object) -> Mesh:
        meshes, notes = self._engine.meshes(state, to_number("smooth_mesh", passes), to_number("decimate", share))
        warn_of(notes)
        return Mesh(meshes)

    def save(self, path: AnyPath) -> None:
        """Writes a scene file. Each array goes beside it, so view.json gets view.volume0.npy and so on."""
        save_scene(self._current(), checked_path("path", path, ".json"))

    def save_movie(
        self,
        path: AnyPath,
        *,
        turntable: int | None = None,
        sweep: tuple[float, float, int] | None = None,
        time_series: bool = False,
        fps: float = 30,
    ) -> None:
        """Writes the movie of the keyframes, or an animation of one of three other kinds.

        Args:
            path: A video, which ends in .mp4 or .webm and needs ffmpeg. A name in .png gives numbered pictures.
            turntable: This many pictures around the z axis.
            sweep: The first surface's first and last level, and the number of pictures.
            time_series: A picture of each frame.
            fps: The pictures a second of a video, or of keyframes.
        """
        if (turntable is not None) + (sweep is not None) + bool(time_series) > 1:
            raise UsageError("give only one of turntable, sweep and time_series")
        motion = _native.Motion.time_series if time_series else _native.Motion.keyframes
        numbers = [0.0, 0.0, 2.0]
        if turntable is not None:
            motion, numbers[2] = _native.Motion.turntable, to_number("turntable", turntable)
        if sweep is not None:
            parts = to_plain("sweep", sweep)
            if not isinstance(parts, list) or len(parts) != 3:
                raise UsageError(f"sweep: expected two levels and a number of pictures, but got {sweep!r}")
            motion, numbers = _native.Motion.sweep, [to_number("sweep", part) for part in parts]
        file = checked_path("path", path, ".mp4", ".webm", ".png")
        first, last, pictures = numbers
        warn_of(self._engine.save_movie(self._current(), file, motion, pictures, (first, last), to_number("fps", fps)))

    def __repr__(self) -> str:
        names = ", ".join(repr(volume.describe()["name"]) for volume in self._state.volumes())
        return f"<isolens.Scene of {names}>"
