import inspect
import pickle
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, SMALL, ball, command, python, same_pixels

import isolens
from isolens._settings import KEYWORDS, Takes

KEYWORDS_AND_FLAGS = [
    ({"level": [-400, 500], "opacity": (0.3, 1)}, "--level -400 --level 500 --opacity 0.3 --opacity 1"),
    ({"level": np.float32(500), "color": (1, 0, 0.2), "cap": True}, "--level 500 --colour #ff0033 --cap"),
    ({"level": "bone", "crop": [(0, 0, 0), (12, 30, 30)], "fit": True}, "--level bone --crop 0,0,0,12,30,30 --fit"),
    ({"clip": np.array([1, 0, 0, 5]), "slices": True}, "--clip 1,0,0,5 --slices"),
    ({"measure": [[(0, 0, 0), (90, 0, 0)], [(0, 0, 0), (0, 0, 99)]]}, "--measure 0,0,0,90,0,0 --measure 0,0,0,0,0,99"),
    ({"transfer": [(-500, "red", 0), (900, (1, 1, 1), 0.5)]}, "--transfer=-500:red:0,900:#ffffff:0.5"),
    ({"level": None, "volume_render": "mip"}, "--level none --volume-render mip"),
    ({"add": ["sphere:16"], "first_picture": True}, "--add sphere:16 --first-picture"),
    ({"colour_from": "head:16", "background": "transparent"}, "--colour-from head:16 --background transparent"),
]


@pytest.mark.filterwarnings("ignore::isolens.IsolensWarning")
@pytest.mark.parametrize(("keywords", "flags"), KEYWORDS_AND_FLAGS, ids=[flags for _, flags in KEYWORDS_AND_FLAGS])
def test_keywords_draw_what_their_flags_draw(keywords, flags):
    command("render", "head:32", "--size", "160x120", *flags.split(), "-o", "flags.png")
    isolens.testing.assert_matches(isolens.render("head:32", size=(160, 120), **keywords), "flags.png")


@pytest.mark.filterwarnings("ignore::isolens.IsolensWarning")
def test_every_setting_takes_the_value_that_it_gives():
    scene = isolens.Scene("head:16", level=[-400, 500], volume_render="mip", measure=(0, 0, 0, 9, 9, 9))
    before, checked = scene.document, 0
    for keyword, (group, _) in KEYWORDS.items():
        if (
            group not in Takes.SETTINGS
            or keyword in ("fit", "look", "panels", "columns", "caption", "step", "at")
            or keyword.startswith(("label", "hide", "overlay"))
        ):
            continue
        if value := scene[keyword]:
            scene.set(**{keyword: value})
            assert scene[keyword] == value, keyword
            checked += 1
    assert checked > 50
    assert scene.document["surfaces"] == before["surfaces"]


def test_the_typed_keywords_are_those_of_the_tables():
    assert python(ROOT / "scripts/write_keywords.py").stdout == Path(isolens.keywords.__file__).read_text()
    assert {"level", "spacing", "size"} <= inspect.signature(isolens.render).parameters.keys()
    assert "size" not in inspect.signature(isolens.mesh).parameters


def test_a_refused_change_changes_nothing():
    scene = isolens.Scene(ball(), level=0)
    with pytest.raises(isolens.UsageError, match="opacity"):
        scene.set(zoom=2, opacity=7)
    assert scene["zoom"] == 1


def test_a_new_level_keeps_the_side_that_is_enclosed():
    scene = isolens.Scene(-ball(), level=0, inside="below")
    scene.set(level=1)
    assert scene["inside"] == ["below"]
    assert scene.mesh().volume > 0


