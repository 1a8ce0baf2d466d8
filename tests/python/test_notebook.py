"""Drives the widget in JupyterLab, on loopback, with a real browser."""

import json
import os
import secrets
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import eventually

pytest.importorskip("anywidget")
pytest.importorskip("jupyterlab")
playwright = pytest.importorskip("playwright.sync_api")

CELLS = [
    "import isolens\nviewer = isolens.view('head:64', level=-400, size=(480, 320))\nviewer",
    "import json\nopen('scene.json', 'w').write(json.dumps(viewer.scene.document))\nviewer.update('sphere:32')",
]


@pytest.fixture
def page(tmp_path):
    browser_program = shutil.which("chromium")
    if not browser_program:
        pytest.skip("chromium is not installed")
    cells = [
        {"cell_type": "code", "source": text, "metadata": {}, "outputs": [], "execution_count": None} for text in CELLS
    ]
    # The usual kernel may name another Python than this one, which has the package.
    kernel = {"name": "tested", "display_name": "Python 3"}
    command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    specification = tmp_path / "DATA/kernels/tested/kernel.json"
    specification.parent.mkdir(parents=True)
    specification.write_text(json.dumps({"argv": command, "display_name": "Python 3", "language": "python"}))
    notebook = {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 4}
    Path("test.ipynb").write_text(json.dumps(notebook))
    token = secrets.token_hex()
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", f"--IdentityProvider.token={token}"]
    # These keep JupyterLab from reaching out.
    options += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    folders = {f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in ("RUNTIME", "CONFIG", "DATA")}
    with subprocess.Popen([sys.executable, "-m", "jupyterlab", *options], env=os.environ | folders) as server:
        try:
            record = eventually(lambda: next((f.read_text() for f in tmp_path.glob("RUNTIME/jpserver-*.json")), None))
            with playwright.sync_playwright() as driver:
                browser = driver.chromium.launch(executable_path=browser_program)
                opened = browser.new_page(viewport={"width": 1280, "height": 900})
                opened.set_default_timeout(90_000)
                opened.goto(f"{json.loads(record)['url']}lab/tree/test.ipynb?token={token}")
                yield opened
        finally:
            server.terminate()


def run_cell(page, number):
    page.locator(".jp-Notebook .jp-InputArea-editor").nth(number).click()
    page.keyboard.press("Control+Enter")


def test_the_widget_follows_the_mouse_the_sliders_and_the_kernel(page):
    page.get_by_text("| Idle").wait_for()
    run_cell(page, 0)
    canvas = page.locator(".isolens[data-serial] canvas")
    canvas.wait_for()
    assert canvas.count() == 1

    def pixels():
        return canvas.evaluate("canvas => canvas.toDataURL()")

    def changes_picture(action):
        before = pixels()
        action()
        eventually(lambda: pixels() != before)

    def drag():
        box = canvas.bounding_box()
        page.mouse.move(box["x"] + 200, box["y"] + 100)
        page.mouse.down()
        page.mouse.move(box["x"] + 280, box["y"] + 100, steps=10)
        page.mouse.up()

    changes_picture(drag)
    changes_picture(lambda: page.mouse.wheel(0, -200))
    changes_picture(lambda: page.locator("input[name=level]").fill("500"))
    page.locator("input[name=size]").fill("600")
    page.get_by_text("600 × 400").wait_for()
    page.screenshot(path="notebook.png")
    changes_picture(lambda: run_cell(page, 1))

    record = Path("scene.json")
    scene = json.loads(eventually(lambda: record.exists() and record.read_text()))
    assert scene["azimuth"] == pytest.approx(30 - 200 * 80 / 320)
    assert scene["zoom"] > 1.3
    assert (scene["surfaces"][0]["level"], scene["size"]) == (500, [600, 400])
