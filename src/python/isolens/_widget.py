"""The viewer in a notebook. Gestures come in, and pictures go out, through the notebook's own channel."""

import threading
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets
from IPython.core.getipython import get_ipython
from IPython.display import display

from isolens import _native
from isolens._runtime import warn_of
from isolens._scene import Scene
from isolens._settings import SortedKeywords
from isolens._viewer import Viewer
from isolens.errors import Error

# A loop that updates faster than this would only flood the channel.
_LEAST_SECONDS_BETWEEN_PICTURES = 1 / 30


class PictureWidget(anywidget.AnyWidget):
    """What the browser shows. `_widget.js` draws it, and sends gestures as messages."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _css = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    picture = traitlets.Bytes().tag(sync=True)
    # It holds the sliders' values and a note, and has a new serial number with each picture.
    state = traitlets.Dict().tag(sync=True)


def _cell_number() -> int | None:
    shell = get_ipython()
    return shell.execution_count if shell else None


class WidgetViewer(Viewer):
    """A thread draws the latest scene while there is a new one, so no caller waits for a picture.

    Attributes:
        widget: The ipywidgets widget, for a layout of your own.
    """

    def __init__(self, scene: Scene, copies: bool) -> None:
        super().__init__(scene._with_state(scene._state.without_voxels()), copies)
        self._state = scene._state
        self._shape: list[float] = scene["size"]
        self._changed = threading.Condition()
        self._is_drawing = False
        self._is_open = True
        self._serial = 0
        self.widget = PictureWidget()
        self._output = uuid.uuid4().hex
        self._draw(self._state)
        self.widget.on_msg(lambda _widget, gesture, _buffers: self._change(lambda state: self._follow(state, gesture)))
        self._shown_in = _cell_number()
        if self._shown_in is not None:
            self._show()

    def _show(self, again: bool = False) -> None:
        data, metadata = self.widget._repr_mimebundle_() or ({}, {})
        # A saved notebook has no kernel, and shows this picture in the widget's place.
        bundle = {**data, "image/png": self.widget.picture}
        display(bundle, metadata=metadata, raw=True, display_id=self._output, update=again)  # type: ignore[no-untyped-call]

    def _ipython_display_(self) -> None:
        # The cell that made it has shown it already.
        if _cell_number() != self._shown_in:
            self._show()

    def _follow(self, state: _native.Scene, gesture: dict[str, Any]) -> _native.Scene:
        state = state.moved(gesture.get("orbit", (0, 0)), gesture.get("pan", (0, 0)), gesture.get("zoom", 1))
        if "level" in gesture:
            state = state.at_level(gesture["level"])
        if "width" in gesture:
            height = gesture["width"] * self._shape[1] / self._shape[0]
            size = [float(gesture["width"]), float(min(max(round(height), 1), _native.max_image_side))]
            state, _ = state.edited({"size": [size]})
        return state

    def _change(self, change: Callable[[_native.Scene], _native.Scene]) -> None:
        with self._changed:
            self._state = change(self._state)
            if self._is_open and not self._is_drawing:
                self._is_drawing = True
                threading.Thread(target=self._draw_changes, name="isolens widget").start()

    def _draw_changes(self) -> None:
        drawn = None
        try:
            while True:
                with self._changed:
                    if drawn is self._state or not self._is_open:
                        self._is_drawing = False
                        return
                    drawn = self._state
                due = time.monotonic() + _LEAST_SECONDS_BETWEEN_PICTURES
                try:
                    self._draw(drawn)
                except Error as error:
                    self._publish({"note": str(error)})
                time.sleep(max(due - time.monotonic(), 0))
        except BaseException:
            self._is_drawing = False
            raise
        finally:
            with self._changed:
                self._changed.notify_all()

    def _draw(self, state: _native.Scene) -> None:
        pixels, notes = self._first._engine.render(state)
        shown = {"size": state.values("size")[0], "range": state.level_range(), "levels": state.values("level")}
        with self.widget.hold_sync():
            self.widget.picture = _native.png_bytes(pixels)
            self._publish({**shown, "note": notes[0] if notes else ""})

    def _publish(self, changes: dict[str, Any]) -> None:
        self._serial += 1
        self.widget.state = {**self.widget.state, **changes, "serial": self._serial}

    @property
    def is_open(self) -> bool:
        return self._is_open and self.widget.comm is not None

    def wait(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._is_drawing)

    def close(self) -> None:
        """The last picture stays in the notebook."""
        self.wait()
        self._is_open = False
        self._publish({"is_closed": True})
        if self._shown_in is not None:
            self._show(again=True)

    def _latest(self) -> _native.Scene:
        return self._state

    def _settled(self) -> _native.Scene:
        return self._state

    def _replace(self, index: int, volume: _native.Volume) -> None:
        self._change(lambda state: state.with_volume(index, volume))

    def _edit(self, given: SortedKeywords) -> None:
        def edit(state: _native.Scene) -> _native.Scene:
            state, notes = state.edited(given.settings)
            warn_of(notes)
            if "size" in given.settings:
                self._shape = state.values("size")[0]
            return self._first._engine.fitted(state, given.settings) if given.fits else state

        self._change(edit)
