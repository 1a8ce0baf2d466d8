"""A finished picture."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from isolens import _native
from isolens._runtime import AnyPath, checked_path
from isolens._values import to_number


class Image:
    """A picture. `numpy.asarray(image)` gives its pixels, and a notebook shows it.

    Attributes:
        array: (H, W, 4) uint8: sRGB with straight alpha, and the top row first.
    """

    def __init__(self, array: NDArray[np.uint8], scene: _native.Scene | None = None) -> None:
        self.array = array
        self._scene = scene

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height."""
        return self.array.shape[1], self.array.shape[0]

    def save(self, path: AnyPath, *, dpi: float | None = None, scene: bool = True) -> None:
        """Writes a PNG.

        Args:
            path: It ends in .png.
            dpi: The resolution that the file states for print. It changes no pixel.
            scene: Whether a picture of files also holds its scene, and so their paths. One of arrays never does.
        """
        resolution = None if dpi is None else to_number("dpi", dpi)
        _native.save_png(checked_path("path", path, ".png"), self.array, self._scene, bool(scene), resolution)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.array, dtype) if copy else np.asarray(self.array, dtype)

    def __reduce__(self) -> tuple[type["Image"], tuple[NDArray[np.uint8]]]:
        return Image, (self.array,)

    def __repr__(self) -> str:
        return f"<isolens.Image {self.size[0]}x{self.size[1]}>"

    def _repr_png_(self) -> bytes:
        return _native.png_bytes(self.array)
