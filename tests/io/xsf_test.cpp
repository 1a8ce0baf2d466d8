// These test XSF and BXSF, beyond the ramp of kept_files_test.cpp.
#include <catch2/catch_test_macros.hpp>

#include "tests/io/fixtures.h"

namespace isolens::test {
namespace {

const std::string xsf_grid =
    "BEGIN_DATAGRID_3D_a\n2 2 2\n0 0 0\n1 0 0\n0 2 0\n0 0 3\n0 1 2 3 4 5 6 7\nEND_DATAGRID_3D\n";

std::string block_of(const std::string& grids) {
  return "BEGIN_BLOCK_DATAGRID_3D\ntitle\n" + grids + "END_BLOCK_DATAGRID_3D\n";
}

TEST_CASE("XSF has atoms, and its grids of one shape are frames", "[io]") {
  const auto spins = open(kept_file("text_files/frames/spins.xsf"));
  CHECK(spins->frame_names == std::vector<std::string>{"up", "down"});
  CHECK(spins->units == "angstrom");
  CHECK(spins->warnings.empty());
  REQUIRE(spins->atoms.size() == 2);
  CHECK(spins->atoms[1].atomic_number == 26);
  CHECK(spins->atoms[1].position == glm::dvec3(9, 7, 8.5));
  const auto crystal = open(kept_file("files/turned/ase.xsf"));
  REQUIRE(crystal->atoms.size() == 2);
  CHECK(crystal->atoms[0].atomic_number == 8);
}

TEST_CASE("XSF's grids of other shapes are offered, and its 2D grids and later atoms are passed over",
          "[io]") {
  const std::string flat =
      "BEGIN_BLOCK_DATAGRID_2D\nflat\nDATAGRID_2D_f\n2 2\n0 0 0\n1 0 0\n0 1 0\n1 2 3 "
      "4\nEND_DATAGRID_2D\nEND_BLOCK_DATAGRID_2D\n";
  const std::string atoms =
      "ANIMSTEPS 2\nATOMS 1\n1 0.0 0.0 0.0\n1 0.0 0.0 0.1\n1 0.0 0.0 0.2\n1 0.0 0.0 0.3\nATOMS 2\n6 0.0 0.0 "
      "1.0\n";
  const std::string file = atoms + flat + block_of(xsf_grid) +
                           block_of(replaced(replaced(xsf_grid, "3D_a", "3D_b"), "0 0 3", "0 0 9"));
  const auto first = open_bytes(file);
  CHECK(choices_of(*first, "array") == "*a b");
  CHECK(first->atoms.size() == 4);
  CHECK_THAT(warnings_of(*first), ContainsSubstring("2 shapes of grid") && ContainsSubstring("animated"));
  CHECK(placement_of(*open_bytes(file, "a.xsf", {{"array", "b"}})) ==
        Numbers{1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 9, 0});
  CHECK_THAT(refusal_of_bytes(flat), ContainsSubstring("only 2D grids"));
  CHECK_THAT(refusal_of_bytes(atoms), ContainsSubstring("no DATAGRID_3D"));
}

TEST_CASE("XSF's numbers may be on any lines, and a cube with a title like its keywords stays a cube",
          "[io]") {
  CHECK(values_of(*open_bytes(block_of(replaced(xsf_grid, "2\n0 0 0\n1", "2 0\n0 0 1")))) == ramp(8));
  CHECK(open_bytes("CRYSTAL\natoms in a box\n0 0.0 0.0 0.0\n2 1.0 0.0 0.0\n2 0.0 1.0 0.0\n2 0.0 0.0 1.0\n1 2 "
                   "3 4 5 6 7 8\n")
            ->format == "Gaussian cube");
}

TEST_CASE("A crystal's XSF is periodic only if its grid ends a step before the next cell", "[io]") {
  const std::string cell = "\nPRIMVEC\n2 0 0\n0 4 0\n0 0 6\nPRIMCOORD\n1 1\n6 0 0 0\n";
  CHECK(open_bytes("CRYSTAL" + cell + block_of(xsf_grid))->is_periodic);
  CHECK(!open_bytes("SLAB" + cell + block_of(xsf_grid))->is_periodic);
  const auto both_ends = open_bytes("CRYSTAL\nPRIMVEC\n1 0 0\n0 2 0\n0 0 3\n" + block_of(xsf_grid));
  CHECK(!both_ends->is_periodic);
  CHECK(values_of(*both_ends) == ramp(8));
}

TEST_CASE("BXSF opens at its Fermi energy, if its first band crosses that", "[io]") {
  const std::string file = bytes_of(kept_file("text_files/frames/bands.bxsf"));
  const auto bands = open_bytes(file);
  CHECK(bands->frame_names == std::vector<std::string>{"band 6", "band 7"});
  CHECK(placement_of(*bands) == Numbers{2, 0, 0, 5, 0, 3, 0, 6, 0, 0, 4, 7});
  CHECK(bands->suggested_surfaces().at(0).level == 5000.5);
  CHECK(bands->units.empty());
  CHECK_THAT(warnings_of(*open_bytes(replaced(file, "5000.5", "20000"))), ContainsSubstring("--level=20000"));
}

TEST_CASE("XSF is held to the limits, and its flaws are named with their line", "[io]") {
  const auto refusal_with = [](std::string_view old_text, std::string_view new_text) {
    return refusal_of_bytes(block_of(replaced(xsf_grid, old_text, new_text)));
  };
  CHECK_THAT(refusal_with("6 7", "6 7 8"), ContainsSubstring("line 9: '8' follows the values"));
  CHECK_THAT(refusal_with("6 7", "6"), ContainsSubstring("value 8 of 8, 'END_DATAGRID_3D'"));
  CHECK_THAT(refusal_with("2 2 2", "2 2.5 2"), ContainsSubstring("line 4: '2.5' is not a whole number"));
  CHECK_THAT(refusal_with("2 2 2", "900 900 900"), ContainsSubstring("too short"));
  CHECK_THAT(refusal_with("2 2 2", "1000000 1000000 1000000"), ContainsSubstring("limit of 16 TiB"));
  CHECK_THAT(refusal_with("0 2 0", "1 0 0"), ContainsSubstring("degenerate"));
  CHECK_THAT(refusal_with("BEGIN_DATA", "BEGIN_DATE"), ContainsSubstring("never began"));
  CHECK_THAT(refusal_of_bytes("ATOMS\n1 0 0 0\n1 x 0 0\n" + block_of(xsf_grid)),
             ContainsSubstring("line 3: an atom needs"));

  std::string many;
  for (int i = 0; i < 4097; ++i) many += xsf_grid;
  CHECK_THAT(refusal_of_bytes(block_of(many)), ContainsSubstring("limit of 4096 grids"));
  std::string swollen = gzipped(block_of(xsf_grid));
  const std::string line = gzipped(std::string(1 << 20, 'a') + "\n");
  for (int i = 0; i < 18; ++i) swollen += line;
  CHECK_THAT(refusal_of_bytes(swollen), ContainsSubstring("limit of 16 MiB"));
}

}  // namespace
}  // namespace isolens::test
