"""Writes the files in files/ with other projects' writers. kept_files_test.cpp says what each must hold.

usage: python make_files.py
needs: numpy ase emdfile h5py imagecodecs mrcfile netCDF4 nibabel pillow pydicom pynrrd scipy SimpleITK
  tifffile vtk, and OpenJPEG's opj_compress
"""

import bz2
import gzip
import io
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import ase.io.xsf
import emdfile
import h5py
import imagecodecs
import mrcfile
import netCDF4
import nibabel
import nrrd
import numpy as np
import pydicom
import scipy.io
import SimpleITK
import tifffile
import vtk
from PIL import Image
from pydicom import uid
from vtk.util.numpy_support import numpy_to_vtk

ROOT = Path(__file__).parent / "files"
SPACING = (2.0, 3.0, 4.0)
ORIGIN = (5.0, 6.0, 7.0)
# A quarter turn about z, row by row.
TURN = (0, -1, 0, 1, 0, 0, 0, 0, 1)


def ramp(dtype: str, frames: int = 1) -> Any:
    """Of 7x5x3 voxels. The name of a file of unsigned values must say u8 or u16."""
    index = np.arange(105 * frames).reshape(frames, 3, 5, 7)
    values = {"u1": index, "u2": 300 * index}.get(dtype[-2:], 150 * index - 1000)
    return values.astype(dtype)[0 if frames == 1 else slice(None)]


def path(name: str) -> str:
    (ROOT / name).parent.mkdir(parents=True, exist_ok=True)
    return str(ROOT / name)


def write_itk() -> None:
    for name, dtype, is_packed in [
        ("placed/itk.mha", "i2", False),
        ("placed/itk_zlib_u16.mha", "u2", True),
        ("placed/itk.vtk", "f4", False),
        ("turned/itk.mha", "f8", True),
        ("turned/itk.nrrd", "i4", True),
        ("placed/itk.nrrd", "i2", False),
        ("turned/itk.nii", "f4", False),
        ("turned/itk.nii.gz", "i2", True),
        ("vectors/itk.mha", "i2", False),
    ]:
        is_vector = name.startswith("vectors")
        values = np.moveaxis(ramp(dtype, 2), 0, -1) if is_vector else ramp(dtype)
        image = SimpleITK.GetImageFromArray(values, isVector=is_vector)
        image.SetSpacing(SPACING)
        image.SetOrigin(ORIGIN)
        if name.startswith("turned"):
            image.SetDirection(TURN)
        SimpleITK.WriteImage(image, path(name), is_packed)


def vtk_image(values: Any, on_cells: bool = False) -> Any:
    image = vtk.vtkImageData()
    extra = int(on_cells)
    image.SetExtent(1, 7 + extra, -2, 2 + extra, 3, 5 + extra)
    image.SetSpacing(SPACING)
    image.SetOrigin(np.array(ORIGIN) - (np.array([1, -2, 3]) + extra / 2) * SPACING)
    data = image.GetCellData() if on_cells else image.GetPointData()
    if values.ndim == 3:
        other = numpy_to_vtk(np.zeros((105, 3), "u1"), deep=True)
        other.SetName("a vector")
        data.AddArray(other)
    array = numpy_to_vtk(values.reshape(105, -1), deep=True)
    array.SetName("the values")
    data.SetScalars(array)
    return image


def write_with(writer: Any, image: Any, name: str, *settings: str) -> None:
    writer.SetInputData(image)
    writer.SetFileName(path(name))
    for setting in settings:
        getattr(writer, setting)()
    writer.Write()


def write_vtk() -> None:
    for name, dtype, settings in [
        ("ascii", "f4", ["SetDataModeToAscii"]),
        ("inline", "i2", ["SetDataModeToBinary", "SetCompressorTypeToNone"]),
        ("inline_zlib_wide", "i8", ["SetDataModeToBinary", "SetHeaderTypeToUInt64"]),
        ("appended_big", "i4", ["SetByteOrderToBigEndian"]),
        ("raw_u16", "u2", ["EncodeAppendedDataOff", "SetCompressorTypeToNone"]),
        ("raw_lz4", "f8", ["EncodeAppendedDataOff", "SetCompressorTypeToLZ4"]),
        ("lzma", "f4", ["SetCompressorTypeToLZMA"]),
    ]:
        writer = vtk.vtkXMLImageDataWriter()
        writer.SetBlockSize(256)
        write_with(writer, vtk_image(ramp(dtype)), f"placed/{name}.vti", *settings)
    cells = vtk_image(ramp("i2"), on_cells=True)
    vectors = vtk_image(np.moveaxis(ramp("i2", 2), 0, -1))
    turned = vtk_image(ramp("i2"))
    turned.SetExtent(0, 6, 0, 4, 0, 2)
    turned.SetOrigin(ORIGIN)
    turned.SetDirectionMatrix(TURN)
    for image, name in [(cells, "placed/cells"), (vectors, "vectors/vtk"), (turned, "turned/vtk")]:
        write_with(vtk.vtkXMLImageDataWriter(), image, f"{name}.vti")
    cells.GetCellData().GetArray("a vector").SetComponentName(2, "only the last has a name")
    write_with(vtk.vtkDataSetWriter(), cells, "placed/cells.vtk", "SetFileTypeToBinary")
    write_with(vtk.vtkDataSetWriter(), vectors, "vectors/vtk.vtk", "SetFileTypeToBinary")
    write_with(vtk.vtkDataSetWriter(), vtk_image(ramp("f8")), "placed/ascii.vtk")
    write_with(vtk.vtkDataSetWriter(), vtk_image(ramp("u1")), "placed/ascii_u8.vtk")


