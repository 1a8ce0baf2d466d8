#!/usr/bin/env python3
"""Times what a person feels: from launch to the first picture, and from a mouse event to the picture that answers it.

It watches the screen and moves the pointer, so give it an X display of its own, such as Xvfb's. Needs python-xlib.
usage: latency.py [--launches N] [--moves N] ISOLENS [ARGUMENT...]
"""

from __future__ import annotations

import argparse
import importlib
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

#: This is a row through the middle of the picture, in a window of 1440 x 900 pixels at the screen's corner.
ROW = (560, 435, 640, 1)
SECONDS_BETWEEN_LOOKS = 0.001
#: A hand that drags does not rest for long, and after a longer rest the window would refine its picture.
SECONDS_BETWEEN_MOVES = 0.03
TIME_LIMIT = 120


class Screen:
    def __init__(self) -> None:
        self.constants = importlib.import_module("Xlib.X")
        self.display = importlib.import_module("Xlib.display").Display()

    def row(self) -> bytes:
        time.sleep(SECONDS_BETWEEN_LOOKS)
        return bytes(self.display.screen().root.get_image(*ROW, self.constants.ZPixmap, 0xFFFFFF).data)

    def move(self, x: int, y: int) -> None:
        self.display.xtest_fake_input(self.constants.MotionNotify, x=x, y=y)
        self.display.sync()

    def button(self, is_down: bool) -> None:
        self.display.xtest_fake_input(self.constants.ButtonPress if is_down else self.constants.ButtonRelease, 1)
        self.display.sync()


def read_report(path: Path) -> dict[str, str]:
    lines = path.read_text().splitlines() if path.exists() else []
    return dict(line.split("\t", 1) for line in lines if "\t" in line)


def seconds_since(start: float) -> float:
    seconds = time.monotonic() - start
    if seconds > TIME_LIMIT:
        raise SystemExit("latency.py: the picture did not come")
    return seconds


def watch_until_idle(screen: Screen, report: Path, start: float) -> list[tuple[float, bytes]]:
    """Returns each different row that was seen, with its time."""
    seen = [(0.0, screen.row())]
    while seconds_since(start) - seen[-1][0] < 0.5 or read_report(report).get("busy") != "no":
        if (row := screen.row()) != seen[-1][1]:
            seen.append((seconds_since(start), row))
    return seen


def first_picture(seen: list[tuple[float, bytes]]) -> float:
    """A draft has nearly the pixels of the finished picture, and what comes before it has not."""
    last = seen[-1][1]
    return next(at for at, row in seen if statistics.mean(abs(a - b) for a, b in zip(row, last, strict=True)) < 4)


def time_drag(screen: Screen, x: int, y: int, moves: int) -> float:
    screen.move(x, y)
    time.sleep(0.3)
    screen.button(True)
    time.sleep(0.3)
    times = []
    for move in range(moves):
        before = screen.row()
        start = time.monotonic()
        screen.move(x + (8 if move % 2 == 0 else 4), y)
        while screen.row() == before:
            seconds_since(start)
        times.append(seconds_since(start))
        time.sleep(SECONDS_BETWEEN_MOVES)
    screen.button(False)
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--launches", type=int, default=5)
    parser.add_argument("--moves", type=int, default=41)
    parser.add_argument("command", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()
    screen = Screen()
    launches = []
    for launch in range(arguments.launches):
        with tempfile.TemporaryDirectory() as folder:
            report = Path(folder) / "report"
            start = time.monotonic()
            environment = os.environ | {"XDG_STATE_HOME": folder, "ISOLENS_UI_REPORT": str(report)}
            with subprocess.Popen(arguments.command, env=environment) as process:
                try:
                    launches.append(first_picture(watch_until_idle(screen, report, start)))
                    if launch + 1 < arguments.launches or arguments.moves == 0:
                        continue
                    left, top, width, height = map(int, read_report(report)["@Level slider"].split())
                    for name, place in ("level", (left + width // 2, top + height // 2)), ("orbit", (700, 200)):
                        print(f"{name}: {time_drag(screen, *place, arguments.moves) * 1000:.0f} ms")
                        watch_until_idle(screen, report, time.monotonic())
                finally:
                    process.kill()
        time.sleep(0.2)
    print(f"launch: {statistics.median(launches) * 1000:.0f} ms")


if __name__ == "__main__":
    main()
