"""The fixture `assert_picture`, and the option `--isolens-update`. pytest finds these once isolens is installed."""

from collections.abc import Callable
from typing import Any
from urllib.parse import quote

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    """Adds the option."""
    parser.addoption("--isolens-update", action="store_true", help="write isolens baselines that are missing or differ")


def pytest_configure(config: pytest.Config) -> None:
    """Makes the option reach `isolens.testing.assert_matches` too."""
    if config.getoption("--isolens-update"):
        from isolens.testing import UPDATE_VARIABLE

        patch = pytest.MonkeyPatch()
        patch.setenv(UPDATE_VARIABLE, "1")
        config.add_cleanup(patch.undo)


@pytest.fixture
def assert_picture(request: pytest.FixtureRequest) -> Callable[..., None]:
    """Gives `assert_picture(image, name=None, **tolerances)`, which compares with baselines/MODULE/TEST.png.

    That folder lies beside the test's file. A test with several pictures gives each a name.
    """
    from isolens.testing import assert_matches

    used: set[str | None] = set()

    def check(image: Any, name: str | None = None, **tolerances: Any) -> None:
        __tracebackhide__ = True
        if name in used:
            raise ValueError("name: each picture of a test needs a name of its own")
        used.add(name)
        test = request.node.nodeid.partition("::")[2].replace("::", ".")
        # Escaping keeps two tests from ever sharing a file.
        stem = quote(test if name is None else f"{test}@{name}", safe="[]@=,+ ")
        assert_matches(image, request.path.parent / "baselines" / request.path.stem / f"{stem}.png", **tolerances)

    return check