def rectilinear(image: Any, coordinates: list[Any]) -> Any:
    grid = vtk.vtkRectilinearGrid()
    grid.SetExtent(image.GetExtent())
    for axis, numbers in zip("XYZ", coordinates, strict=True):
        getattr(grid, f"Set{axis}Coordinates")(numpy_to_vtk(numbers, deep=True))
    grid.GetPointData().ShallowCopy(image.GetPointData())
    grid.GetCellData().ShallowCopy(image.GetCellData())
    return grid


def write_rectilinear() -> None:
    points = [np.array([1, 2, 4, 8, 16, 32, 64], "f4"), np.array([9, 6, 3, 0, -3], "i4"), np.array([0, 0.5, 2])]
    # The centres of these cells are the points above.
    edges = [np.array([0.5, 1.5, 2.5, 5.5, 10.5, 21.5, 42.5, 85.5]), 10.5 - 3 * np.arange(6)]
    edges.append(np.array([-0.25, 0.25, 0.75, 3.25]))
    on_points = rectilinear(vtk_image(ramp("f4")), points)
    on_cells = rectilinear(vtk_image(ramp("i2"), on_cells=True), edges)
    write_with(vtk.vtkXMLRectilinearGridWriter(), on_points, "stretched/ascii.vtr", "SetDataModeToAscii")
    write_with(vtk.vtkXMLRectilinearGridWriter(), on_cells, "stretched/cells.vtr", "SetByteOrderToBigEndian")
    write_with(vtk.vtkDataSetWriter(), on_points, "stretched/binary.vtk", "SetFileTypeToBinary")
    write_with(vtk.vtkDataSetWriter(), on_cells, "stretched/cells.vtk")
    even = [first + step * np.arange(count) for first, step, count in zip(ORIGIN, SPACING, (7, 5, 3), strict=True)]
    write_with(vtk.vtkXMLRectilinearGridWriter(), rectilinear(vtk_image(ramp("f8")), even), "placed/even.vtr")


def add_array(data: Any, name: str, values: Any) -> None:
    array = numpy_to_vtk(values.reshape(-1), deep=True)
    array.SetName(name)
    data.AddArray(array)


def write_vtk_masks() -> None:
    """The first two planes along x have no data, and so has the last cell."""
    image = vtk.vtkImageData()
    image.SetDimensions(7, 5, 3)
    image.SetSpacing(SPACING)
    image.SetOrigin(ORIGIN)
    valid = np.ones((3, 5, 7), "i1")
    add_array(image.GetPointData(), "vtkValidPointMask", valid)
    add_array(image.GetPointData(), "wave", ramp("i2"))
    image.AllocatePointGhostArray()
    image.AllocateCellGhostArray()
    write_with(vtk.vtkXMLImageDataWriter(), image, "placed/nothing_masked.vti", "SetDataModeToAscii")

    valid[:, :, 0] = 0
    add_array(image.GetPointData(), "vtkValidPointMask", valid)
    add_array(image.GetCellData(), "on cells", np.arange(48, dtype="f4"))
    for point in range(1, 105, 7):
        image.BlankPoint(point)
    image.BlankCell(47)
    write_with(vtk.vtkXMLImageDataWriter(), image, "masked/image.vti")
    write_with(vtk.vtkDataSetWriter(), image, "masked/text.vtk")
    write_with(vtk.vtkDataSetWriter(), image, "masked/binary.vtk", "SetFileTypeToBinary")
    write_with(vtk.vtkHDFWriter(), image, "masked/image.vtkhdf")


def turned_affine() -> Any:
    """It leads to RAS."""
    affine = np.eye(4)
    affine[:3] = np.column_stack([np.reshape(TURN, (3, 3)) * SPACING, ORIGIN])
    return np.diag([-1, -1, 1, 1]) @ affine