def test_a_scene_of_arrays_is_saved_and_loaded_whole(tmp_path, monkeypatch):
    scene = isolens.Scene(ball(), spacing=(1, 2, 1), units="um", level=0, colour_from=ball(centre=(0, 0, 0)), **SMALL)
    document = scene.document
    document["views"] = [{"place": [0, 0, 0.5, 1]}, {"place": [0.5, 0, 1, 1], "azimuth": 120}]
    alone = scene.render()
    scene.document = document
    assert not same_pixels(scene.render(), alone)
    (tmp_path / "kept").mkdir()
    scene.save("kept/view.json")
    monkeypatch.chdir("kept")
    assert sorted(path.name for path in Path().iterdir()) == ["view.json", "view.volume0.npy", "view.volume1.npy"]
    assert same_pixels(isolens.Scene("view.json").render(), scene.render())
    command("render", "view.json", "-o", "command.png")
    isolens.testing.assert_matches(scene.render(), "command.png")


def test_a_function_leaves_a_scene_as_it_was():
    scene = isolens.Scene(ball(), level=0, **SMALL)
    assert same_pixels(isolens.render(scene, azimuth=90), isolens.render(ball(), level=0, azimuth=90, **SMALL))
    assert scene["azimuth"] == 30


def test_a_picture_of_a_file_holds_its_scene(tmp_path, monkeypatch):
    np.save("ball.npy", ball())
    image = isolens.render("ball.npy", level=1, **SMALL)
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    image.save("with.png", dpi=300)
    image.save("without.png", scene=False)
    assert same_pixels(isolens.render("with.png"), image)
    assert b"ball.npy" not in Path("without.png").read_bytes()
    assert same_pixels(pickle.loads(pickle.dumps(image)), image)
    Path("notebook.png").write_bytes(image._repr_png_())
    isolens.testing.assert_matches(image, "notebook.png")


def test_a_mesh_is_that_of_the_command():
    flags = ["--level", "-400", "--level", "500", "--cap", "--decimate", "0.5"]
    expected = command("mesh", "head:32", *flags, "-o", "flags.ply")["surfaces"]
    mesh = isolens.mesh("head:32", level=[-400, 500], cap=True, decimate=0.5)
    mesh.save("keywords.ply")
    assert Path("keywords.ply").read_bytes() == Path("flags.ply").read_bytes()
    for surface, facts in zip(mesh.surfaces, expected, strict=True):
        corners = mesh.vertices[mesh.faces[surface.face_rows]]
        assert (len(corners), surface.area, surface.volume) == (facts["triangles"], facts["area"], facts["volume"])
        assert np.linalg.det(corners).sum() / 6 == pytest.approx(surface.volume, rel=1e-5)


def test_a_movie_has_the_pictures_of_its_steps():
    scene = isolens.Scene(ball(), level=0, **SMALL)
    scene.save_movie("sweep.png", sweep=(0, 4, 3))
    isolens.testing.assert_matches(isolens.render(scene, level=2), "sweep-0001.png")


def test_keyframes_are_dictionaries_and_make_a_movie(tmp_path):
    keys = {1: {"zoom": 2, "level": {0: 3}, "colour": (1, 0, 0), "clip": (0, 0, -1, 9)}}
    scene = isolens.Scene(ball(), level=0, title="A ball", text=["a", "b"], keyframe=keys, **SMALL)
    assert scene["keyframe"] == ["1: zoom=2 level=3 colour=#ff0000 clip=0,0,-1,9"]
    scene.save_movie(tmp_path / "a.png", fps=2)
    assert len(list(tmp_path.glob("a-*.png"))) == 3
    isolens.testing.assert_matches(isolens.render(scene, at=0.5), tmp_path / "a-0001.png")
    with pytest.raises(isolens.UsageError, match="keyframe: at 2 s, zoom"):
        scene.set(keyframe={2: {"zoom": -1}})


def test_a_flow_is_derived_and_coloured_from_one_array(tmp_path):
    z, _, x = np.indices((6, 7, 8))
    flow = np.stack([0 * x, x * x / 2, z], axis=-1)
    keywords = {"axes": "zyxc", "derive": "vorticity", "colour_map": "viridis", "colour_range": (0, 9)}
    mesh = isolens.mesh(flow, level=3.5, colour_array="magnitude", **keywords)
    assert np.allclose(mesh.vertices[:, 0], 3.5)
    mesh.save(tmp_path / "a.npz")
    assert len(np.unique(np.load(tmp_path / "a.npz")["vertex_colours"], axis=0)) == 6
