"""Uses a release's real window under Xvfb, and keeps its state files and a screenshot in FOLDER/window.

usage: record_window.py PROGRAM FOLDER

It needs Xvfb and xdotool. tests/window/release_state_test.cpp expects what is done here.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

PATIENCE_SECONDS = 30
VIEW = """beat.nii --add labels.nrrd --colour-from heat.nrrd --level 70.5 --level 7 --level 90.5 --surface-volume 0
    --surface-volume 1 --surface-volume 0 --inside above --inside label --inside above --frame 2 --frame 0 --frame 1
    --visible true --visible true --visible false --opacity 0.6 --opacity 1 --opacity 1 --mapped true --mapped false
    --mapped true --cap --clip 0,0,-1,9 --slices --slice-cursor 4,5,3 --gizmo --ruler -9,0,0,9,0,6 --azimuth 50
    --zoom 1.3 --size 200x150"""


class Window:
    def __init__(self, program: Path, home: Path, display: str, arguments: list[str]) -> None:
        self.report = home / "report"
        self.report.unlink(missing_ok=True)
        self.variables = os.environ | {
            "DISPLAY": display,
            "XDG_SESSION_TYPE": "x11",
            "WAYLAND_DISPLAY": str(home / "none"),
            "HOME": str(home),
            "XDG_STATE_HOME": str(home / "state"),
            "ISOLENS_UI_REPORT": str(self.report),
        }
        self.process = subprocess.Popen([program, *arguments], cwd=home / "work", env=self.variables)
        self.wait(lambda: self.value("busy") == "no")
        self.id = self.xdotool("search", "--onlyvisible", "--name", "isolens").strip()
        self.point_at(4, 4)

    def xdotool(self, *words: object) -> str:
        return subprocess.check_output(["xdotool", *map(str, words)], env=self.variables, text=True)

    def value(self, name: str) -> str:
        lines = self.report.read_text().splitlines() if self.report.exists() else []
        return next((line.split("\t")[1] for line in lines if line.startswith(name + "\t")), "")

    def wait(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            if time.monotonic() > deadline or self.process.poll() is not None:
                self.process.kill()
                sys.exit(f"the window did not get there:\n{self.report.read_text()}")
            time.sleep(0.05)

    def point_at(self, x: int, y: int) -> None:
        """Input is handled in order, so all that came before has had its effect when this returns."""
        self.xdotool("mousemove", "--window", self.id, x, y)
        self.wait(lambda: self.value("pointer") == f"{x} {y}" and self.value("busy") == "no")

    def click(self, control: str) -> None:
        self.wait(lambda: self.value("@" + control))
        left, top, width, height = map(int, self.value("@" + control).split())
        x, y = left + width // 2, top + height // 2
        self.point_at(x, y)
        self.xdotool("click", 1)
        self.point_at(x + 1, y)

    def quit(self) -> None:
        self.xdotool("key", "ctrl+q")
        self.process.wait(PATIENCE_SECONDS)


def use_window(program: Path, home: Path, display: str) -> None:
    Window(program, home, display, ["scan.nrrd", "--level", "300.5", "--size", "96x64"]).quit()
    window = Window(program, home, display, VIEW.split())
    for control in ("Isosurface section", "Volume section", "Speed", "choice 5 fps"):
        window.click(control)
    window.xdotool("windowsize", window.id, 1010, 660)
    window.wait(lambda: window.value("window") == "1010 660")
    window.xdotool("key", "F12")
    window.wait(lambda: (home / "work" / "beat-001.png").exists())
    window.quit()


def main() -> None:
    program, folder = (Path(word).resolve() for word in sys.argv[1:])
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"]
    with tempfile.TemporaryDirectory() as name, subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        home = Path(name).resolve()
        shutil.copytree(folder / "inputs", home / "work")
        try:
            assert server.stdout is not None
            use_window(program, home, ":" + server.stdout.readline().strip())
        finally:
            server.terminate()
        shutil.rmtree(folder / "window", ignore_errors=True)
        (folder / "window" / "state").mkdir(parents=True)
        shutil.copy(home / "work" / "beat-001.png", folder / "window" / "screenshot.png")
        for file in (home / "state" / "isolens").iterdir():
            # The list of recent files holds absolute paths.
            (folder / "window" / "state" / file.name).write_bytes(file.read_bytes().replace(bytes(home), b"@HOME@"))


if __name__ == "__main__":
    main()
