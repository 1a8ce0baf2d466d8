import random
import threading
import warnings
from pathlib import Path

import numpy as np
import pytest
from support import SMALL, ball, same_pixels, script

import isolens
from isolens._settings import KEYWORDS

BAD_CALLS = [
    (lambda: isolens.render((np.zeros((4, 3)), np.zeros((2, 3)))), isolens.UsageError, "look like vertices and faces"),
    (lambda: isolens.Mesh(np.zeros((4, 3)), np.zeros((2, 3))), TypeError, "cannot be made from arrays"),
    (lambda: isolens.render(ball(), levl=1), TypeError, "did you mean 'level'"),
    (lambda: isolens.mesh(ball(), size=(9, 9)), TypeError, "'size'"),
    (lambda: isolens.render(ball(), min_piece=-1), ValueError, "^min_piece: expected"),
    (lambda: isolens.render(ball(), level=object()), TypeError, "^level: expected"),
    (lambda: isolens.render(ball(), level=float("nan")), ValueError, "^level"),
    (lambda: isolens.render(ball(), colour=(255, 0, 0)), ValueError, "^colour: expected three numbers from 0 to 1"),
    (lambda: isolens.render(ball(), spacing=(1, 2)), ValueError, "^spacing"),
    (lambda: isolens.render(ball(), memory_limit="much"), ValueError, "^memory_limit"),
    (lambda: isolens.render(ball(), device=99), isolens.BackendError, "CUDA is unavailable"),
    (lambda: isolens.render(ball(), memory_limit=100), MemoryError, "memory"),
    (lambda: isolens.render(ball()[0]), ValueError, "^source: it is a 2D image"),
    (lambda: isolens.render(ball()[:0]), ValueError, "^source: it has no voxels"),
    (lambda: isolens.render(np.broadcast_to(0.0, (9999,) * 3)), ValueError, "^source: "),
    (lambda: isolens.render(ball().astype(complex)), TypeError, "^source: its dtype"),
    (lambda: isolens.render(None), TypeError, "^source: expected a path or an array"),
    (lambda: isolens.render(ball(), colour_from=ball()[0]), ValueError, "^colour_from: "),
    (lambda: isolens.labels(ball() > 0, intensity=[1, 2]), ValueError, "^intensity: "),
    (lambda: isolens.render("missing.nii"), OSError, "missing.nii: No such file"),
    (lambda: isolens.render("a\0b"), ValueError, "^source: a path cannot hold"),
    (lambda: isolens.render(isolens.open(ball()), spacing=2), TypeError, "^spacing: source is open already"),
    (lambda: isolens.render(ball(), **SMALL).save("scan.nii"), ValueError, "^path: expected a name that ends in .png"),
    (lambda: isolens.mesh(ball()).save(f"{__file__}/a.stl"), isolens.OutputError, "cannot write .*a.stl"),
    (lambda: isolens.Scene(ball()).save(f"{__file__}/a.json"), isolens.OutputError, "cannot write .*a.volume0"),
    (lambda: isolens.mesh(ball(), index_to_world=np.ones((4, 4))), ValueError, "^index_to_world .* must span a volume"),
    (lambda: isolens.view(ball()), isolens.WindowError, "no display"),
]


@pytest.mark.parametrize(("call", "kind", "message"), BAD_CALLS, ids=[message for *_, message in BAD_CALLS])
def test_an_error_names_the_argument(call, kind, message):
    with pytest.raises(kind, match=message):
        call()


def test_a_warning_points_at_the_caller_and_spells_keywords():
    with pytest.warns(isolens.IsolensWarning, match="empty after min_piece") as caught:
        isolens.mesh(ball(), level=0, min_piece=99)
    assert caught[0].filename == __file__


def test_no_output_replaces_an_input():
    np.savez("ball.npz", ball())
    before = Path("ball.npz").read_bytes()
    with pytest.raises(isolens.UsageError):
        isolens.mesh("ball.npz").save("ball.npz")
    assert Path("ball.npz").read_bytes() == before