def write_freesurfer() -> None:
    for name, values in [
        ("turned/nibabel.mgh", ramp("i2")),
        ("turned/nibabel_float.mgh.gz", ramp("f4")),
        ("turned/nibabel_u16.mgh", ramp("u2")),
        ("frames/nibabel_u8.mgh", ramp("u1", 2)),
        ("frames/nibabel.mgh", ramp("i4", 2)),
    ]:
        packed = nibabel.MGHImage(values.T, turned_affine()).to_bytes()
        Path(path(name)).write_bytes(gzip.compress(packed, mtime=0) if name.endswith(".gz") else packed)


def write_spm() -> None:
    """Each places the first frame as the folder "turned" does."""
    matrix = turned_affine()
    matrix[:, 3] = matrix @ [-1, -1, -1, 1]
    unflipped = np.diag([-1, 1, 1, 1]) @ matrix
    scipy.io.savemat(path("spm/level_4.mat"), {"M": unflipped}, format="4")
    scipy.io.savemat(path("spm/level_5.mat"), {"note": "text", "M": np.eye(4), "mat": matrix})
    scipy.io.savemat(path("spm/compressed_integers.mat"), {"M": unflipped.astype("i2")}, do_compression=True)
    scipy.io.savemat(path("spm/moving.mat"), {"mat": np.dstack([matrix, np.eye(4)])}, do_compression=True)


def write_xsf() -> None:
    atoms = ase.Atoms("OH", [(5, 6, 7), (5, 6, 8)], cell=(9, 9, 9), pbc=True)
    spans = (np.reshape(TURN, (3, 3)) * SPACING * (6, 4, 2)).T
    with Path(path("turned/ase.xsf")).open("w") as file:
        ase.io.xsf.write_xsf(file, [atoms], data=ramp("f8").T, origin=ORIGIN, span_vectors=spans)


def write_minc(name: str, values: Any, order: str, limits: Any = None, **attributes: Any) -> None:
    """The fastest axis is yspace, so that the volume is placed as the folder "turned" has it."""
    with h5py.File(path(name), "w", libver="latest") as file:
        image = file.create_dataset("minc-2.0/image/0/image", data=values)
        image.attrs.update({"dimorder": np.bytes_(order)} | attributes)
        for end, limit in zip(("min", "max"), limits or (), strict=False):
            file[f"{image.name}-{end}"] = np.array(limit, "f8")
        for axis, start, step, more in [
            ("yspace", -6, -2, {}),
            ("xspace", 5, -3, {"direction_cosines": [-2.0, 0, 0]}),
            ("zspace", 0.7, 0.4, {"units": np.bytes_("cm")}),
        ]:
            dimension = file.create_dataset(f"minc-2.0/dimensions/{axis}", data=0)
            dimension.attrs.update({"start": float(start), "step": float(step)})
            dimension.attrs.update(more)


def write_mincs() -> None:
    order = "zspace,xspace,yspace"
    write_minc("turned/reals.mnc", ramp("f4"), order, (0, 1), valid_range=[0, 1])
    write_minc("turned/scaled.mnc", ramp("u1"), order, (-1000, 150 * 255 - 1000))
    write_minc("turned/labels_u8.mnc", ramp("u1"), order)
    lowest = ramp("f8", 2)[:, :, 0, 0]
    slices = np.broadcast_to(ramp("u1")[0].astype("i2") - 9, (2, 3, 5, 7))
    limits = (lowest, lowest + 150 * 34)
    write_minc("frames/by_slice.mnc", slices, f"time,{order}", limits, valid_range=[25, -9])
    write_minc("vectors/minc.mnc", np.moveaxis(ramp("f4", 2), 0, -1), f"{order},vector_dimension")
    write_minc("warned/clamped.mnc", ramp("u1"), order, (0, 1), valid_range=[0, 100], complete=np.bytes_("false"))
    write_minc("refused/odd_limits.mnc", ramp("u1"), order, ([0] * 5, [1] * 5))
    write_minc("refused/slice_in_time.mnc", ramp("u1"), "time,xspace,yspace")


