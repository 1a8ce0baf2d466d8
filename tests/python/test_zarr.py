"""Stores that zarr-python writes and reads, on a disk and behind a server on this machine."""

import gzip
import json
import shutil
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from support import SMALL, ball, command, python, same_pixels

import isolens

zarr = pytest.importorskip("zarr")
numcodecs = pytest.importorskip("numcodecs")
codecs = zarr.codecs

LAYOUTS = {
    "zstd": {},
    "plain": {"compressors": None},
    "blosc": {"compressors": codecs.BloscCodec(cname="lz4", shuffle="bitshuffle")},
    "checked": {"compressors": [codecs.GzipCodec(), codecs.Crc32cCodec()]},
    "big": {"serializer": codecs.BytesCodec(endian="big")},
    "transposed": {"filters": [codecs.TransposeCodec(order=(1, 2, 0))]},
    "dotted": {"chunk_key_encoding": {"name": "default", "separator": "."}},
    "shards": {"shards": (8, 10, 12)},
    "index first": {"shards": {"shape": (4, 10, 6), "index_location": "start"}},
    "2": {"zarr_format": 2, "compressors": numcodecs.Blosc()},
    "2 fortran": {"zarr_format": 2, "order": "F", "compressors": numcodecs.Zlib()},
    "2 lz4": {"zarr_format": 2, "compressors": numcodecs.LZ4(), "chunk_key_encoding": {"name": "v2", "separator": "/"}},
}


def write_array(path, dtype="int16", **layout):
    """Some chunks hold only the fill value, and so are left out."""
    values = (np.arange(11 * 13 * 17).reshape(11, 13, 17) % 101).astype(dtype)
    values[:4] = values[8:, 10:] = 3
    zarr.create_array(path, shape=values.shape, dtype=dtype, chunks=(4, 5, 6), fill_value=3, **layout)[:] = values
    return values


def forget_separator():
    description = json.loads(Path("a.zarr/.zarray").read_text())
    del description["dimension_separator"]
    Path("a.zarr/.zarray").write_text(json.dumps(description))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_array(layout):
    values = write_array("a.zarr", **LAYOUTS[layout])
    assert np.array_equal(isolens.open("a.zarr").array, values)


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", ">u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"])
def test_each_type_gives_the_array(dtype, version):
    values = write_array("a.zarr", dtype, zarr_format=version)
    assert np.array_equal(isolens.open("a.zarr").array, values)


@pytest.mark.parametrize("version", [2, 3])
def test_an_image_has_its_pyramid_times_channels_and_place(version):
    values = np.random.default_rng(1).integers(0, 999, (3, 2, 8, 12, 16)).astype("u2")
    axes = [{"name": "t", "type": "time"}, {"name": "c", "type": "channel"}]
    axes += [{"name": name, "type": "space", "unit": "micrometer"} for name in "zyx"]
    group = zarr.create_group("a.zarr", zarr_format=version)
    datasets = []
    for level, step in enumerate((1, 2)):
        group.create_array(str(level), data=values[..., ::step, ::step], chunks=(2, 1, 5, 5, 5))
        scale = {"type": "scale", "scale": [1, 1, 4, 3 * step, 2 * step]}
        shift = {"type": "translation", "translation": [0, 0, 7, 6, 5]}
        datasets.append({"path": str(level), "coordinateTransformations": [scale, shift]})
    channels = [{"label": "DAPI", "color": "0000FF"}, {"label": "GFP", "color": "00FF00"}]
    image = {"multiscales": [{"axes": axes, "datasets": datasets}], "omero": {"channels": channels}}
    group.attrs.update({"ome": {"version": "0.5", **image}} if version == 3 else image)

    facts = command("info", "a.zarr")
    assert facts["resolutions"] == [[16, 12, 8], [8, 6, 8]]
    assert facts["index_to_world"] == [[2, 0, 0, 5], [0, 3, 0, 6], [0, 0, 4, 7]]
    assert facts["channels"] == [{"name": "DAPI", "colour": "#0000ff"}, {"name": "GFP", "colour": "#00ff00"}]
    assert facts["time_steps"] == 3
    assert np.array_equal(isolens.open("a.zarr").array.reshape(values.shape), values)
    command("render", "a.zarr", "--volume-render", "mip", "--size", "9x9", "-o", "a.png", "--save-scene", "a.json")
    assert "#00ff00" in Path("a.json").read_text()
    with pytest.raises(isolens.UsageError, match="give the path"):
        isolens.open(group)
    coarse = isolens.open("a.zarr", resolution=1)
    assert np.array_equal(coarse.array.ravel(), values[..., ::2, ::2].ravel())
    assert tuple(coarse.spacing) == (4, 6, 4)


