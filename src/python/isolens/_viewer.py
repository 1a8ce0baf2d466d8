"""What the window and the notebook's widget have in common."""

import operator
from abc import ABC, abstractmethod
from typing import Self, Unpack

from isolens import _native
from isolens._scene import Scene
from isolens._settings import SortedKeywords, Takes, lists_keywords, sort_keywords
from isolens._volume import Volume, is_array, prepare
from isolens.errors import UsageError
from isolens.keywords import SettingKeywords, Source


def _placement_of_file(earlier: _native.Volume, array: _native.Input) -> dict[str, str]:
    """An array that takes a file's place lies on that file's grid."""
    facts = earlier.describe()
    if facts["is_uneven"] or facts["shape"][1:] != array.open({}).describe()["shape"][1:]:
        raise UsageError(
            f"source: the array does not fit the grid of {facts['name']}; give isolens.open(array, spacing=...)"
        )
    return earlier.placement()


class Viewer(ABC):
    """A live picture, which `isolens.view` gives. Any thread may call it, and `with` closes it."""

    def __init__(self, scene: Scene, copies: bool) -> None:
        self._first = scene
        self._copies = copies

    def update(self, source: Source, *, volume: int = 0) -> None:
        """Shows new data, and keeps the camera and the other settings.

        It does not wait for the picture, and data that is overtaken is skipped. Once the viewer has closed, it does
        nothing.

        Args:
            source: What `isolens.open` takes, or a Volume. It is read as the one before it was, so it has the
                same spacing and axes. Unless the viewer has `copy=False`, you may write to an array again at once.
            volume: Which of the scene's volumes it replaces, counted from 0.
        """
        if not self.is_open:
            return
        volumes = self._latest().volumes()
        index = operator.index(volume)
        if not 0 <= index < len(volumes):
            raise UsageError(f"volume: the scene has {len(volumes)}, counted from 0, so there is no volume {index}")
        opening = prepare("source", source, {}, self._copies, _native.FirstLook.none)
        options = opening.options
        if is_array(source) and not isinstance(source, Volume):
            options = volumes[index].options()
            if volumes[index].describe()["is_in_file"]:
                options = _placement_of_file(volumes[index], opening.input)
        elif not isinstance(source, Volume) and volumes[index].describe()["is_in_file"]:
            options = {flag: text for flag, text in volumes[index].options().items() if flag != "sequence"} | options
        self._replace(index, opening.input.open(options))

    @lists_keywords(Takes.SETTINGS)
    def set(self, **settings: Unpack[SettingKeywords]) -> None:
        """Changes settings, as `Scene.set` does."""
        self._edit(sort_keywords("set()", settings, Takes.SETTINGS))

    @property
    def scene(self) -> Scene:
        """A copy of the scene as it is now, with whatever was changed by hand. Changing it leaves the viewer alone."""
        scene = self._first._with_state(self._settled())
        scene._borrowed = {}
        return scene

    @property
    @abstractmethod
    def is_open(self) -> bool:
        """It is false once the user or `close` has closed the viewer."""

    @abstractmethod
    def wait(self) -> None:
        """Returns when the window has closed, or when a widget has drawn all changes so far."""

    @abstractmethod
    def close(self) -> None:
        """Closes the viewer, if it is still open."""

    @abstractmethod
    def _latest(self) -> _native.Scene:
        """This never waits, so it may lack the last changes."""

    @abstractmethod
    def _settled(self) -> _native.Scene: ...

    @abstractmethod
    def _replace(self, index: int, volume: _native.Volume) -> None: ...

    @abstractmethod
    def _edit(self, given: SortedKeywords) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
