// These test the chemistry formats, VTK, MetaImage and TIFF, beyond the ramp of kept_files_test.cpp.
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "tests/io/fixtures.h"

namespace isolens::test {
namespace {

using Catch::Approx;

std::string kept(std::string_view name) { return bytes_of(kept_file(name)); }

TEST_CASE("A cube has atoms, orbitals, and lengths in bohr unless its counts are negative", "[io]") {
  const auto angstroms = open(kept_file("text_files/placed/angstroms.cube"));
  REQUIRE(angstroms->atoms.size() == 2);
  CHECK(angstroms->atoms[0].atomic_number == 8);
  CHECK(angstroms->atoms[1].position == glm::dvec3(9, 7, 8.5));
  const auto bohr = open(kept_file("text_files/frames/orbitals.cube"));
  CHECK(placement_of(*bohr) == Numbers{1.058354, 0, 0, 0.529177, 0, 1.587532, 0, 0, 0, 0, 2.116709, 0});
  CHECK(bohr->atoms.at(0).position.y == Approx(5.29177));
  CHECK(bohr->frame_names == std::vector<std::string>{"orbital 21", "orbital 22"});
}

TEST_CASE("A cube may have dummy atoms, and says when its title names another order", "[io]") {
  const std::string rest =
      "\n1 0.0 0.0 0.0\n2 1.0 0.0 0.0\n2 0.0 1.0 0.0\n2 0.0 0.0 1.0\n-1 0.0 0.0 0.0 0.0\n1 2 3 4 5 6 7 8\n";
  const auto usual = open_bytes("a\nOUTER LOOP: X, MIDDLE LOOP: Y, INNER LOOP: Z" + rest);
  CHECK(usual->atoms.at(0).atomic_number == 0);
  CHECK(usual->warnings.empty());
  CHECK_THAT(warnings_of(*open_bytes("a\nOUTER LOOP: Z, MIDDLE LOOP: Y, INNER LOOP: X" + rest)),
             ContainsSubstring("another order"));
}

TEST_CASE("Fortran's numbers are read, and a wrong one is named with its line", "[io]") {
  const std::string header = "a\nb\n0 0.0 0.0 0.0\n2 1.0 0.0 0.0\n2 0.0 1.0 0.0\n2 0.0 0.0 1.0\n";
  const auto volume = open_bytes(header + "1.0D-03 1.0-100 -.5+101 1e-999\n2.0E-01-3.0E-01-4.0-101 +7\n");
  CHECK(values_of(*volume) == Numbers{1e-3, 0.2, -0.5e101, -4e-101, 1e-100, -0.3, 0, 7});
  CHECK_THAT(refusal_of_bytes(header + "1 2 3\n4 ***** 6 7 8\n"),
             ContainsSubstring("line 8: value 5 of 8, '*****'"));
  CHECK_THAT(refusal_of_bytes(header + "1 2 3 4 5 6 7 8 9\n"), ContainsSubstring("'9' follows"));
  CHECK_THAT(refusal_of_bytes(replaced(header, "\n", "\r"), "a.cube"), ContainsSubstring("CR alone"));
  CHECK_THAT(refusal_of_bytes(header + "1 2 3 4 5 6 7\n"), ContainsSubstring("7 of the 8 values"));
  CHECK_THAT(refusal_of_bytes(replaced(header, "\n2 ", "\n9000 ") + "1 2\n"), ContainsSubstring("too short"));
}

TEST_CASE("Numbers that straddle the blocks of a long text are whole", "[io]") {
  std::string text =
      "object 1 class gridpositions counts 30 40 50\nobject 2 class array type int items 60000 data "
      "follows\n";
  for (int i = 0; i < 60000; ++i)
    text += std::to_string(i / 2000 + i / 50 % 40 * 30 + i % 50 * 1200) + (i % 7 == 0 ? "\n" : " ");
  CHECK(values_of(*open_bytes(text)) == ramp(60000));
}

TEST_CASE("VASP's densities are divided by the cell's volume, and its potentials are not", "[io]") {
  const std::string text = kept("text_files/spaced/CHGCAR");
  const auto density = open_bytes(text, "CHGCAR");
  CHECK(density->is_periodic);
  REQUIRE(density->atoms.size() == 3);
  CHECK(density->atoms[0].atomic_number == 26);
  CHECK(density->atoms[2].atomic_number == 8);
  CHECK(density->atoms[0].position == glm::dvec3(7, 0, 3));
  CHECK(open_bytes(text, "LOCPOT")->statistics().min == -1000 * 2520);
  CHECK(placement_of(*open_bytes(replaced(text, "   2.0\n", "-2520\n"))) == placement_of(*density));
  CHECK(open_bytes(replaced(text, "Direct", "Cartesian"))->atoms[0].position == glm::dvec3(1, 0, 0.5));
  CHECK(open_bytes(replaced(text, "   Fe_pv   O\n", ""))->atoms[0].atomic_number == 0);
}

TEST_CASE("VTK offers its arrays, and a vector's magnitude first", "[io]") {
  for (const char* const name : {"files/placed/cells.vti", "files/placed/cells.vtk"}) {
    CHECK_THAT(choices_of(*open(kept_file(name)), "array"),
               ContainsSubstring("*the values") && ContainsSubstring("a vector"));
    CHECK(open(kept_file(name), {{"array", "a vector"}})->statistics().max == 0);
  }
  for (const char* const name : {"files/vectors/vtk.vti", "files/vectors/vtk.vtk"}) {
    const auto magnitude = open(kept_file(name));
    CHECK(choices_of(*magnitude, "component") == "all *magnitude 0 1");
    CHECK(values_of(*magnitude).at(0) == Approx(std::hypot(-1000, 14750)));
    CHECK(open(kept_file(name), {{"component", "1"}})->statistics().min == 14750);
  }
  CHECK(open(kept_file("text_files/frames/steps.pvd"))->frame_names ==
        std::vector<std::string>{"time 2.5", "time 10"});
}

TEST_CASE("Legacy VTK's chars are signed, however they are written", "[io]") {
  const std::string header =
      "# vtk DataFile Version 5.1\n\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 2 2 2\nPOINT_DATA "
      "8\nSCALARS a char\n";
  CHECK(values_of(*open_bytes(header + "0 1 127 128 250 255 -6 -128\n")) ==
        Numbers{0, 1, 127, -128, -6, -1, -6, -128});
  CHECK_THAT(refusal_of_bytes(header + "0 1 2 3 4 5 6 256\n"), ContainsSubstring("256 does not fit"));
}

TEST_CASE("VTK's time steps within one file are offered, with a warning", "[io]") {
  std::string file = "<VTKFile type='ImageData'><ImageData WholeExtent='0 1 0 1 0 1' TimeValues='0 1'>";
  for (const char* const z : {"0 0", "1 1"}) {
    file += std::string("<Piece Extent='0 1 0 1 ") + z +
            "'><PointData>"
            "<DataArray type='UInt8' Name='a' TimeStep='0' format='ascii'>1 1 1 1</DataArray>"
            "<DataArray type='UInt8' Name='a' TimeStep='1' format='ascii'>2 2 2 "
            "2</DataArray></PointData></Piece>";
  }
  file += "</ImageData></VTKFile>";
  CHECK_THAT(warnings_of(*open_bytes(file)), ContainsSubstring("several time steps"));
  CHECK(values_of(*open_bytes(file, "a.vti", {{"array", "a.1"}})) == Numbers(8, 2));
}

TEST_CASE("VTK's other grids, and pieces that leave a hole, are refused", "[io]") {
  CHECK_THAT(refusal_of_bytes("<VTKFile type='StructuredGrid'></VTKFile>", "a.vts"),
             ContainsSubstring("StructuredGrid"));
  CHECK_THAT(refusal_of_bytes("# vtk DataFile Version 3.0\n\nASCII\nDATASET UNSTRUCTURED_GRID\n"),
             ContainsSubstring("UNSTRUCTURED_GRID"));
  const ScratchFolder folder;
  const std::string whole = kept("text_files/placed/pieces.pvti");
  folder.write("parts/left.vti", kept("text_files/parts/left.vti"));
  CHECK_THAT(refusal(folder.write("a/a.pvti", whole)), ContainsSubstring("right.vti' is missing"));
  CHECK_THAT(refusal(folder.write("a/a.pvti", replaced(whole, "right", "left"))),
             ContainsSubstring("do not cover"));
  CHECK_THAT(refusal(folder.write("a/a.pvti", replaced(whole, "../parts/right.vti", "a.pvti"))),
             ContainsSubstring("PImageData"));
}

TEST_CASE("XML that is deep, swollen or has entities is refused", "[io]") {
  const std::string start = "<VTKFile type='ImageData'>";
  CHECK_THAT(refusal_of_bytes(start + repeated("<a>", 100) + repeated("</a>", 100) + "</VTKFile>"),
             ContainsSubstring("nested"));
  CHECK_THAT(refusal_of_bytes(start + repeated("<a>", 1000000)), ContainsSubstring("limit"));
  CHECK_THAT(refusal_of_bytes(gzipped(start) + repeated(gzipped(std::string(1 << 20, ' ')), 40)),
             ContainsSubstring("inflates far past"));
  CHECK_THAT(refusal_of_bytes("<!DOCTYPE a [<!ENTITY e 'x'>]>" + start + "</VTKFile>"),
             ContainsSubstring("DOCTYPE"));
  CHECK_THAT(
      refusal_of_bytes(replaced(kept("files/placed/raw_u16.vti"), "1 7 -2 2 3 5", "0 9999 0 9999 0 9999")),
      ContainsSubstring("it has 210 bytes") || ContainsSubstring("memory"));
}

TEST_CASE("MetaImage finds its data files", "[io]") {
  const ScratchFolder folder;
  const std::string header =
      "NDims = 3\nDimSize = 4 3 2\nElementType = MET_SHORT\nElementByteOrderMSB = True\n";
  const std::string voxels = packed<int16_t>(ramp(24), std::endian::big);
  folder.write("my scan.raw", "junk" + voxels);
  folder.write("s01.raw", voxels.substr(0, 24));
  folder.write("s02.raw", voxels.substr(24));
  for (const char* const rest :
       {"HeaderSize = 4\nElementDataFile = my scan.raw", "HeaderSize = -1\nElementDataFile = my scan.raw\n",
        "ElementDataFile = s%02d.raw 1 2 1\n", "ElementDataFile = LIST 2D\ns01.raw\ns02.raw\n"}) {
    CHECK(values_of(*open(folder.write("a.mhd", header + rest))) == ramp(24));
  }
  CHECK_THAT(refusal(folder.write("a.mhd", header + "ElementDataFile = s01.raw")),
             ContainsSubstring("'s01.raw': the file is truncated"));
  CHECK_THAT(refusal(folder.write("a.mhd", header + "Offset = 1 2\nElementDataFile = LOCAL")),
             ContainsSubstring("line 5: Offset"));
}

TEST_CASE("MetaImage's DistanceUnits become millimetres", "[io]") {
  const std::string file = "DistanceUnits = cm\n" + kept("files/placed/itk.mha");
  CHECK(placement_of(*open_bytes(file)) == Numbers{20, 0, 0, 50, 0, 30, 0, 60, 0, 0, 40, 70});
}

TEST_CASE("TIFF says when it leaves an orientation, a size or a unit unapplied", "[io]") {
  CHECK_THAT(warnings_of(*open(kept_file("files/warned/bottom_up.tif"))),
             ContainsSubstring("Orientation tag, 4"));
  CHECK(open(kept_file("files/plain/zstd.tif"))->warnings.empty());
  const ScratchFolder slices;
  for (const char* const name : {"z1.tif", "z2.tif"}) slices.write(name, kept("files/warned/ome_slice.tif"));
  CHECK_THAT(warnings_of(*open(slices.path())), ContainsSubstring("OME-XML are not applied"));
  CHECK_THAT(warnings_of(*open_bytes(replaced(kept("files/spaced/ome.tif"), "\"nm\"", "\"pm\""))),
             ContainsSubstring("PhysicalSizeZ is in 'pm'"));
}

TEST_CASE("A plain image's resolution gets a warning with the flags that apply it", "[io]") {
  const std::string path = kept_file("files/warned/per_cm.tif").string();
  CHECK_THAT(warnings_of(*open(path)), ContainsSubstring("--spacing 0.5,0.25,Z --units um"));
  CHECK(!open(path)->has_geometry);
  CHECK(open(path, {{"spacing", "0.5,0.25,2"}})->warnings.empty());
  CHECK(warnings_of(*open(kept_file("files/warned/oblong.tif"))).ends_with("--spacing 1,2,Z"));
  CHECK(open(kept_file("files/plain/screen_dots_u8.tif"))->warnings.empty());
  CHECK(open(kept_file("files/placed/imagej.tif"))->warnings.empty());
  for (const std::string extension : {".tif", ".png"}) {
    const ScratchFolder slices;
    for (const char* const name : {"z1", "z2"})
      slices.write(name + extension, kept("files/warned/per_inch" + extension));
    CHECK_THAT(warnings_of(*open(slices.path())), ContainsSubstring("--spacing 0.1,0.2,Z --units mm"));
  }
}

TEST_CASE("A TIFF whose JPEG would leave pixels unwritten is refused", "[io]") {
  CHECK_THAT(refusal(kept_file("files/refused/odd_jpeg_12.tif")), ContainsSubstring("odd width"));
  CHECK_THAT(refusal(kept_file("files/refused/narrow_jpeg.tif")), ContainsSubstring("expected 9x5, got 7x5"));
}

TEST_CASE("A gzipped archive is measured before much of it is kept", "[io]") {
  const std::string zeros = gzipped(std::string(16 << 20, '\0'));
  CHECK_THAT(refusal_of_bytes(gzipped("PK\3\4") + repeated(zeros, 64)), ContainsSubstring("limit of 1 GiB"));
  CHECK_THAT(refusal_of_bytes(gzipped(packed<uint32_t>({0x2a4949, 1 << 30})) + repeated(zeros, 65)),
             ContainsSubstring("limit of 1 GiB") && !ContainsSubstring("corrupt"));
  // A second copy of the first directory, which is at byte 8, lies 48 MiB further on.
  const std::string tiff = kept("files/plain/zstd.tif");
  const std::string offset = packed<uint32_t>({static_cast<double>(tiff.size() + (48 << 20))});
  const std::string spread =
      gzipped(std::string(tiff).replace(4, 4, offset)) + repeated(zeros, 3) + gzipped(tiff.substr(8));
  CHECK(values_of(*open_bytes(spread)) == values_of(*open_bytes(tiff)));
}

TEST_CASE("TIFF keeps its units, and says when its pages are fewer than described", "[io]") {
  CHECK(open(kept_file("files/placed/imagej.tif"))->units == "um");
  CHECK(open(kept_file("files/spaced/ome.tif"))->units == "um");
  const std::string more =
      replaced(replaced(kept("files/placed/imagej.tif"), "images=3", "images=4"), "slices=3", "slices=4");
  CHECK_THAT(refusal_of_bytes(more), ContainsSubstring("counts 4 images, and it has 3 pages"));
  CHECK_THAT(refusal_of_bytes(replaced(kept("files/spaced/ome.tif"), "SizeZ=\"3\"", "SizeZ=\"4\"")),
             ContainsSubstring("plane 4 of 4"));
}

}  // namespace
}  // namespace isolens::test
