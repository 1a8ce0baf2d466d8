import gc
import pickle
import warnings
import weakref

import numpy as np
import pytest
from support import ROOT, SMALL, ball, command, same_pixels

import isolens


def test_an_array_is_indexed_zyx_and_positions_are_xyz():
    mesh = isolens.mesh(ball(), level=0, spacing=(1, 2, 3))
    assert (mesh.vertices.min(0) + mesh.vertices.max(0)) / 2 == pytest.approx([15, 22, 27])
    assert mesh.volume == pytest.approx(6 * 4 / 3 * np.pi * 7**3, rel=0.02)
    corners = mesh.vertices[mesh.faces]
    outward = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    assert np.linalg.norm(outward, axis=1).sum() / 2 == pytest.approx(mesh.area)
    assert np.all((outward * mesh.normals[mesh.faces[:, 0]]).sum(1) >= 0)


@pytest.mark.parametrize("dtype", ["?", "u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8", ">i2", ">f8"])
def test_every_type_gives_what_its_npy_file_gives(dtype):
    values = np.clip(ball() * 9, 0, 60).astype(dtype)
    np.save("a.npy", values)
    assert np.array_equal(isolens.open(values).array, values)
    assert same_pixels(isolens.render(values, **SMALL), isolens.render("a.npy", **SMALL))


def unaligned(values):
    records = np.zeros(values.shape, [("pad", "u1"), ("value", "f4")])
    records["value"] = values
    return records["value"]


class OnlyDLPack:
    def __init__(self, values):
        self.__dlpack__ = values.__dlpack__
        self.__dlpack_device__ = values.__dlpack_device__


class UnversionedDLPack(OnlyDLPack):
    def __init__(self, values):
        super().__init__(values)
        self.__dlpack__ = lambda *, stream=None: values.__dlpack__(stream=stream)


