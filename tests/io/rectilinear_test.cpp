#include <fmt/format.h>

#include <catch2/catch_test_macros.hpp>

#include "tests/io/fixtures.h"
#include "volume/positions.h"

namespace isolens::test {
namespace {

std::string legacy(const std::string& x_section) {
  return "# vtk DataFile Version 3.0\nt\nASCII\nDATASET RECTILINEAR_GRID\nDIMENSIONS 3 2 2\n" + x_section +
         "Y_COORDINATES 2 float\n0 1\nZ_COORDINATES 2 float\n0 1\nPOINT_DATA 12\nSCALARS a float\n"
         "LOOKUP_TABLE default\n0 1 2 3 4 5 6 7 8 9 10 11\n";
}

std::string piece(std::string_view extent, std::string_view x_coordinates) {
  const auto array = [](std::string_view numbers) {
    return fmt::format("<DataArray type='Float32' Name='a' format='ascii'>{}</DataArray>", numbers);
  };
  return fmt::format(
      "<VTKFile type='RectilinearGrid'><RectilinearGrid WholeExtent='{0}'><Piece Extent='{0}'><PointData>{1}"
      "</PointData><Coordinates>{2}{3}{3}</Coordinates></Piece></RectilinearGrid></VTKFile>",
      extent, array("1 1 1 1 1 1 1 1"), array(x_coordinates), array("0 1"));
}

TEST_CASE("Coordinates that are missing, out of order or of the wrong number are refused", "[io]") {
  CHECK(refusal_of_bytes(legacy("X_COORDINATES 3 float\n0 1 5\n")) == "opened");
  CHECK_THAT(refusal_of_bytes(legacy("")), ContainsSubstring("no X_COORDINATES"));
  CHECK_THAT(refusal_of_bytes(legacy("X_COORDINATES 2 float\n0 1\n")),
             ContainsSubstring("2 x coordinates for 3"));
  for (const std::string numbers : {"0 5 1", "0 1 1", "0 nan 2", "0 1 inf"}) {
    CHECK_THAT(refusal_of_bytes(legacy("X_COORDINATES 3 float\n" + numbers + "\n")),
               ContainsSubstring("all rise or all fall"));
  }
  CHECK_THAT(refusal_of_bytes(legacy("X_COORDINATES 99999999999 float\n0\n")),
             ContainsSubstring("99999999999"));
  CHECK_THAT(refusal_of_bytes(piece("0 1 0 1 0 1", "0")), ContainsSubstring("x coordinates"));
}

TEST_CASE("The pieces of a rectilinear grid each give their own coordinates", "[io]") {
  const ScratchFolder folder;
  folder.write("a.vtr", piece("0 1 0 1 0 1", "0 1"));
  folder.write("b.vtr", piece("1 2 0 1 0 1", "1 8"));
  const auto volume = open(folder.write(
      "all.pvtr",
      "<VTKFile type='PRectilinearGrid'><PRectilinearGrid WholeExtent='0 2 0 1 0 1'><PPointData><PDataArray "
      "type='Float32' Name='a'/></PPointData><Piece Source='a.vtr'/><Piece "
      "Source='b.vtr'/></PRectilinearGrid>"
      "</VTKFile>"));
  CHECK(world_position(*volume, {1, 0, 0}).x == 1);
  CHECK(world_position(*volume, {2, 0, 0}).x == 8);
  CHECK(volume->files.size() == 3);
}

}  // namespace
}  // namespace isolens::test
