// These test that a format that is not read is named, with a way to convert it.
#include <catch2/catch_test_macros.hpp>

#include "tests/io/fixtures.h"

namespace isolens::test {
namespace {

using namespace std::string_literals;

struct Case {
  /// This is the start of a file, or its name.
  std::string given;
  const char* format;
  const char* tool;
};

TEST_CASE("A format that is not read is known by its first bytes, whatever its name", "[io]") {
  for (const Case& one : std::vector<Case>{
           {"CDF\1\0\0\0\0\0\0\0\n\0\0\0\3\0\0\0\6xspace"s, "MINC 1", "mincconvert -2"},
           {"CDF\2\0\0\0\0"s, "NetCDF 3", "nccopy"},
           {"# === DATA DESCRIPTION FILE ======\r\n", "PAR/REC", "dcm2niix"},
           {"\ntype = string-attribute\nname = TYPESTRING\ncount = 15\n", "AFNI", "3dAFNItoNIFTI"},
           {"ZISRAWFILE\0\0"s, "CZI", "bfconvert"},
           {"\x70\0\0\0\x10\1\0\0\x2a"s, "LIF", "bfconvert"},
           {"\xda\xce\xbe\x0a", "ND2", "bfconvert"},
           {"\0\0\0\3\0\1\0\0\0\0\0\1"s, "DM3", "dm2mrc"},
           {"\0\0\0\4\0\0\0\0\0\1\0\0\0\0\0\1"s, "DM4", "dm2mrc"},
           {"# AmiraMesh BINARY-LITTLE-ENDIAN 2.1\n", "Amira", "bfconvert"},
           {"\n       2 !NTITLE\n", "CNS", "ChimeraX"},
           {"[Molden Format]\n[Atoms] AU\n", "Molden", "Multiwfn"},
           {"water\nSP RHF STO-3G\nNumber of atoms                            I                3\n",
            "checkpoint", "cubegen"},
           {"water\nGAUSSIAN 5 MOL ORBITALS 21 PRIMITIVES 3 NUCLEI\n", "wavefunction", "Multiwfn"},
           {" BDV\0\0\0\0"s, "OpenVDB", "copyToArray"},
           {"SIMPLE  =                    T", "FITS", "getdata"},
           {"GRIB\0\0\0\2"s, "GRIB", "cdo"},
           {"MATLAB 5.0 MAT-file, Platform", "MATLAB", "-v7.3"},
           {"ply\nformat ascii 1.0\nelement vertex 3\n", "PLY", "trimesh"},
           {std::string(257, '\0') + "ustar", "tar", "tar xf"},
           {"\xff\xfeN\0R\0"s, "UTF-16", "iconv"}}) {
    CAPTURE(one.format);
    for (const char* const name : {"a", "a.map", "a.nii", "a.dat", "a.gz"}) {
      CAPTURE(name);
      CHECK_THAT(refusal_of_bytes(name == "a.gz"s ? gzipped(one.given) : one.given, name),
                 ContainsSubstring(one.format + " "s) && ContainsSubstring("files are not supported") &&
                     ContainsSubstring(one.tool));
    }
  }
}

TEST_CASE("A format with no signature is known by its name, or by the header beside it", "[io]") {
  const std::string bytes(2000, '\1');
  for (const Case& one : std::vector<Case>{{"a+orig.BRIK.gz", "AFNI", "3dAFNItoNIFTI"},
                                           {"a.dsn6", "DSN6", "ChimeraX"},
                                           {"a.stl", "STL", "trimesh"},
                                           {"a.segy", "SEG-Y", "segyio"},
                                           {"2dseq", "Bruker", "BrkRaw"}}) {
    CHECK_THAT(refusal_of_bytes(bytes, one.given),
               ContainsSubstring(one.format) && ContainsSubstring(one.tool));
  }
  const ScratchFolder folder;
  folder.write("scan/a.PAR", "# === DATA DESCRIPTION FILE");
  CHECK_THAT(refusal(folder.write("scan/a.REC", bytes)), ContainsSubstring("PAR/REC"));
  CHECK_THAT(refusal(folder / "scan"), ContainsSubstring("PAR/REC"));
  folder.write("photos/1.jpg", bytes);
  CHECK_THAT(refusal(folder / "photos"), ContainsSubstring("JPEG") && ContainsSubstring("mogrify"));
}

TEST_CASE("Raw voxels whose name gives their size are read, whatever they start with", "[io]") {
  CHECK(open_bytes("GRIBGRIB", "a_2x2x2.dat")->statistics().max == 'R');
}

TEST_CASE("VTK's meshes and unstructured grids are told apart", "[io]") {
  CHECK_THAT(refusal_of_bytes("<VTKFile type='PolyData'></VTKFile>"), ContainsSubstring("a mesh"));
  CHECK_THAT(refusal_of_bytes("<VTKFile type='UnstructuredGrid'></VTKFile>"),
             ContainsSubstring("Resample To Image"));
}

}  // namespace
}  // namespace isolens::test