def write_image_in_units(of_z, of_others):
    units = {"z": of_z, "y": of_others, "x": of_others}
    axes = [{"name": name, "type": "space", "unit": unit} for name, unit in units.items()]
    dataset = {"path": "0", "coordinateTransformations": [{"type": "scale", "scale": [500, 3, 2]}]}
    attributes = {"multiscales": [{"axes": axes, "datasets": [dataset]}]}
    zarr.create_group("a.zarr", zarr_format=2, attributes=attributes).create_array("0", data=ball())


def test_the_unit_of_x_serves_all_axes():
    write_image_in_units("nanometer", "micrometer")
    assert tuple(isolens.open("a.zarr").spacing) == pytest.approx((2, 3, 0.5))


@pytest.mark.parametrize("units", [("parsec", "micrometer"), (None, "micrometer"), ("yard", "foot")])
def test_units_that_cannot_be_compared_get_a_warning(units):
    write_image_in_units(*units)
    with pytest.warns(isolens.IsolensWarning, match="units of x and z cannot be compared"):
        assert tuple(isolens.open("a.zarr").spacing) == (2, 3, 500)


def test_zarr_python_reads_a_converted_pyramid():
    values = np.random.default_rng(1).random((140, 20, 270), np.float32)
    np.save("a.npy", values)
    written = command("convert", "a.npy", "--spacing", "1,9,1", "--memory-limit", "1M", "-o", "a.ome.zarr")
    assert written["resolutions"] == [[270, 20, 140], [135, 20, 70], [68, 20, 35]]
    group = zarr.open_group("a.ome.zarr", mode="r")
    finest, halved = (group[dataset["path"]][0, 0] for dataset in group.attrs["multiscales"][0]["datasets"][:2])
    assert np.array_equal(finest, values)
    assert np.allclose(halved, values.reshape(70, 2, 20, 135, 2).mean((1, 4)))


class Counted:
    """A ball in an array of 8 GB, which has no voxels until it is sliced."""

    shape, dtype, chunks = (2000, 2000, 2000), np.dtype("u1"), (64, 64, 64)
    voxels_read = 0

    def __getitem__(self, key):
        z, y, x = (axis.astype(np.float32) - 1000 for axis in np.ogrid[key])
        self.voxels_read += z.size * y.size * x.size
        return (x * x + y * y + z * z < 40**2).astype("u1") * 200


def test_an_array_that_is_read_by_slicing_gives_the_mesh_of_a_crop():
    array = Counted()
    with pytest.warns(isolens.IsolensWarning, match="no resolution that is coarse enough"):
        mesh = isolens.mesh(array, level=100, crop=(950, 950, 950, 1050, 1050, 1050))
    assert mesh.volume == pytest.approx(4 / 3 * np.pi * 40**3, rel=0.01)
    assert np.allclose(mesh.vertices.mean(0), 1000, atol=0.01)
    assert array.voxels_read < 2000**3 / 50


def test_a_sliced_array_may_give_other_values_than_it_stores():
    class Scaled:
        shape, dtype = (330, 330, 330), np.dtype("i2")

        def __getitem__(self, key):
            z, y, x = np.broadcast_arrays(*np.ogrid[key])
            return np.ma.array(x / np.float32(512), np.float32, mask=(y == 1) & (z == 1))

    values = isolens.open(Scaled()).array
    assert values[0, 0, 256] == 0.5
    assert np.isnan(values[1, 1, 256])


def test_attributes_may_hold_nan_and_pack_the_values():
    values = write_array(
        "a.zarr", attributes={"note": 'NaN \\" NaN', "gap": np.nan, "scale_factor": 0.5, "add_offset": 1}
    )
    assert np.array_equal(isolens.open("a.zarr").array, values * 0.5 + 1)