def test_any_value_of_any_keyword_gives_a_picture_or_an_error_of_ours():
    values = [None, True, 0, 1, -1, 0.5, 3, 1e300, 10**30, float("inf"), "", "x", "\udc80", b"x", [], [[]], {}, {1: 2}]
    values += [(1, 2), (1, 2, 3), [None], [1, "x"], [(1, 2, 3)] * 3, np.zeros((2, 2)), np.zeros(6), ball()]
    keywords = sorted(KEYWORDS.keys() - {"threads"})
    choices = random.Random(0)
    drawn = 0
    for keyword in keywords:
        for value in choices.sample(values, 12):
            with warnings.catch_warnings(action="ignore"):
                try:
                    isolens.render(ball(2, (6, 6, 6), (3, 3, 3)), **{"size": (16, 16), keyword: value})
                    drawn += 1
                except isolens.Error:
                    pass
                except TypeError as error:
                    assert str(error).startswith(keyword), (keyword, value)
    assert drawn > len(keywords)


def test_threads_may_share_a_scene_and_a_back_end():
    scene = isolens.Scene(ball(), level=0, **SMALL)
    expected = [isolens.render(scene, azimuth=turn) for turn in range(6)]
    found = {}

    def draw(turn):
        for _ in range(10):
            found[turn] = isolens.render(scene if turn % 2 else ball(), level=0, azimuth=turn, **SMALL)

    threads = [threading.Thread(target=draw, args=[turn]) for turn in range(6)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert all(same_pixels(found[turn], expected[turn]) for turn in range(6))


def test_ctrl_c_from_another_thread_stops_a_long_call():
    """That thread can run only if the call has released the GIL."""
    done = script("""
        import glob, os, signal, threading, support
        def interrupt():
            support.eventually(lambda: glob.glob("turn-0001.png"))
            os.kill(os.getpid(), signal.SIGINT)
        threading.Thread(target=interrupt).start()
        scene = isolens.Scene("gyroid:64", size=(640, 480))
        try:
            scene.save_movie("turn.png", turntable=9999)
        except KeyboardInterrupt:
            print(len(os.listdir()) < 9999, scene.render().size)
    """)
    assert done.stdout == "True (640, 480)\n"


def test_the_interpreter_ends_cleanly_beside_a_busy_daemon_thread():
    done = script("""
        import threading
        started = threading.Event()
        def draw():
            while True:
                isolens.render(ball(), size=(640, 480))
                started.set()
        threading.Thread(target=draw, daemon=True).start()
        started.wait()
    """)
    assert done.stderr == ""


def test_a_forked_process_can_draw():
    done = script("""
        import multiprocessing
        def area(radius):
            return isolens.mesh(ball(radius), level=0).area
        expected = [area(3), area(5)]
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map(area, [3, 5]) == expected)
    """)
    assert done.stdout == "True\n"


def test_a_forked_process_can_draw_its_parents_scene():
    done = script("""
        import os
        scene = isolens.Scene(ball(), level=0, size=(300, 200), backend="cpu", threads=2)
        expected = scene.render().array
        if os.fork() == 0:
            print(np.array_equal(scene.render().array, expected))
        else:
            os.wait()
    """)
    assert done.stdout == "True\n"


def test_a_forked_process_keeps_away_from_its_parents_threads():
    done = script("""
        import os
        from isolens import _native
        isolens.mesh(ball(), level=0, backend="cpu")
        if os.fork() == 0:
            _native.run_program([b"mesh", b"sphere:8", b"--backend", b"cpu"])
        else:
            os.wait()
    """)
    assert "CPU, 1 thread," in done.stdout


def test_an_exit_handler_can_wait_for_a_thread_that_draws():
    done = script("""
        import atexit, threading
        go = threading.Event()
        thread = threading.Thread(target=lambda: go.wait() and print(isolens.render(ball(), size=(9, 8))), daemon=True)
        atexit.register(lambda: (go.set(), thread.join()))
        isolens.open(ball())
        thread.start()
    """)
    assert done.stdout == "<isolens.Image 9x8>\n"