def write_microscopy_hdf5() -> None:
    with h5py.File(path("placed/tomviz.emd"), "w", libver="latest") as file:
        group = file.create_group("data/tomography")
        group.attrs["emd_group_type"] = 1
        group["data"] = ramp("i2").T
        group["tomviz_scalars/other"] = ramp("u1").T
        for axis, name in enumerate("xyz"):
            group[f"dim{axis + 1}"] = ORIGIN[axis] + SPACING[axis] * np.arange((7, 5, 3)[axis])
            group[f"dim{axis + 1}"].attrs.update({"name": name, "units": "[n_m]"})
    axes = {"dims": [[7, 11], [6, 9], [5, 7]], "dim_units": ["A"] * 3}
    emdfile.save(path("placed/emdfile.emd"), emdfile.Array(ramp("f4"), **axes), mode="o")
    stack = emdfile.Array(ramp("i2", 2), slicelabels=["a", "b"], **axes)
    emdfile.save(path("frames/stack.emd"), stack, mode="o")

    with h5py.File(path("placed/imaris.ims"), "w", libver="latest") as file:
        channel = file.create_group("DataSet/ResolutionLevel 0/TimePoint 0/Channel 0")
        channel["Data"] = np.pad(ramp("f4"), [(0, 1), (0, 3), (0, 1)])
        image = file.create_group("DataSetInfo/Image")
        image.attrs["Unit"] = np.array(list("nm"), "S1")
        for axis, size in enumerate((7, 5, 3)):
            channel.attrs[f"ImageSize{'XYZ'[axis]}"] = np.array(list(str(size)), "S1")
            for end, index in [("Min", -0.5), ("Max", size - 0.5)]:
                image.attrs[f"Ext{end}{axis}"] = np.array(list(str(ORIGIN[axis] + SPACING[axis] * index)), "S1")
    with h5py.File(path("turned/chimera.cmap"), "w", libver="latest") as file:
        file["Chimera/image1/data_zyx"] = ramp("f4")
        turn = {"rotation_axis": [0, 0, 2], "rotation_angle": 90}
        file["Chimera/image1"].attrs.update({"step": SPACING, "origin": ORIGIN} | turn)
    with h5py.File(path("placed/eman.hdf"), "w", libver="latest") as file:
        file["MDF/images/0/image"] = ramp("f4")
        for name, numbers in [("apix", SPACING), ("origin", ORIGIN)]:
            file["MDF/images/0"].attrs.update({f"EMAN.{name}_{a}": numbers[i] for i, a in enumerate("xyz")})


def write_mrc() -> None:
    for name, dtype in [("big", ">i2"), ("big_float", ">f4"), ("u16", "<u2")]:
        with mrcfile.new(path(f"placed/{name}.mrc"), ramp(dtype)) as file:
            file.voxel_size = SPACING
            file.header.origin = ORIGIN
            file.header.label[0] = b"ramp"
    with mrcfile.new(path("turned/chimera.mrc"), ramp("i2")) as file:
        file.voxel_size = SPACING
        file.header.origin = ORIGIN
        file.header.label[0] = b"Chimera rotation: %12.8f %12.8f %12.8f %12.8f" % (0, 0, -1, 270)
    with mrcfile.new(path("frames/half_u8.mrc"), ramp("u1", 2).astype("f2")) as file:
        file.header.label[0] = b"ramp"


