// Labels together with the maps that are shown and measured within them.
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "export/labels/region_json.h"
#include "gui/actions/adding.h"
#include "gui/panels/labels/region_columns.h"
#include "scene/first_picture.h"
#include "tests/gui/opened.h"
#include "tests/support/scratch_folder.h"
#include "volume/value_survey.h"

namespace isolens::gui {
namespace {

/// Label 1 is the cube of 4 x 4 x 4 voxels in the middle of 8 x 8 x 8.
std::shared_ptr<const Volume> one_cube_label(const test::ScratchFolder& folder) {
  const auto is_inner = [](int place) { return place % 8 >= 2 && place % 8 < 6; };
  std::string file =
      "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 8 8 8\nspacings: 1 1 1\nunits: \"mm\" \"mm\" \"mm\"\n"
      "encoding: ascii\n\n";
  for (int voxel = 0; voxel < 512; ++voxel)
    file += is_inner(voxel) && is_inner(voxel / 8) && is_inner(voxel / 64) ? "1 " : "0 ";
  return opened(folder.write("cube.nrrd", file), {{"values", "labels"}});
}

/// It is zero, but for 12 at (2, 2, 2) and -20 at (5, 2, 5).
std::shared_ptr<const Volume> two_voxel_statistic() {
  const auto volume = std::make_shared<Volume>(VolumeInfo{.dims = {8, 8, 8}});
  volume->quantity = Quantity::t_or_z_statistic;
  volume->preset_surfaces = {{3.1, Inside::above}, {-3.1, Inside::below}};
  auto* const values = reinterpret_cast<float*>(volume->allocate_voxels());
  std::fill_n(values, 512, 0.0F);
  values[2 + 8 * 2 + 64 * 2] = 12;
  values[5 + 8 * 2 + 64 * 5] = -20;
  return volume;
}

TEST_CASE("A statistic stays solid within translucent labels, whichever came first", "[labels]") {
  const test::ScratchFolder folder;
  auto first = one_cube_label(folder);
  auto second = two_voxel_statistic();
  if (GENERATE(false, true)) std::swap(first, second);
  Scene scene = make_window_scene(first);
  apply_addition(scene, {.volume = second});
  REQUIRE(scene.surfaces().size() == 2);
  for (const Surface& surface : scene.surfaces()) CHECK(surface.opacity == 1);
  CHECK(scene.label_maps().at(0).opacity == 0.15);
}

TEST_CASE("Two signs whose levels are only about opposite stay solid within labels", "[labels]") {
  Scene scene = make_scene(opened("orbital:16"));
  REQUIRE(scene.surfaces().size() == 2);
  scene.surfaces().back().level *= 0.97;
  const test::ScratchFolder folder;
  apply_addition(scene, {.volume = one_cube_label(folder)});
  CHECK(scene.surfaces().front().opacity == 1);
  CHECK(scene.label_maps().at(0).opacity == 0.15);
}

TEST_CASE("The two signs of a map in scaled integers open in the window as one pair", "[labels]") {
  const auto lobes =
      std::make_shared<Volume>(VolumeInfo{.dims = {16, 16, 16}, .type = ScalarType::i16, .slope = 0.001});
  auto* const values = reinterpret_cast<int16_t*>(lobes->allocate_voxels());
  for (int voxel = 0; voxel < 4096; ++voxel) {
    const glm::dvec3 place = glm::dvec3(glm::ivec3(voxel % 16, voxel / 16 % 16, voxel / 256)) - 7.5;
    values[voxel] = static_cast<int16_t>(std::lround(900 * place.x * std::exp(-glm::dot(place, place) / 8)));
  }
  REQUIRE(lobes->suggested_surfaces().size() == 2);
  REQUIRE_FALSE(mirror_of(make_scene(lobes), 0));
  CHECK(mirror_of(make_window_scene(lobes), 0) == 1);
}

TEST_CASE("Labels move the channels of a stack from the 3D view to the slices", "[labels]") {
  const test::ScratchFolder folder;
  const auto stack = std::make_shared<Volume>(VolumeInfo{.dims = {8, 8, 8}, .frames = 2});
  stack->channels = {{.colour = Colour{255, 0, 0}}, {.colour = Colour{0, 255, 0}}};
  auto* const values = reinterpret_cast<float*>(stack->allocate_voxels());
  std::iota(values, values + 1024, 0.5F);
  Scene scene = make_window_scene(stack);
  REQUIRE(std::ranges::count(scene.renderings(), true, &VolumeRendering::visible) == 2);
  apply_addition(scene, {.volume = one_cube_label(folder)});
  CHECK(std::ranges::count(scene.renderings(), false, &VolumeRendering::visible) == 2);
  CHECK(shows_slices(scene));
}

TEST_CASE("A new heat map takes the cursor to its strongest voxel, unless it is on a blob", "[labels]") {
  const test::ScratchFolder folder;
  Scene scene = make_window_scene(one_cube_label(folder));
  const bool is_on_blob = GENERATE(false, true);
  if (is_on_blob) scene.slices().cursor = {2, 2, 2};
  apply_addition(scene, {.volume = two_voxel_statistic(), .purpose = Purpose::heat_map});
  CHECK(scene.slices().cursor == (is_on_blob ? glm::ivec3(2, 2, 2) : glm::ivec3(5, 2, 5)));
}

TEST_CASE("A masked map has a mean without its zeros, and its minimum has a place", "[labels]") {
  const test::ScratchFolder folder;
  const Scene scene = make_window_scene(one_cube_label(folder));
  const RegionTable table = measure_labels(scene, 0, {two_voxel_statistic()}, Progress());
  CHECK(table.masked_rows == 1);
  const auto row = region_table_json(scene, table).at(0);
  CHECK(row.at("mean").get<double>() == Catch::Approx(-0.125));
  CHECK(row.at("nonzero_mean").get<double>() == Catch::Approx(-4));
  CHECK(row.at("zero_voxels").get<int>() == 62);
  CHECK(row.at("min_at").get<std::vector<double>>() == std::vector<double>{5, 2, 5});
  const std::vector<RegionColumn> columns = region_columns(scene, table);
  for (const char* title : {"Nonzero mean", "Mesh volume, mm³", "Mesh area, mm²", "Centroid, mm"})
    CHECK(std::ranges::count(columns, title, &RegionColumn::title) == 1);
  CHECK_FALSE(is_masked_with_zeros(*scene.first_volume(), 0, Progress()));
}

TEST_CASE("Zeros count as a mask where they stand apart, and not in a dark background", "[labels]") {
  const bool has_dark_background = GENERATE(false, true);
  Volume scan(VolumeInfo{.dims = {16, 16, 16}});
  auto* const values = reinterpret_cast<float*>(scan.allocate_voxels());
  for (int voxel = 0; voxel < 4096; ++voxel)
    values[voxel] = static_cast<float>(voxel >= 2048 ? voxel : has_dark_background ? voxel % 3 : 0);
  CHECK(is_masked_with_zeros(scan, 0, Progress()) == !has_dark_background);
}

TEST_CASE("A round level that meets a fine step gives way to a short neighbour", "[levels]") {
  Survey survey{.range = {.min = -7, .max = 12}, .step = 0.0003709984};
  CHECK(survey.round_level({7.02, 0.1}) == 7.00005);
  survey.prefers_short_levels = true;
  CHECK(survey.round_level({7.02, 0.1}) == 7.1);
  CHECK(survey.round_level({6.02, 0.1}) == 6);
}

}  // namespace
}  // namespace isolens::gui