@pytest.mark.parametrize(
    "layout",
    [
        {"attributes": {"scale_factor": 0.5, "_FillValue": -99}},
        {"attributes": {"scale_factor": 0.5, "missing_value": -99}},
        {"attributes": {"scale_factor": 0.5, "_ARRAY_DIMENSIONS": list("zyx")}, "fill_value": -99, "zarr_format": 2},
    ],
)
def test_what_xarray_marks_as_missing_is_nan(layout):
    values = np.arange(-100, -76, dtype="i2").reshape(2, 3, 4)
    zarr.create_array("a.zarr", data=values, **layout)
    assert np.array_equal(isolens.open("a.zarr").array, np.where(values == -99, np.nan, values / 2), equal_nan=True)


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
def test_a_missing_value_is_rounded_as_the_floats_of_its_array_are(dtype):
    values = np.arange(24, dtype=dtype).reshape(2, 3, 4)
    values[1, 1, 1] = -99.9
    zarr.create_array("a.zarr", data=values, attributes={"missing_value": -99.9})
    assert np.array_equal(isolens.open("a.zarr").array, np.where(values < 0, np.nan, values), equal_nan=True)


def test_integers_with_no_scale_keep_their_missing_values():
    values = np.arange(-9, 15, dtype="i2").reshape(2, 3, 4)
    zarr.create_array("a.zarr", data=values, attributes={"_FillValue": 0, "missing_value": -9})
    with pytest.warns(isolens.IsolensWarning, match="-9, count as values"):
        assert np.array_equal(isolens.open("a.zarr").array, values)


def test_neither_a_stray_folder_nor_a_fill_value_of_zero_blanks_an_array():
    values = np.arange(24.0).reshape(2, 3, 4)
    zarr.create_array("a.zarr", data=values, zarr_format=2, fill_value=0, attributes={"_ARRAY_DIMENSIONS": list("zyx")})
    forget_separator()
    Path("a.zarr/.ipynb_checkpoints").mkdir()
    assert np.array_equal(isolens.open("a.zarr").array, values)


def test_a_dataset_has_its_axes_by_name_and_says_that_its_coordinates_are_not_applied():
    values = np.arange(24.0).reshape(2, 3, 4)
    group = zarr.create_group("a.zarr")
    group.create_array("at 10:30", data=values, dimension_names=("lon", "lat", "depth"))
    group.create_array("depth", data=np.array([0, 10, 50, 200]))
    with pytest.warns(isolens.IsolensWarning, match="coordinates are not applied"):
        assert np.array_equal(isolens.open("a.zarr").array, values.T)


@pytest.mark.parametrize("names", [("time", "lat", "lon"), ("time", "lon", "lat"), ("lon", "lat", "time")])
def test_a_series_of_flat_fields_has_x_and_y_where_their_names_say(names):
    values = np.arange(24.0).reshape(2, 3, 4)
    zarr.create_array("a.zarr", data=values, dimension_names=names)
    expected = values.transpose([names.index(name) for name in ("time", "lat", "lon")])
    assert np.array_equal(isolens.open("a.zarr").array, expected)


def test_the_channels_of_an_early_flat_image_are_no_slices():
    group = zarr.create_group("a.zarr", zarr_format=2, attributes={"multiscales": [{"datasets": [{"path": "0"}]}]})
    group.create_array("0", data=np.ones((1, 4, 1, 6, 8)))
    with pytest.raises(isolens.InputError, match="2D image"):
        isolens.open("a.zarr")


def test_a_scale_that_was_corrected_later_counts():
    np.save("a.npy", ball())
    command("convert", "a.npy", "--index-to-world", "0,1,0,0,1,0,0,0,0,0,1,0", "-o", "a.zarr")
    assert command("info", "a.zarr")["index_to_world"][0] == [0, 1, 0, 0]
    attributes = json.loads(Path("a.zarr/.zattrs").read_text())
    attributes["multiscales"][0]["datasets"][0]["coordinateTransformations"][0]["scale"] = [1, 1, 5, 2, 2]
    Path("a.zarr/.zattrs").write_text(json.dumps(attributes))
    with pytest.warns(isolens.IsolensWarning, match="scale was changed"):
        assert tuple(isolens.open("a.zarr").spacing) == (2, 2, 5)


def test_labels_in_a_corner_of_a_large_store_are_found_and_never_averaged():
    array = zarr.create_array("a.zarr", shape=(560, 560, 560), dtype="u1", chunks=(70, 70, 70))
    array[3:40, 3:40, 3:20], array[3:40, 3:40, 21:45], array[3:40, 41:60, 3:45] = 10, 77, 200
    command("convert", "a.zarr", "-o", "b.zarr")
    assert set(np.unique(zarr.open("b.zarr/2", mode="r")[:])) == {0, 10, 77, 200}


