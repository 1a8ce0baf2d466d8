import functools
import json
import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import numpy as np
import pytest

import isolens

ROOT = Path(__file__).parents[2]
SMALL = {"size": (96, 64)}


@functools.cache
def has_gpu():
    return isolens.Scene("sphere:8").backend == "cuda"


def ball(radius=7.0, shape=(20, 24, 28), centre=(15, 11, 9)):
    """Positive within the radius. The shape is (z, y, x), and the centre is (x, y, z)."""
    z, y, x = np.indices(shape)
    return (radius - np.sqrt((x - centre[0]) ** 2 + (y - centre[1]) ** 2 + (z - centre[2]) ** 2)).astype(np.float32)


def same_pixels(one, other):
    one, other = np.asarray(one), np.asarray(other)
    return np.array_equal(one, other) and len(np.unique(one.reshape(-1, 4), axis=0)) > 5


def python(*arguments, check=True):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, text=True, timeout=240, check=False
    )
    assert done.returncode == 0 or not check, done.stdout + done.stderr
    return done


def script(text, check=True):
    """Runs in another interpreter, which has isolens, NumPy and `ball`."""
    start = f"import sys; sys.path.append({str(Path(__file__).parent)!r})\n"
    # A shell's background job inherits that Ctrl+C is ignored, and Python would leave it so.
    start += "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    start += "import isolens, numpy as np\nfrom support import ball\n"
    return python("-c", start + textwrap.dedent(text), check=check)


def command(*words):
    return json.loads(python("-m", "isolens", *words, "--json").stdout)


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)
    return result


def shared_files(variable, pattern):
    """Gives parameters for a test, or one that is skipped."""
    folder = os.environ.get(variable)
    files = sorted(Path(folder).glob(pattern)) if folder else []
    skipped = pytest.param(None, marks=pytest.mark.skip(reason=f"{variable} names no folder with {pattern}"))
    return [pytest.param(file, id=file.name) for file in files] or [skipped]
