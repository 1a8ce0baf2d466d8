from pathlib import Path

import numpy as np
import pytest
from support import SMALL, ball, python

import isolens
from isolens.testing import assert_matches


def files():
    return sorted(str(path) for path in Path().rglob("*.png"))


def test_a_baseline_is_written_only_when_asked_for(monkeypatch):
    image = isolens.render(ball(), level=0, **SMALL)
    with pytest.raises(AssertionError, match="No such file"):
        assert_matches(image, "new/ball.png")
    assert files() == ["new/ball.actual.png"]
    monkeypatch.setenv("ISOLENS_UPDATE_BASELINES", "1")
    assert_matches(image, "new/ball.png")
    assert files() == ["new/ball.png"]
    assert_matches(np.asarray(image)[..., :3], "new/ball.png", update=False)


def test_a_difference_fails_unless_it_is_allowed():
    pixels = np.full((10, 20, 3), 100, np.uint8)
    assert_matches(pixels, "grey.png", update=True)
    pixels[2, 3:5] = 103
    with pytest.raises(AssertionError, match=r"2 of 200 pixels differ \(1%\), by up to 3"):
        assert_matches(pixels, "grey.png", tolerance=2, pixels_tolerance=1)
    assert files() == ["grey.actual.png", "grey.diff.png", "grey.png"]
    marked = np.full_like(pixels, 217)
    marked[2, 3:5] = (255, 181, 0)
    assert_matches(marked, "grey.diff.png")
    assert_matches(pixels, "grey.png", tolerance=3)
    assert_matches(pixels, "grey.png", pixels_tolerance="1%")
    assert files() == ["grey.png"]
    with pytest.raises(AssertionError, match="the size went from 20x10 to 20x9"):
        assert_matches(pixels[1:], "grey.png", pixels_tolerance="100%")


def test_the_fixture_names_the_baselines():
    Path("test_mine.py").write_text("""
import isolens, pytest

@pytest.mark.parametrize("sample", ["sphere:8"])
def test_it(assert_picture, sample):
    assert_picture(isolens.render(sample, size=(32, 32)))
    assert_picture(isolens.render(sample, size=(32, 32), zoom=2), "near")
""")
    run = ["-m", "pytest", "-p", "isolens.pytest_plugin", "test_mine.py"]
    assert python(*run, check=False).returncode == 1
    python(*run, "--isolens-update")
    python(*run)
    assert files() == [f"baselines/test_mine/test_it[sphere%3A8]{name}.png" for name in ("", "@near")]
