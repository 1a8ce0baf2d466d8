"""The `isolens` command."""

import os
import signal
import sys

from isolens import _native


def main() -> int:
    """Runs the command line, and returns its exit code."""
    # The program expects signals as a shell leaves them, and not as Python sets them up.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_program([os.fsencode(word) for word in sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
