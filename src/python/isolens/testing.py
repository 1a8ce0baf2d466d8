"""Makes a picture a regression test.

    def test_flow():
        isolens.testing.assert_matches(isolens.render(simulate(), level=0.5), "baselines/flow.png")

Both back ends draw the same pixels, so a baseline from a GPU passes on a CPU. Under pytest, the fixture
`assert_picture` also chooses the baseline's name, and `--isolens-update` writes the baselines.
"""

import os
from pathlib import Path
from typing import Any

import numpy as np

from isolens import _native
from isolens._image import Image
from isolens._runtime import AnyPath, checked_path
from isolens._values import to_plain, to_text
from isolens.errors import InputError, UsageError

UPDATE_VARIABLE = "ISOLENS_UPDATE_BASELINES"


def _as_image(image: Any) -> Image:
    if isinstance(image, Image):
        return image
    pixels = np.asarray(image)
    if pixels.dtype != np.uint8 or pixels.ndim != 3 or pixels.shape[2] not in (3, 4) or pixels.size == 0:
        raise UsageError(f"image: expected an Image, or (H, W, 3 or 4) uint8, but got {pixels.shape} {pixels.dtype}")
    whole = np.full((*pixels.shape[:2], 4), 255, np.uint8)
    whole[..., : pixels.shape[2]] = pixels
    return Image(whole)


def _beside(baseline: Path, kind: str) -> Path:
    return baseline.with_name(f"{baseline.stem}.{kind}.png")


def assert_matches(
    image: Any,
    baseline: AnyPath,
    *,
    tolerance: int = 0,
    pixels_tolerance: int | str = 0,
    update: bool | None = None,
) -> None:
    """Raises AssertionError unless the picture matches the baseline, which must be there.

    A failure leaves NAME.actual.png and NAME.diff.png beside the baseline, and a later success removes them.

    Args:
        image: An Image, or (H, W, 3) or (H, W, 4) uint8.
        baseline: A PNG.
        tolerance: A pixel differs only if a channel is off by more than this, of 255.
        pixels_tolerance: How many pixels may differ: a number, or a share such as "0.5%".
        update: Whether to write the baseline if it is missing or does not match, in place of failing. By default,
            that is done if the environment variable ISOLENS_UPDATE_BASELINES is 1.
    """
    __tracebackhide__ = True
    picture = _as_image(image)
    file = checked_path("baseline", baseline, ".png")
    updates = os.environ.get(UPDATE_VARIABLE) == "1" if update is None else update
    limits = to_text(to_plain("tolerance", tolerance)), to_text(to_plain("pixels_tolerance", pixels_tolerance))
    actual, difference = _beside(file, "actual"), _beside(file, "diff")
    try:
        found = _native.find_difference(file, picture.array, *limits)
        problem = found[0] if found else None
    except InputError as error:
        found, problem = None, str(error)
    for stale in (actual, difference):
        stale.unlink(missing_ok=True)
    if problem is None:
        return
    file.parent.mkdir(parents=True, exist_ok=True)
    picture.save(file if updates else actual)
    if updates:
        return
    lines = [f"the picture does not match {file}: {problem}", f"The picture is {actual}"]
    if found:
        Image(found[1]).save(difference)
        lines.append(f"The differences are in {difference}")
    lines.append(f"To accept it, run pytest with --isolens-update, or set {UPDATE_VARIABLE}=1.")
    raise AssertionError("\n".join(lines))
