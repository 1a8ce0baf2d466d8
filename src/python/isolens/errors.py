"""What isolens raises and warns of. An argument of the wrong type, or an unknown keyword, is a TypeError."""


class Error(Exception):
    """The base of the errors below."""


class UsageError(Error, ValueError):
    """An argument has a value that it cannot take."""


class InputError(Error, OSError):
    """A file is missing or cannot be read."""


class OutputError(Error, OSError):
    """A file cannot be written. An earlier file of that name is still whole."""


class BackendError(Error, RuntimeError):
    """The GPU that was asked for is not there, or has failed."""


class OutOfMemoryError(BackendError, MemoryError):
    """The host or the GPU has too little memory for this call. Later calls may still work."""


class WindowError(Error, RuntimeError):
    """There is no display, or the window has closed."""


class IsolensWarning(UserWarning):
    """The result is right, but may not be what was meant."""