LAYOUTS = {
    "Fortran": np.asfortranarray,
    "reversed": lambda values: values[::-1, :, ::-1].copy()[::-1, :, ::-1],
    "every second": lambda values: values.repeat(2, 2)[..., ::2],
    "unaligned": unaligned,
    "read-only": lambda values: np.broadcast_to(values, values.shape),
    "batch and channel of one": lambda values: values[None, ..., None],
    "buffer": memoryview,
    "DLPack": OnlyDLPack,
    "read-only DLPack": lambda values: OnlyDLPack(np.broadcast_to(values, values.shape)),
    "DLPack before 1.0": UnversionedDLPack,
    "lists": lambda values: values.tolist(),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_gives_the_same_mesh(layout):
    expected = isolens.mesh(ball(), level=0.25)
    found = isolens.mesh(LAYOUTS[layout](ball()), level=0.25)
    assert np.array_equal(found.faces, expected.faces)
    assert found.vertices == pytest.approx(expected.vertices, abs=1e-5)


@pytest.mark.parametrize("axes", ["tzyx", "xyzt", "zyxc", "czyx", "ztyx", "tczyx", "ctzyx", "tzyxc"])
def test_axes_number_frames_as_in_a_file(axes):
    sizes = {"x": 7, "y": 6, "z": 5, "t": 2, "c": 3}
    values = np.random.default_rng(0).random([sizes[axis] for axis in axes], np.float32)
    np.save("a.npy", values)
    expected = isolens.open("a.npy", axes=axes).array
    assert np.array_equal(isolens.open(values, axes=axes).array, expected)
    isolens.Scene(values, axes=axes, level=0.5).save("scene.json")
    (stored,) = isolens.Scene("scene.json").document["volumes"]
    assert np.array_equal(isolens.open(stored["path"], **stored["options"]).array, expected)


@pytest.mark.parametrize(
    "steps", [{"derive": "gradient"}, {"supercell": (2, 1, 3)}, {"derive": "gradient", "supercell": (1, 2, 1)}], ids=str
)
def test_a_saved_scene_does_not_derive_or_repeat_its_array_twice(steps):
    values = ball() ** 2
    isolens.Scene(values, level=5, **steps).save("scene.json")
    (stored,) = isolens.Scene("scene.json").document["volumes"]
    reopened = isolens.open(stored["path"], **stored.get("options", {}))
    assert np.array_equal(reopened.array, isolens.open(values, **steps).array)


def test_a_contiguous_array_is_borrowed_and_then_let_go():
    values = ball()
    assert np.shares_memory(isolens.open(values).array, values)
    assert not np.shares_memory(isolens.open(values, copy=True).array, values)
    results = [isolens.render(values, level=0, **SMALL), isolens.mesh(values, level=0)]
    watched = weakref.ref(values)
    del values
    gc.collect()
    assert watched() is None
    results[0].save("a.png")
    results[1].save("a.stl")


def test_a_mesh_is_saved_at_a_scale():
    mesh = isolens.mesh(ball(), level=0)
    mesh.save("whole.npz")
    mesh.save("half.npz", scale=0.5)
    assert np.array_equal(np.load("half.npz")["vertices"] * 2, np.load("whole.npz")["vertices"])
    with pytest.raises(isolens.UsageError, match=r"^scale: "):
        mesh.save("none.npz", scale=0)


@pytest.mark.parametrize("dtype", ["f4", "i8"])
def test_a_change_in_place_is_seen_unless_the_array_was_copied(dtype):
    values = (ball(4) * 9).astype(dtype)
    scene, volume = isolens.Scene(values, level=0.5, **SMALL), isolens.open(values)
    frozen = isolens.Scene(values, level=0.5, copy=True, **SMALL)
    before = scene.render()
    values[:] = ball(8) * 9
    assert same_pixels(frozen.render(), before)
    assert not same_pixels(scene.render(), before)
    assert scene.mesh().area == isolens.mesh(volume, level=0.5).area == isolens.mesh(values, level=0.5).area


def test_masked_values_are_no_data():
    values = ball()
    hidden = np.zeros(values.shape, bool)
    hidden[:9] = True
    expected = isolens.mesh(np.where(hidden, np.nan, values), level=0)
    assert isolens.mesh(np.ma.array(values, mask=hidden), level=0).volume == expected.volume
    assert expected.volume < 0.7 * isolens.mesh(values, level=0).volume


def test_labels_are_those_of_the_command():
    values = ball()
    labels = (values > 0) * 7 + (values > 4) * 1000
    np.save("labels.npy", labels)
    np.save("values.npy", values)
    expected = command("labels", "labels.npy", "--intensity", "values.npy", "--spacing", "1,1,2")["labels"]
    assert [row["label"] for row in expected] == [7, 1007]
    assert expected[1]["mean"] == pytest.approx(values[labels == 1007].mean())
    with warnings.catch_warnings(action="ignore"):
        for source, intensity in [(labels, values), ("labels.npy", "values.npy"), (labels, isolens.open(values))]:
            assert isolens.labels(source, intensity, spacing=(1, 1, 2)) == expected
    assert isolens.labels(values, level=0)[0]["voxels"] == (values >= 0).sum()
    assert [row["name"] for row in isolens.labels(labels, label_name={7: "rind, outer"}, labels=[7])] == ["rind, outer"]


def test_a_file_gives_its_real_values_and_its_geometry():
    folder = ROOT / "tests/io/files/turned"
    for name in ("scaled.mnc", "itk.nii.gz", "implicit.dcm"):
        facts, volume = command("info", folder / name), isolens.open(folder / name)
        assert volume.shape == volume.array.shape == tuple(facts["dims"][::-1])
        assert [volume.array.min(), volume.array.max()] == pytest.approx([facts["min"], facts["max"]], rel=1e-5)
        assert volume.index_to_world[:3] == pytest.approx(np.array(facts["index_to_world"]))
        assert volume.units == facts["units"]


def test_a_list_of_files_is_a_series():
    for step in (10, 2):
        np.save(f"step{step}.npy", ball(step))
    assert np.array_equal(isolens.open(["step10.npy", "step2.npy"]).array, [ball(2), ball(10)])


def test_an_added_array_lies_on_the_grid_of_the_first_volume():
    file = ROOT / "tests/io/files/turned/itk.nii.gz"
    volume = isolens.open(file)
    level = float(volume.array.mean())
    both = isolens.mesh(file, add=volume.array, level=[level, level], surface_volume=[0, 1], cap=True)
    first, second = (both.vertices[surface.vertex_rows] for surface in both.surfaces)
    assert np.array_equal(first, second)
    placed = isolens.mesh(volume.array, index_to_world=volume.index_to_world, level=level, cap=True)
    assert np.array_equal(placed.vertices, first)
    values = ball(shape=(24, 24, 24))
    turned = isolens.mesh(values, add=values, axes="xyz", spacing=(1, 2, 3), level=[0, 0], surface_volume=[0, 1])
    assert np.array_equal(*np.split(turned.vertices, 2))


def test_an_array_lies_like_the_volume_that_it_was_made_from():
    head = isolens.open("head:24")
    mask = isolens.open(head.array > 0, like=head)
    assert (mask.spacing, mask.units) == (head.spacing, head.units)
    assert np.array_equal(mask.index_to_world, head.index_to_world)
    with pytest.raises(isolens.UsageError, match=r"shape .* is \(20, 24, 28\)"):
        isolens.open(ball(), like=head)


def test_labels_with_only_a_spacing_are_paired_by_voxel():
    head = isolens.open("head:24")
    mask = head.array > 0
    (row,) = isolens.labels(mask, head, spacing=head.spacing)
    assert row["mean"] == pytest.approx(head.array[mask].mean())


def test_an_array_of_another_shape_is_pointed_out():
    with pytest.raises(isolens.UsageError, match="axes='xyz'"):
        isolens.labels(ball() > 0, ball().T)
    with pytest.warns(isolens.IsolensWarning, match="add: its shape"):
        isolens.Scene(ball(), add=ball().T)


@pytest.mark.parametrize("source", ["array", "copied array", "a.npy", "sphere:12"])
def test_a_volume_can_go_to_another_process(source):
    np.save("a.npy", ball())
    given = ball() if source.endswith("array") else source
    volume = isolens.open(given, spacing=(1, 2, 3), derive="gradient", copy=source == "copied array")
    copy = pickle.loads(pickle.dumps(volume))
    assert np.array_equal(copy.array, volume.array)
    assert copy.spacing == (1, 2, 3)


def test_a_mesh_can_go_to_another_process():
    mesh = isolens.mesh(ball(), level=0)
    copy = pickle.loads(pickle.dumps(mesh))
    assert np.array_equal(copy.faces, mesh.faces)
    assert copy.volume == mesh.volume