def write_tiff() -> None:
    def write(name: str, values: Any, **options: Any) -> None:
        tifffile.imwrite(path(f"{name}.tif"), values, **({"photometric": "minisblack"} | options))

    write("plain/lzw_u16", ramp("u2"), compression="lzw", predictor=True, rowsperstrip=2)
    write("plain/big_tiles", ramp("f4"), bigtiff=True, byteorder=">", tile=(16, 16), compression="zlib")
    write("plain/zstd", ramp("f8"), compression="zstd", predictor=True)
    write("plain/packbits_u8", ramp("u1"), compression="packbits", metadata=None)
    write("plain/seven_bits_u8", ramp("u1"), bitspersample=7)
    write("plain/as_colours", ramp("i2"), photometric="rgb", planarconfig="separate")
    write("frames/shaped", ramp("i4", 2))
    write("vectors/contiguous", np.moveaxis(ramp("i2", 2), 0, -1), planarconfig="contig")
    write("vectors/separate", np.moveaxis(ramp("i2", 2), 0, 1), planarconfig="separate")
    imagej = {"imagej": True, "resolution": (1 / 2, 1 / 3)}
    place = {"axes": "ZYX", "spacing": 4, "unit": "um", "xorigin": -2.5, "yorigin": -2, "zorigin": -1.75}
    write("placed/imagej", ramp("f4"), metadata=place, **imagej)
    write("placed/imagej_one_page_u16", ramp("u2"), metadata=place, byteorder=">", truncate=True, **imagej)
    write("frames/imagej_u8", np.moveaxis(ramp("u1", 2), 0, 1), metadata={"axes": "ZCYX"}, **imagej)
    write("frames/ome", np.moveaxis(ramp("i2", 2), 0, 1), ome=True, metadata={"axes": "ZTYX"})
    sizes = {"PhysicalSizeX": 2, "PhysicalSizeY": 3, "PhysicalSizeZ": 4000, "PhysicalSizeZUnit": "nm"}
    write("spaced/ome", ramp("i2"), ome=True, metadata={"axes": "ZYX"} | sizes)
    write("vectors/channels_last", np.moveaxis(ramp("i2", 2), 0, -1), metadata={"axes": "ZYXC"})
    write("plain/named_axes", ramp("i2").T, metadata={"axes": "XYZ"})
    downwards = {"axes": "ZYX", "spacing": -4, "unit": "um"}
    per_cm = {"resolution": (1e4 / 2, 1e4 / 3), "resolutionunit": "CENTIMETER"}
    write("spaced/imagej_cm_downwards_u8", ramp("u1"), imagej=True, metadata=downwards, **per_cm)
    write("warned/ome_slice", ramp("u1")[0], ome=True)
    write("warned/bottom_up", ramp("u1"), extratags=[(274, "H", 1, 4, False)])
    write("warned/per_cm", ramp("u1"), resolution=(2e4, 4e4), resolutionunit="CENTIMETER")
    write("warned/oblong", ramp("u1"), resolution=(2, 1), resolutionunit="NONE")
    write("plain/screen_dots_u8", ramp("u1"), resolution=(72, 72), resolutionunit="INCH")
    write("refused/odd_jpeg_12", ramp("u1").astype("u2"), compression="jpeg", bitspersample=12)
    write("refused/narrow_jpeg", ramp("u1"), compression="jpeg", metadata=None)
    with tifffile.TiffFile(path("refused/narrow_jpeg.tif"), mode="r+") as narrow:
        for page in narrow.pages:
            page.aspage().tags["ImageWidth"].overwrite(9)
    for suffix in ("tif", "png"):
        Image.fromarray(ramp("u1")[0]).save(path(f"warned/per_inch.{suffix}"), dpi=(254, 127))
    with tifffile.TiffWriter(path("plain/ome_after_thumbnail_u8.tif"), ome=True) as file:
        file.write(np.zeros((2, 3), "u1"), subfiletype=1)
        file.write(ramp("u1"), photometric="minisblack", metadata={"axes": "ZYX"})
        file.write(np.zeros((5, 7), "u1"))
    for z, number in enumerate([9, 10, 11]):
        write(f"plain/tiff_slices/z{number}", ramp("i2")[z])
        Image.fromarray(ramp("u2")[z]).save(path(f"plain/png_u16/z{number}.png"))
        Image.fromarray(ramp("u1")[z]).convert("RGBA").save(path(f"plain/png_rgba_u8/z{number}.png"))


def write_channels() -> None:
    """Writes three time steps of two channels, which channels_test.cpp describes."""
    values = ramp("u2", 6).reshape(2, 3, 3, 5, 7) % 1000
    names = ["DAPI", "\u03b1-tubulin"]
    channels = {"Name": names, "Color": [0x0080FFFF, 0xFF00FFFF - 2**32]}
    grey = {"photometric": "minisblack"}
    tifffile.imwrite(
        path("channels/ome.tif"), values, ome=True, metadata={"axes": "CTZYX", "Channel": channels}, **grey
    )
    tifffile.imwrite(path("channels/tifffile.tif"), values[:, 0], metadata={"axes": "CZYX"}, **grey)

    hyperstack = np.moveaxis(values, 0, 2)
    tables = [np.outer(colour, np.arange(256) / 255).astype("u1") for colour in [(0, 128, 255), (255, 0, 255)]]
    named = {"axes": "TZCYX", "LUTs": tables, "Labels": names * 9}
    numbered = {"axes": "TZCYX", "Labels": [f"slice {number}" for number in range(18)]}
    tifffile.imwrite(path("channels/imagej.tif"), hyperstack, imagej=True, metadata=named)
    tifffile.imwrite(path("channels/imagej_numbered.tif"), hyperstack, imagej=True, metadata=numbered)
    one_page = {"byteorder": ">", "truncate": True}
    tifffile.imwrite(path("channels/imagej_one_page.tif"), hyperstack, imagej=True, metadata=named, **one_page)


def write_numpy() -> None:
    np.save(path("plain/fortran.npy"), np.asfortranarray(ramp(">i2")))
    whole = Path(path("plain/fortran.npy")).read_bytes()
    Path(path("packed/fortran.npy.bz2")).write_bytes(bz2.compress(whole))
    nrrd.write(path("plain/bzip2.nrrd"), ramp("i2"), {"encoding": "bzip2"}, index_order="C")
    np.savez_compressed(path("frames/two_arrays.npz"), values=ramp("i2", 2), other=np.zeros((2, 3, 4)))


