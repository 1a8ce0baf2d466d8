import numpy as np
import pytest
from support import SMALL, ball, same_pixels, script

import isolens

pytestmark = pytest.mark.gpu


def upload(library, values):
    if library == "torch":
        return pytest.importorskip("torch").from_numpy(values).cuda()
    return pytest.importorskip(library).asarray(values)


@pytest.fixture(params=["torch", "cupy", "jax.numpy"])
def library(request, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    return request.param


@pytest.mark.parametrize("dtype", ["?", "u1", "i2", "i8", "f2", "f4"])
def test_it_gives_what_the_host_array_gives(library, dtype):
    array = upload(library, np.clip(ball() * 9, 0, 60).round().astype(dtype))
    # JAX narrows integers by itself.
    values = np.clip(ball() * 9, 0, 60).round().astype(array.dtype if library == "jax.numpy" else dtype)
    for keywords in ({}, {"level": 0.5}, {"volume_render": "mip"}, {"level": 0.5, "backend": "cpu"}):
        expected = isolens.render(values, **{**keywords, "backend": "cpu"}, **SMALL)
        assert same_pixels(isolens.render(array, **keywords, **SMALL), expected), keywords
    assert isolens.labels(array, array) == isolens.labels(values, values, backend="cpu")
    assert np.array_equal(isolens.open(array.T[::2]).array, values.T[::2])
    assert np.array_equal(isolens.open(array.T[::2], copy=True).array, values.T[::2])


def test_work_that_is_still_queued_on_another_stream_is_waited_for():
    torch = pytest.importorskip("torch")
    expected = isolens.mesh(ball(), level=0).area
    source = upload("torch", ball())
    tensor = torch.full_like(source, -1)
    isolens.mesh(source, level=0)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(500_000_000)
        tensor.copy_(source)
        assert isolens.mesh(tensor, level=0).area == expected


def test_a_large_array_stays_on_the_gpu():
    pytest.importorskip("torch")
    done = script("""
        import resource, torch
        axis = torch.linspace(-1, 1, 1024, device="cuda") ** 2
        distances = (axis[:, None, None] + axis[:, None] + axis).sqrt() - 0.1
        isolens.mesh(distances[::32, ::32, ::32], level=0)
        before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        scene = isolens.Scene(distances, level=0, size=(64, 64))
        scene.render()
        print(scene["inside"], resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before < 500_000, scene.mesh().volume > 0)
    """)
    assert done.stdout == "['below'] True True\n"


def test_the_window_shows_a_training_loop(display):
    pytest.importorskip("torch")
    script("""
        import torch
        grid = torch.from_numpy(ball(3)).cuda().requires_grad_()
        with isolens.view(grid, level=0, block=False) as viewer:
            for step in range(256):
                with torch.no_grad():
                    grid += 1 / 64
                viewer.update(grid)
            assert viewer.scene.backend == "cuda"
            assert viewer.scene.mesh().area == isolens.mesh(grid, level=0).area
    """)
