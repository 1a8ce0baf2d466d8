"""A scene file names its volumes by their paths, so saving one gives each array a file."""

import uuid
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from isolens import _native
from isolens._volume import as_stored
from isolens.errors import OutputError


def _write_array(path: Path, values: NDArray[Any]) -> None:
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("xb") as file:
            np.save(file, values)
        partial.replace(path)
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        if partial.exists():
            partial.unlink()


def save_scene(scene: _native.Scene, path: Path) -> None:
    """Nothing is written if that would replace a file which the scene reads."""
    volumes = scene.volumes()
    arrays = [index for index, volume in enumerate(volumes) if not volume.describe()["is_in_file"]]
    files = {index: path.with_name(f"{path.stem}.volume{index}.npy") for index in arrays}
    for output in (path, *files.values()):
        scene.check_output(output)
    stored = {}
    for index, file in files.items():
        values, options = as_stored(volumes[index])
        _write_array(file, values)
        stored[index] = (file, options)
    scene.save(path, stored)