def write_hdf5() -> None:
    with h5py.File(path("plain/gzip.h5"), "w", libver="latest") as file:
        file["a_list"] = [1, 2, 3]
        file["a_small_mask"] = np.eye(4, 6).reshape(2, 3, 4) > 0
        file.create_dataset("scan/values", data=ramp(">i2"), chunks=(2, 3, 4), compression="gzip", shuffle=True)
    with h5py.File(path("frames/lzf.h5"), "w") as file:
        file.create_dataset("values", data=ramp("i8", 2), chunks=(1, 3, 5, 7), compression="lzf")
    with h5py.File(path("spaced/fiji.h5"), "w") as file:
        attributes = file.create_dataset("values", data=np.arange(105, dtype="u1").reshape(3, 5, 7)).attrs
        attributes.update({"element_size_um": SPACING[::-1], "scale_factor": 150, "add_offset": -1000})
    # The oldest layout has no checksums, so a mutation gets as far as the dimensions.
    with h5py.File(path("placed/scales.h5"), "w") as file:
        values = file.create_dataset("values", data=ramp("f4").T)
        for axis, name in enumerate("xyz"):
            file[name] = ORIGIN[axis] + SPACING[axis] * np.arange(values.shape[axis])
            file[name].attrs.update({"axis": name.upper(), "units": np.bytes_("mm")})
            file[name].make_scale(name)
            values.dims[axis].attach_scale(file[name])
    with h5py.File(path("refused/sparse.h5"), "w", libver="latest") as file:
        file.create_dataset("values", (512, 512, 512), "u1", chunks=(64, 128, 128), compression="gzip")[0, 0, 0] = 1
    with h5py.File(path("placed/image.vtkhdf"), "w", libver="latest") as file:
        file["VTKHDF/PointData/values"] = ramp("f4")
        file["VTKHDF"].attrs.update({"WholeExtent": [0, 6, 0, 4, 0, 2], "Spacing": SPACING, "Origin": ORIGIN})
    with h5py.File(path("warned/narrow.vtkhdf"), "w", libver="latest") as file:
        file["VTKHDF/PointData/vectors"] = np.ones((6, 5, 2, 4), "u1")
        file["VTKHDF"].attrs["WholeExtent"] = [0, 1, 0, 4, 0, 5]
    with h5py.File(path("warned/filled.h5"), "w", libver="latest") as file:
        for name, dtype in [("reals", "f4"), ("integers", "i2")]:
            file.create_dataset(name, data=ramp(dtype)).attrs["_FillValue"] = np.array(14600, dtype)
        file["VTKHDF/PointData/bent"] = ramp("u1")
        file["minc-2.0/image/0/image"] = ramp("u1")
        file["DataSet/ResolutionLevel 0/Data"] = ramp("u1")
        file.create_dataset("tenths", data=ramp("f4") + np.float32(0.1)).attrs["missing_value"] = 14600.1
    with h5py.File(path("refused/elsewhere.h5"), "w", libver="latest") as file:
        file["link"] = h5py.ExternalLink("../plain/gzip.h5", "scan/values")
        file.create_dataset("outside", (3, 5, 7), "u1", external=[("elsewhere.h5", 0, 105)])


def add_axis(file: Any, name: str, values: Any, dtype: str = "f8", **attributes: Any) -> None:
    file.createDimension(name, len(values))
    axis = file.createVariable(name, dtype, (name,))
    axis.setncatts(attributes)
    axis[:] = values


def write_netcdf() -> None:
    with netCDF4.Dataset(path("placed/x_first.nc"), "w") as file:
        file.createDimension("time", None)
        add_axis(file, "x", 5 + 2 * np.arange(7), "f4")
        file["x"].setncattr_string("units", "m")
        add_axis(file, "north", 600 + 300 * np.arange(5), "i2", units="cm", axis="Y", scale_factor=100.0)
        add_axis(file, "depth", -7 - 4 * np.arange(3), units="meters", positive="down")
        file.createVariable("values", "f4", ("time", "x", "north", "depth"), zlib=True)[0] = ramp("f4").T
    with netCDF4.Dataset(path("warned/grids.nc"), "w") as file:
        add_axis(file, "x", np.arange(7), units="m")
        add_axis(file, "y", np.arange(5), units="m")
        add_axis(file, "stretched", [0, 1, 3], units="m")
        add_axis(file, "level", [900, 800, 700], units="hPa")
        for name, size in [("k", 3), ("j", 5), ("i", 7)]:
            file.createDimension(name, size)
        for name, first in [("uneven", "stretched"), ("pressure", "level"), ("partial", "k")]:
            file.createVariable(name, "u1", (first, "y", "x"))[:] = ramp("u1")
        file.createVariable("unfinished", "f4", ("k", "j", "i"))[:2] = ramp("f4")[:2]
        packed = file.createVariable("packed", "i1", ("k", "j", "i"), fill_value=-1)
        packed[:] = (ramp("u1") + 151).view("i1")
        packed.setncatts({"_Unsigned": "true", "scale_factor": 0.5, "add_offset": 10, "missing_value": np.int8(-105)})


