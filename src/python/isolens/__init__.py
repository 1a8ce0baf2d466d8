"""Look at 3D volumes, whether they are files or arrays.

    import isolens

    isolens.view(array, level=0.5)                     # the window, or a widget in a notebook
    isolens.render(array, level=0.5).save("view.png")  # needs no display
    mesh = isolens.mesh("scan.nii.gz", level=300.5, cap=True)
    volume = isolens.open("scan.nii.gz")               # .array, .spacing, .index_to_world

Arrays are indexed [z, y, x], and positions are (x, y, z). Each setting is a keyword with the name of its flag.
`isolens.testing` makes tests of pictures, and `isolens.torch` has the differentiable kernels.
"""

import importlib
from typing import TYPE_CHECKING

from isolens.errors import (
    BackendError,
    Error,
    InputError,
    IsolensWarning,
    OutOfMemoryError,
    OutputError,
    UsageError,
    WindowError,
)

# The command and the pytest plugin import this package too, and should not wait for NumPy.
_LAZY_NAMES = {
    "Image": "_image",
    "Mesh": "_mesh",
    "Scene": "_scene",
    "Viewer": "_viewer",
    "Volume": "_volume",
    "labels": "_functions",
    "mesh": "_functions",
    "open": "_volume",
    "render": "_functions",
    "view": "_functions",
    "__version__": "_runtime",
}

if TYPE_CHECKING:
    from isolens import testing as testing
    from isolens._functions import labels, mesh, render, view
    from isolens._image import Image
    from isolens._mesh import Mesh
    from isolens._runtime import __version__ as __version__
    from isolens._scene import Scene
    from isolens._viewer import Viewer
    from isolens._volume import Volume
    from isolens._volume import open as open
else:

    def __getattr__(name: str) -> object:
        if name in ("keywords", "testing", "torch"):
            return importlib.import_module(f"isolens.{name}")
        if name not in _LAZY_NAMES:
            raise AttributeError(f"module 'isolens' has no attribute {name!r}")
        globals()[name] = getattr(importlib.import_module(f"isolens.{_LAZY_NAMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "open", "testing"]


# `open` is left out, so that `from isolens import *` does not hide Python's own.
__all__ = [
    "BackendError",
    "Error",
    "Image",
    "InputError",
    "IsolensWarning",
    "Mesh",
    "OutOfMemoryError",
    "OutputError",
    "Scene",
    "UsageError",
    "Viewer",
    "Volume",
    "WindowError",
    "labels",
    "mesh",
    "render",
    "view",
]
