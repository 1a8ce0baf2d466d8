#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include "tests/io/fixtures.h"
#include "volume/levels/opening_levels.h"

namespace isolens::test {
namespace {

using Catch::Approx;

/// The flow (2x - 3y, 3x, 5z) on a grid of 4 x 5 x 6 voxels, which are 0.5, 2 and 4 apart.
std::string linear_flow() {
  std::vector<double> values;
  for (int voxel = 0; voxel < 120; ++voxel) {
    const glm::dvec3 place =
        glm::dvec3(glm::ivec3(voxel % 4, voxel / 4 % 5, voxel / 20)) * glm::dvec3(0.5, 2, 4);
    values.insert(values.end(), {2 * place.x - 3 * place.y, 3 * place.x, 5 * place.z});
  }
  return npy_file("'<f4'", "(6, 5, 4, 3)", packed<float>(values));
}

void check_constant(const ReadOptions& more, double expected) {
  ReadOptions options{{"axes", "zyxc"}, {"spacing", "0.5,2,4"}};
  options.insert(more.begin(), more.end());
  const std::vector<double> values = values_of(*open_bytes(linear_flow(), "flow.npy", options));
  REQUIRE(values.size() == 120);
  CHECK(std::ranges::min(values) == Approx(expected));
  CHECK(std::ranges::max(values) == Approx(expected));
}

TEST_CASE("Derived fields are in world units, up to the grid's borders", "[io][derive]") {
  check_constant({{"derive", "divergence"}}, 7);
  check_constant({{"derive", "vorticity"}}, 6);
  check_constant({{"derive", "divergence"}, {"patient-axes", "ras"}}, 7);
  // It is half of the squared rotation, 18, less the squared strain, 29.
  check_constant({{"derive", "q-criterion"}}, -5.5);
  check_constant({{"derive", "gradient"}, {"component", "0"}}, std::sqrt(13.0));
  CHECK_THROWS_WITH(open("sphere:8", {{"derive", "vorticity"}}), ContainsSubstring("needs vectors"));
}

TEST_CASE("A field that is derived from a series of vectors keeps the names of its steps", "[io][derive]") {
  const ScratchFolder folder;
  folder.write("flow_5.npy", linear_flow());
  const auto series = open(folder.write("flow_20.npy", linear_flow()),
                           {{"axes", "zyxc"}, {"sequence", "all"}, {"derive", "q-criterion"}});
  CHECK(series->frame_names == std::vector<std::string>{"flow_5.npy", "flow_20.npy"});
}

TEST_CASE("The Q-criterion opens with its vortices alone", "[io][derive]") {
  // A vortex lies beside a point of strain, in a fluid that is otherwise still.
  std::vector<double> values;
  for (int voxel = 0; voxel < 32 * 16 * 16; ++voxel) {
    const bool is_vortex = voxel % 32 < 16;
    const glm::dvec3 place = glm::dvec3(glm::ivec3(voxel % 16, voxel / 32 % 16, voxel / 512)) - 7.5;
    const double strength = std::exp(-glm::dot(place, place) / 8);
    values.insert(values.end(), {(is_vortex ? -place.y : place.y) * strength, place.x * strength, 0});
  }
  const std::string file = npy_file("'<f4'", "(16, 16, 32, 3)", packed<float>(values));
  for (const char* name : {"q-criterion", "Q-criterion"}) {
    const auto field = open_bytes(file, "flow.npy", {{"axes", "zyxc"}, {"derive", name}});
    REQUIRE(field->suggested_surfaces().size() == 2);
    const std::vector<SuggestedSurface> surfaces = opening_surfaces(*field, 0, Defaults::window);
    REQUIRE(surfaces.size() == 1);
    CHECK(surfaces.front().level > 0);
  }
}

TEST_CASE("A volume turns about its middle, and then moves", "[io][derive]") {
  const auto volume = open_bytes(npy_file("'<f4'", "(2, 3, 5)", packed<float>(ramp(30))), "a.npy",
                                 {{"turn", "0,0,90"}, {"move", "10.000000,0.000000,0.000000"}});
  CHECK(placement_of(*volume) == std::vector<double>{0, -1, 0, 13, 1, 0, 0, -1, 0, 0, 1, 0});
}

TEST_CASE("A supercell repeats the voxels and the atoms", "[io][derive]") {
  const std::string chgcar =
      "cell\n1.0\n2 0 0\n0 3 0\n0 0 4\nC\n1\nDirect\n0.25 0.5 0.5\n\n2 2 2\n0 24 48 72 96\n120 144 168\n";
  const std::vector<double> cell = values_of(*open_bytes(chgcar, "CHGCAR"));
  const auto volume = open_bytes(chgcar, "CHGCAR", {{"supercell", "2,1,1"}});
  REQUIRE(volume->dims == glm::ivec3(4, 2, 2));
  const std::vector<double> values = values_of(*volume);
  for (size_t voxel = 0; voxel < values.size(); ++voxel)
    CHECK(values[voxel] == cell[voxel / 4 * 2 + voxel % 2]);
  REQUIRE(volume->atoms.size() == 2);
  CHECK(volume->atoms[1].position.x == Approx(2.5));
  CHECK(volume->is_periodic);
  CHECK_THROWS_WITH(open("sphere:8", {{"supercell", "2,0,2"}}), ContainsSubstring("three whole numbers"));
}

}  // namespace
}  // namespace isolens::test