def test_a_large_zarr_array_gives_the_picture_of_its_store():
    array = zarr.create_array("a.zarr", shape=(300, 500, 500), dtype="u1", chunks=(100, 100, 100))
    array[100:200, 200:300, 200:300] = 200
    settings = {"level": 100, "resolution": "auto", **SMALL}
    assert same_pixels(isolens.render(array, **settings), isolens.render("a.zarr", **settings))


@pytest.mark.parametrize(
    "layout", [{}, LAYOUTS["transposed"], LAYOUTS["2 fortran"], {"shards": (64, 200, 180)}], ids=range(4)
)
def test_a_store_that_outgrows_the_memory_streams_to_the_mesh_of_its_array(layout):
    """The block ends one voxel short of the borders of chunks, so its normals need the noise of the chunks beyond."""
    values = np.zeros((270, 500, 500), "i2")
    values[50:140, 90:210, 350:] = np.random.default_rng(0).integers(1, 90, (90, 120, 150))
    values[65:127, 101:199, 361:] += 100
    zarr.create_array("a.zarr", data=values, chunks=(64, 100, 90), **layout)
    found, expected = isolens.mesh("a.zarr", level=99.5, memory_limit="120M"), isolens.mesh(values, level=99.5)
    assert len(expected.faces) > 1000
    for array in ("vertices", "normals", "faces"):
        assert np.array_equal(getattr(found, array), getattr(expected, array))


class Files(BaseHTTPRequestHandler):
    """Serves the working directory. The server's `statuses` lists the failures that a path gets first."""

    def do_GET(self):
        self.server.requests.append(self.path)
        path = Path(self.path[1:].partition("?")[0])
        failures = self.server.statuses.get(self.path)
        if failures or not path.is_file():
            self.send_error(failures.pop(0) if failures else 404)
            return
        content, wanted = path.read_bytes(), self.server.has_ranges and self.headers["Range"]
        if wanted:
            first, last = wanted.removeprefix("bytes=").split("-")
            content = content[int(first) : int(last) + 1] if first else content[-int(last) :]
        self.send_response(206 if wanted else 200)
        if path.name in self.server.gzipped:
            content = gzip.compress(content)
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Files) as running:
        running.requests, running.statuses, running.has_ranges, running.gzipped = [], {}, True, []
        running.url = f"http://127.0.0.1:{running.server_port}/a.zarr"
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield running
        running.shutdown()


@pytest.mark.parametrize("has_ranges", [True, False])
@pytest.mark.parametrize("layout", ["zstd", "shards", "index first", "2"])
def test_a_server_gives_the_array(server, layout, has_ranges):
    server.has_ranges = has_ranges
    values = write_array("a.zarr", **LAYOUTS[layout])
    assert np.array_equal(isolens.open(server.url).array, values)


@pytest.mark.parametrize(("layout", "name"), [("zstd", "zarr.json"), ("2", ".zarray"), ("2", ".zattrs")])
def test_the_url_of_a_file_of_metadata_opens_its_store(server, layout, name):
    values = write_array("a.zarr", **LAYOUTS[layout])
    assert np.array_equal(isolens.open(f"{server.url}/{name}").array, values)
    server.requests.clear()
    with pytest.warns(isolens.IsolensWarning, match="its query"):
        assert np.array_equal(isolens.open(f"{server.url}/{name}?key=a/b").array, values)
    assert all(request.endswith("?key=a/b") for request in server.requests)


@pytest.mark.parametrize("layout", ["zstd", "2"])
def test_a_server_may_keep_the_metadata_gzipped(server, layout):
    server.gzipped = ["zarr.json", ".zarray", ".zattrs"]
    values = write_array("a.zarr", attributes={"add_offset": 1}, **LAYOUTS[layout])
    assert np.array_equal(isolens.open(server.url).array, values + 1)


def test_nested_chunks_are_found_though_the_metadata_does_not_say_so(server):
    values = write_array("a.zarr", **LAYOUTS["2 lz4"])
    forget_separator()
    assert np.array_equal(isolens.open("a.zarr").array, values)
    assert np.array_equal(isolens.open(server.url).array, values)


