#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/io/fixtures.h"

namespace isolens::test {
namespace {

using Catch::Approx;

/// The cell is a cube of 10 angstroms in P 1. A row has H, K, L, DELFWT, PHDELWT, FWT and PHWT.
std::string mtz_file(const std::vector<double>& rows, std::string_view missing = "NAN") {
  constexpr size_t record_size = 80;
  std::string bytes = "MTZ " + packed<int32_t>({21.0 + static_cast<double>(rows.size())}) + "DA";
  bytes.resize(record_size);
  bytes += packed<float>(rows);
  const auto add = [&](const std::string& record) { bytes += fmt::format("{:{}}", record, record_size); };
  add("VERS MTZ:V1.1");
  add(fmt::format("NCOL 7 {} 0", rows.size() / 7));
  add("CELL 10 10 10 90 90 90");
  add("SYMINF 1 1 P 1 'P 1' PG1");
  add(fmt::format("VALM {}", missing));
  for (const char* const column : {"H H", "K H", "L H", "DELFWT F", "PHDELWT P", "FWT F", "PHWT P"})
    add(fmt::format("COLUMN {} 0 0 0", column));
  add("END");
  add("MTZENDOFHEADERS");
  return bytes;
}

/// An amplitude of 500 makes a wave of height 1. The main map has one along x, and the difference map has a
/// tenth of one along z.
std::vector<double> two_waves() { return {1, 0, 0, 0, 0, 500, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 50, 0, 0, 0}; }

void check_two_waves(const Volume& volume) {
  REQUIRE(volume.frames == 2);
  const std::vector<double> values = values_of(volume);
  const IndexBox grid{.dims = volume.dims};
  for (size_t offset = 0; offset < grid.count(); ++offset) {
    const glm::dvec3 angles =
        glm::dvec3(grid.voxel_at(offset)) / glm::dvec3(grid.dims) * (2 * std::numbers::pi);
    CHECK(values[offset] == Approx(std::cos(angles.x)).margin(1e-6));
    CHECK(values[grid.count() + offset] == Approx(std::cos(angles.z) / 10).margin(1e-6));
  }
}

TEST_CASE("MTZ gives its main map, and then its difference map with a level of each sign", "[io][models]") {
  const auto volume = open_bytes(mtz_file(two_waves()), "a.mtz");
  check_two_waves(*volume);
  CHECK(volume->frame_names == std::vector<std::string>{"FWT,PHWT", "DELFWT,PHDELWT"});
  // The deviation of a wave is its height over the root of 2.
  const std::vector<SuggestedSurface>& surfaces = volume->preset_surfaces;
  REQUIRE(surfaces.size() == 3);
  CHECK(surfaces[0].level == 1.06);
  CHECK(surfaces[0].frame == 0);
  CHECK(surfaces[1].level == 0.212);
  CHECK(surfaces[1].frame == 1);
  CHECK(surfaces[2].level == -0.212);
  CHECK(surfaces[2].frame == 1);
  CHECK(surfaces[2].inside == Inside::below);
}

TEST_CASE("MTZ leaves out the reflections that are missing, whatever marks them", "[io][models]") {
  // The mark 1 is also an index, which must stay.
  for (const auto& [text, mark] : {std::pair("NAN", std::nan("")), {"-999", -999.0}, {"1", 1.0}}) {
    CAPTURE(text);
    std::vector<double> rows = two_waves();
    rows.insert(rows.end(), {1, 1, 0, mark, 30, 70, mark});
    check_two_waves(*open_bytes(mtz_file(rows, text), "a.mtz"));
  }
}

TEST_CASE("An MTZ file whose sizes do not fit its bytes is refused", "[io][models]") {
  const std::string sound = mtz_file(two_waves());
  for (const double place : {2e9, -5.0, 20.0}) {
    std::string bytes = sound;
    bytes.replace(4, 4, packed<int32_t>({place}));
    CHECK_THROWS_WITH(open_bytes(bytes, "a.mtz"), ContainsSubstring("its header is not where it says"));
  }
  CHECK_THROWS_WITH(open_bytes(sound.substr(0, 120), "a.mtz"), ContainsSubstring("cut short"));
  CHECK_THROWS_WITH(open_bytes(replaced(sound, "NCOL 7 3", "NCOL 7 4"), "a.mtz"),
                    ContainsSubstring("4 reflections of 7 columns, but it holds 21 numbers"));
}

}  // namespace
}  // namespace isolens::test