def dicom_image(values: Any, syntax: str) -> Any:
    data = pydicom.Dataset()
    data.file_meta = pydicom.dataset.FileMetaDataset()
    data.file_meta.TransferSyntaxUID = syntax
    data.SOPClassUID = uid.EnhancedCTImageStorage
    data.SOPInstanceUID = "1.2.3.4"
    data.SeriesInstanceUID = "1.2.3"
    data.NumberOfFrames, data.Rows, data.Columns = values.shape
    data.SamplesPerPixel = 1
    data.PhotometricInterpretation = "MONOCHROME2"
    data.BitsAllocated = data.BitsStored = 8 * values.itemsize
    data.HighBit = data.BitsStored - 1
    data.PixelRepresentation = int(values.dtype.kind == "i")
    shared = {
        "PlaneOrientationSequence": [{"ImageOrientationPatient": [0, 1, 0, -1, 0, 0]}],
        "PixelMeasuresSequence": [{"PixelSpacing": [3, 2]}],
    }
    own = [{"PlanePositionSequence": [{"ImagePositionPatient": [5, 6, z]}]} for z in (15, 11, 7)]
    data.SharedFunctionalGroupsSequence = dicom_items([shared], False)
    data.PerFrameFunctionalGroupsSequence = dicom_items(own, True)
    return data


def dicom_items(items: list[Any], is_delimited: bool) -> list[Any]:
    sets = [pydicom.Dataset() for _ in items]
    for data, item in zip(sets, items, strict=True):
        data.is_undefined_length_sequence_item = is_delimited
        for name, value in item.items():
            setattr(data, name, dicom_items(value, is_delimited) if name.endswith("Sequence") else value)
            data[name].is_undefined_length = is_delimited and name.endswith("Sequence")
    return sets


def write_dicom() -> None:
    encoders: dict[str, Any] = {
        uid.JPEGLosslessSV1: lambda frame: imagecodecs.ljpeg_encode(frame.view("u2")),
        uid.JPEGLSLossless: lambda frame: imagecodecs.jpegls_encode(frame.view(f"u{frame.itemsize}")),
        uid.JPEG2000Lossless: lambda frame: imagecodecs.jpeg2k_encode(frame, codecformat="j2k"),
    }
    for name, dtype, syntax in [
        ("implicit", "i2", uid.ImplicitVRLittleEndian),
        ("big", ">i2", uid.ExplicitVRBigEndian),
        ("deflated", "i4", uid.DeflatedExplicitVRLittleEndian),
        ("rle", "i2", uid.RLELossless),
        ("jpeg", "i2", uid.JPEGLosslessSV1),
        ("jpeg_ls", "i2", uid.JPEGLSLossless),
        ("jpeg_ls_u8", "u1", uid.JPEGLSLossless),
        ("jpeg_2000", "i2", uid.JPEG2000Lossless),
    ]:
        values = ramp(dtype)[::-1].copy()
        data = dicom_image(values, syntax)
        if syntax == uid.RLELossless:
            data.compress(syntax, values, generate_instance_uid=False)
        elif syntax in encoders:
            frames = [bytes(encoders[syntax](frame)) for frame in values]
            data.PixelData = pydicom.encaps.encapsulate(frames, fragments_per_frame=2, has_bot=False)
        else:
            data.PixelData = values.tobytes()
        data.save_as(path(f"turned/{name}.dcm"), enforce_file_format=True)


def write_dicom_frames() -> None:
    values = ramp("i2", 2)
    order = [(1, 0), (0, 0), (0, 1), (1, 1), (1, 2), (0, 2)]
    shuffled = np.stack([values[time, z] for time, z in order])
    timings: dict[str, Any] = {
        "dimensions": lambda time, z: {"FrameContentSequence": [{"DimensionIndexValues": [z, time]}]},
        "times": lambda time, _: {"FrameContentSequence": [{"TemporalPositionIndex": time + 1}]},
        "phases": lambda time, _: {"CardiacSynchronizationSequence": [{"NominalCardiacTriggerDelayTime": 40 * time}]},
    }
    for name, timing in timings.items():
        data = dicom_image(shuffled, uid.ImplicitVRLittleEndian)
        own = [
            timing(time, z) | {"PlanePositionSequence": [{"ImagePositionPatient": [5, 6, 7 + 4 * z]}]}
            for time, z in order
        ]
        data.PerFrameFunctionalGroupsSequence = dicom_items(own, False)
        data.PixelData = shuffled.tobytes()
        data.save_as(path(f"frames/shuffled_{name}.dcm"), enforce_file_format=True)

    data = dicom_image(shuffled, uid.ExplicitVRLittleEndian)
    del data.PerFrameFunctionalGroupsSequence, data.SharedFunctionalGroupsSequence
    data.Modality = "NM"
    data.ImageType = ["ORIGINAL", "PRIMARY", "RECON GATED TOMO"]
    data.SliceVector = [1, 2, 3, 1, 2, 3]
    data.PixelSpacing = [3, 2]
    data.SpacingBetweenSlices = -4
    data.DetectorInformationSequence = dicom_items([{"ImageOrientationPatient": [1, 0, 0, 0, 1, 0]}], False)
    data.PixelData = values[:, ::-1].tobytes()
    data.save_as(path("frames/gated.dcm"), enforce_file_format=True)
    del data.SliceVector, data.SpacingBetweenSlices
    data.ImageType[2] = "TOMO"
    data.save_as(path("warned/projections.dcm"), enforce_file_format=True)
    data.Modality = "US"
    data.FrameTime = 40
    data.save_as(path("warned/cine.dcm"), enforce_file_format=True)