@pytest.mark.parametrize("separator", [".", "/"])
def test_a_lone_chunk_is_found_though_the_metadata_names_no_separator(server, separator):
    values = np.zeros((12, 12, 12), "u1")
    values[9, 1, 10] = 5
    keys = {"name": "v2", "separator": separator}
    zarr.create_array("a.zarr", data=values, chunks=(4, 4, 4), fill_value=0, zarr_format=2, chunk_key_encoding=keys)
    forget_separator()
    for store in ("a.zarr", server.url):
        assert np.array_equal(isolens.open(store).array, values)


def test_a_refused_key_is_an_error_unless_the_chunk_has_the_other_key(server):
    values = np.arange(24.0).reshape(2, 3, 4)
    zarr.create_array("a.zarr", data=values, chunks=values.shape, **LAYOUTS["2 lz4"])
    forget_separator()
    server.statuses = {"/a.zarr/0.0.0": [403]}
    assert np.array_equal(isolens.open(server.url).array, values)
    server.statuses = {"/a.zarr/0/0/0": [403]}
    with pytest.raises(isolens.InputError, match=r"0/0/0.*status 403"):
        isolens.open(server.url)


def test_a_server_offers_each_image_of_bioformats2raw(server):
    group = zarr.create_group("a.zarr", zarr_format=2, attributes={"bioformats2raw.layout": 3})
    for number in range(3):
        image = group.create_group(str(number), attributes={"multiscales": [{"datasets": [{"path": "0"}]}]})
        image.create_array("0", data=np.full((1, 1, 2, 3, 4), number))
    assert isolens.open(server.url, array="2").array.max() == 2


def test_a_request_is_tried_again_and_then_is_an_error(server):
    values = write_array("a.zarr")
    server.statuses = {"/a.zarr/c/1/1/1": [503, 429]}
    assert np.array_equal(isolens.open(server.url).array, values)
    for statuses in ([503] * 3, [403]):
        server.statuses = {"/a.zarr/c/1/1/1": list(statuses)}
        with pytest.raises(isolens.InputError, match=f"c/1/1/1.*status {statuses[0]}"):
            isolens.open(server.url)


def test_a_crop_fetches_little_of_a_store_with_no_pyramid(server):
    array = zarr.create_array("a.zarr", shape=(1024,) * 3, dtype="u1", chunks=(64,) * 3)
    array[10:20, 10:20, 10:20] = 200
    with pytest.warns(isolens.IsolensWarning) as caught:
        assert isolens.mesh(server.url, level=100, crop="0,0,0,40,40,40").area > 500
    assert len(server.requests) < 100
    assert any("hold only one value" in str(warning.message) for warning in caught)


def test_a_secure_server_must_have_a_trusted_certificate(server, monkeypatch):
    openssl = shutil.which("openssl") or pytest.skip("it needs openssl")
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=a -addext subjectAltName=IP:127.0.0.1 -keyout key -out crt"
    subprocess.run([openssl, *request.split()], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("crt", "key")
    accept = server.get_request
    server.get_request = lambda: (context.wrap_socket(accept()[0], server_side=True), None)
    values = write_array("a.zarr")
    url = server.url.replace("http:", "https:")
    with pytest.raises(isolens.InputError, match="certificate"):
        isolens.open(url)
    monkeypatch.setenv("SSL_CERT_FILE", "crt")
    assert np.array_equal(isolens.open(url).array, values)


def test_a_stored_scene_fetches_nothing_until_it_is_allowed(server):
    zarr.create_array("a.zarr", data=ball())
    command("render", server.url, "--level", 0, "--size", "96x64", "-o", "a.png", "--save-scene", "a.json")
    assert json.loads(Path("a.json").read_text())["volumes"][0]["path"] == server.url
    command("render", server.url.replace("//", "//me:secret@"), "--size", "9x9", "-o", "c.png")
    assert b"secret" not in Path("c.png").read_bytes()
    server.requests.clear()
    for words in (["render", "a.json", "-o", "b.png"], ["info", "a.png"], ["test", "a.png"]):
        refusal = python("-m", "isolens", *words, check=False)
        assert refusal.returncode == 2
        assert "--allow-network" in refusal.stdout + refusal.stderr
    with pytest.raises(isolens.UsageError, match="allow_network"):
        isolens.render("a.json")
    assert not server.requests
    assert command("test", "a.png", "--allow-network")["passed"] == 1
    assert isolens.mesh("a.json", allow_network=True).area > 0
