import os
import shutil
import subprocess

import pytest
from support import has_gpu

SKIPPED = 77


def pytest_configure(config):
    config.addinivalue_line("markers", "gpu: needs an NVIDIA GPU")


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and not has_gpu():
        pytest.skip("there is no GPU")


def pytest_sessionfinish(session, exitstatus):
    """CTest must not count a run that tested nothing as a pass."""
    passed = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("passed")
    if exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED) and not passed:
        session.exitstatus = SKIPPED


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "ISOLENS_UPDATE_BASELINES"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def device(request):
    return request.param


@pytest.fixture
def display(in_scratch_folder, monkeypatch):
    """An Xvfb of this test's own."""
    if not shutil.which("Xvfb"):
        pytest.skip("the window needs Xvfb")
    reader, writer = os.pipe()
    command = ["Xvfb", "-displayfd", str(writer), "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, pass_fds=[writer], stderr=subprocess.DEVNULL) as server:
        os.close(writer)
        with os.fdopen(reader) as numbers:
            monkeypatch.setenv("DISPLAY", f":{int(numbers.readline())}")
        yield
        server.terminate()