def write_mapped_dicom() -> None:
    """Each frame counts from zero, and has a mapping of its own."""
    values = np.stack([ramp("u1")[0]] * 3)
    data = dicom_image(values, uid.ExplicitVRLittleEndian)
    for z, frame in zip((2, 1, 0), data.PerFrameFunctionalGroupsSequence, strict=True):
        line = {"RealWorldValueSlope": 150, "RealWorldValueIntercept": 150 * 35 * z - 1000}
        frame.RealWorldValueMappingSequence = dicom_items([line], False)
    data.PixelData = values.tobytes()
    data.save_as(path("turned/mapped.dcm"), enforce_file_format=True)


def jpeg_2000_one_part_short(frame: Any) -> bytes:
    """Each tile has three parts, which alternate with the other's, and says that it has two."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.rawl").write_bytes(frame.tobytes())
        options = "-i in.rawl -F 7,5,1,16,u -o out.j2k -n 3 -TP R -t 4,5"
        subprocess.run(["opj_compress", *options.split()], cwd=folder, check=True, capture_output=True)
        stream = bytearray(Path(folder, "out.j2k").read_bytes())
    start = place = stream.index(b"\xff\x90\0\x0a")
    parts: list[bytearray] = []
    while stream[place : place + 2] == b"\xff\x90":
        stream[place + 11] -= 1
        parts.append(stream[place : place + int.from_bytes(stream[place + 6 : place + 10], "big")])
        place += len(parts[-1])
    parts.sort(key=lambda part: part[10])
    return bytes(stream[:start] + b"".join(parts) + stream[place:])


def unmarked_rgb_jpeg() -> bytes:
    """Nothing in it says that it is not YCbCr."""
    file = io.BytesIO()
    Image.new("RGB", (7, 5), (200, 40, 90)).save(file, "JPEG", quality=100, keep_rgb=True)
    stream = file.getvalue()
    adobe = stream.index(b"\xff\xee")
    stream = stream[:adobe] + stream[adobe + 16 :]
    stream = stream.replace(b"R\x11\0G\x11\0B", b"\1\x11\0\2\x11\0\3")
    return stream.replace(b"R\0G\0B", b"\1\0\2\0\3")


def write_quirky_dicom() -> None:
    values = ramp("u2")[::-1].copy()
    data = dicom_image(values, uid.JPEG2000Lossless)
    data.PixelData = pydicom.encaps.encapsulate([jpeg_2000_one_part_short(frame) for frame in values])
    data.save_as(path("turned/one_part_short_u16.dcm"), enforce_file_format=True)

    data = dicom_image(values, uid.JPEG2000Lossless)
    data.BitsStored, data.HighBit = 15, 14
    signed = (values << 1).view("i2") >> 1
    frames = [imagecodecs.jpeg2k_encode(frame, codecformat="j2k", bitspersample=15) for frame in signed]
    data.PixelData = pydicom.encaps.encapsulate(frames)
    data.save_as(path("turned/packed_as_signed_u16.dcm"), enforce_file_format=True)

    data = dicom_image(ramp("u1"), uid.JPEGBaseline8Bit)
    data.SamplesPerPixel = 3
    data.PhotometricInterpretation = "RGB"
    data.PixelData = pydicom.encaps.encapsulate([unmarked_rgb_jpeg()] * 3)
    data.save_as(path("colours/unmarked_rgb.dcm"), enforce_file_format=True)


if __name__ == "__main__":
    shutil.rmtree(ROOT, ignore_errors=True)
    for write_some in (write_itk, write_vtk, write_mrc, write_tiff, write_numpy, write_hdf5, write_dicom):
        write_some()
    write_channels()
    write_rectilinear()
    for write_some in (write_vtk_masks, write_freesurfer, write_spm, write_xsf, write_mincs, write_microscopy_hdf5):
        write_some()
    write_netcdf()
    write_dicom_frames()
    write_mapped_dicom()
    write_quirky_dicom()
