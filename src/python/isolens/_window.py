"""The viewer that is the program's own window."""

import atexit
import os
import threading

from isolens import _native
from isolens._runtime import warn_of
from isolens._scene import Scene
from isolens._settings import SortedKeywords
from isolens._viewer import Viewer

# A process has one window at a time. It is kept here, so that it stays open when its viewer is dropped.
_windows: dict[int, _native.Window] = {}
_opening = threading.Lock()


# A forked process has no thread for its parent's window, and would wait for ever to close it.
os.register_at_fork(after_in_child=lambda: _native.keep_for_ever(list(_windows.values())))


@atexit.register
def _close_window() -> None:
    if window := _windows.pop(os.getpid(), None):
        window.close()


class WindowViewer(Viewer):
    """A new one takes the place of the one that is open."""

    def __init__(self, scene: Scene, copies: bool, follows_window: bool) -> None:
        super().__init__(scene._with_state(scene._state.without_voxels()), copies)
        self._process = os.getpid()
        with _opening:
            _close_window()
            self._window = _windows[os.getpid()] = _native.Window(scene._state, scene._backend, follows_window)

    @property
    def is_open(self) -> bool:
        return self._process == os.getpid() and self._window.is_open()

    def wait(self) -> None:
        self._window.wait()
        self.close()

    def close(self) -> None:
        if self._process != os.getpid():
            return
        self._window.close()
        with _opening:
            if _windows.get(os.getpid()) is self._window:
                del _windows[os.getpid()]

    def _latest(self) -> _native.Scene:
        return self._window.published_scene()

    def _settled(self) -> _native.Scene:
        return self._window.scene()

    def _replace(self, index: int, volume: _native.Volume) -> None:
        self._window.update(index, volume)

    def _edit(self, given: SortedKeywords) -> None:
        notes = self._window.edit(given.settings)
        if given.fits:
            self._window.look_as(self._first._engine.fitted(self._settled(), given.settings))
        warn_of(notes)
