"""What the native module needs from the interpreter: a word before it forks or ends, and a way to warn."""

import atexit
import os
import warnings
from collections.abc import Iterable
from pathlib import Path

from isolens import _native
from isolens.errors import IsolensWarning, UsageError

type AnyPath = str | os.PathLike[str]

__version__ = _native.version


class _LastAtExit:
    """Other exit handlers may still wait for threads that call us. Python drops handlers only after all have run."""

    _is_ending = False

    def __call__(self) -> None:
        self._is_ending = True

    def __del__(self) -> None:
        if self._is_ending:
            _native.stop_other_threads()


atexit.register(_LastAtExit())
os.register_at_fork(after_in_child=_native.forget_parent)


def warn_of(notes: Iterable[str]) -> None:
    """Each warning points at the caller's own line."""
    for note in notes:
        warnings.warn(note, IsolensWarning, skip_file_prefixes=(os.path.dirname(__file__) + os.sep,))


def checked_path(argument: str, path: object, *suffixes: str) -> Path:
    """A suffix that is required keeps a slip from replacing a volume with a picture."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"{argument}: expected a path, but got {type(path).__name__}")
    text = os.fsdecode(path)
    if "\0" in text:
        raise UsageError(f"{argument}: a path cannot hold a NUL character")
    if suffixes and not text.lower().endswith(suffixes):
        raise UsageError(f"{argument}: expected a name that ends in {' or '.join(suffixes)}, but got {text!r}")
    return Path(text).expanduser()
