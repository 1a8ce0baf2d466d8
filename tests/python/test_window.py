"""Each runs in an interpreter of its own, so that how it ends is tested too."""

import re

import pytest
from support import ROOT, python, script

pytestmark = pytest.mark.usefixtures("display")


def test_updates_keep_the_camera_and_the_geometry():
    script("""
        import support
        values = ball(3)
        viewer = isolens.view(values, level=0, spacing=(1, 1, 2), block=False)
        viewer.set(azimuth=77, zoom=1.5)
        for radius in np.linspace(3, 8, 300):
            values[:] = ball(radius)
            viewer.update(values)
        values[:] = 0
        scene = viewer.scene
        assert (scene["azimuth"], scene["zoom"], scene["level"]) == (77, 1.5, [0])
        assert scene.mesh().volume == isolens.mesh(ball(8), level=0, spacing=(1, 1, 2)).volume
        viewer.close()
        viewer.update(values)
        assert not viewer.is_open and viewer.scene["azimuth"] == 77
    """)


def test_a_refused_change_leaves_the_window_open():
    script("""
        import pytest
        with isolens.view("sphere:16", block=False) as viewer:
            for change in (lambda: viewer.set(frame=3), lambda: viewer.update(ball()), lambda: viewer.update("x", volume=1)):
                with pytest.raises(isolens.UsageError):
                    change()
            viewer.update(isolens.open("sphere:16").array)
            assert viewer.scene.mesh().area == isolens.mesh("sphere:16").area
            viewer.update("gyroid:16")
            assert "gyroid" in repr(viewer.scene)
        with pytest.raises(isolens.WindowError):
            viewer.set(zoom=2)
    """)


def test_a_new_window_closes_the_last_and_the_interpreter_closes_that():
    done = script("""
        for _ in range(4):
            first = isolens.view(ball(), block=False)
        second = isolens.view(ball(), block=False)
        print(first.is_open, second.is_open)
    """)
    assert done.stdout == "False True\n"


def test_ctrl_c_closes_a_window_that_blocks():
    done = script("""
        import os, pathlib, signal, threading, support
        report = pathlib.Path("report")
        os.environ["ISOLENS_UI_REPORT"] = str(report)
        def interrupt():
            support.eventually(lambda: report.exists() and "busy\\tno" in report.read_text())
            os.kill(os.getpid(), signal.SIGINT)
        threading.Thread(target=interrupt).start()
        try:
            isolens.view(ball())
        except KeyboardInterrupt:
            print(isolens._window._windows)
    """)
    assert done.stdout == "{}\n"


def test_the_example_watches_a_simulation():
    example = ROOT / "docs/examples/watch_simulation.py"
    early, late = (int(re.search(r"\d+", python(example, steps).stdout)[0]) for steps in (1, 400))
    assert late > early > 0


def test_a_file_is_read_as_the_one_before_it(tmp_path):
    script(f"""
        import os
        os.chdir({str(tmp_path)!r})
        for radius in (3, 6):
            np.save(f"{{radius}}.npy", ball(radius))
        with isolens.view("3.npy", level=0, spacing=(1, 1, 2), block=False) as viewer:
            viewer.update("6.npy")
            assert viewer.scene.mesh().volume == isolens.mesh(ball(6), level=0, spacing=(1, 1, 2)).volume
            if os.fork() == 0:
                sys.exit()
            assert os.wait()[1] == 0
    """)
