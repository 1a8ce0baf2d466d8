"""The kernel's side of the widget. test_notebook.py drives it from a browser."""

from pathlib import Path

import pytest
from support import SMALL, ball

import isolens

pytest.importorskip("anywidget")


def assert_shows(viewer, image):
    viewer.wait()
    Path("shown.png").write_bytes(viewer.widget.picture)
    isolens.testing.assert_matches(image, "shown.png")


def test_gestures_change_the_scene_and_bring_its_picture():
    viewer = isolens.view(ball(), level=0, zoom=1, widget=True, **SMALL)
    assert viewer.widget.state["range"] == pytest.approx((ball().min(), ball().max()))
    viewer.widget._handle_custom_msg({"orbit": [0.1, 0], "zoom": 1.5, "level": 2, "width": 144}, [])
    scene = viewer.scene
    assert (scene["azimuth"], scene["zoom"], scene["level"], scene["size"]) == (10, 1.5, [2], [144, 96])
    assert_shows(viewer, scene.render())


def test_the_last_of_many_updates_is_shown():
    values = ball(2)
    with isolens.view(values, level=0, zoom=1, pan=(0, 0, 0), widget=True, **SMALL) as viewer:
        for step in range(201):
            values[:] = ball(2 + step / 40)
            viewer.update(values)
        values[:] = 0
        viewer.set(colour="teal")
        assert_shows(viewer, isolens.render(ball(7), level=0, colour="teal", **SMALL))
    assert not viewer.is_open


def test_a_note_or_a_failure_is_shown_and_the_widget_goes_on():
    viewer = isolens.view(ball(), level=0, widget=True, memory_limit="2M", backend="cpu", **SMALL)
    for settings, note in [({"level": 99}, "is empty"), ({"size": (16384, 16384), "layers": 150}, "memory")]:
        viewer.set(**settings)
        viewer.wait()
        assert note in viewer.widget.state["note"]
    viewer.set(level=0, layers=1, **SMALL)
    assert_shows(viewer, viewer.scene.render())
