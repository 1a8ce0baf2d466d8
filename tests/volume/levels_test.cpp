// Typed levels, the area curve, suggestions and label maps, on fields with known answers.
#include <tbb/global_control.h>
#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <glm/geometric.hpp>
#include <limits>
#include <numbers>
#include <numeric>
#include <set>

#include "base/errors.h"
#include "base/scramble.h"
#include "scene/fields/settings.h"
#include "scene/sources.h"
#include "volume/distinct_colours.h"
#include "volume/levels/first_level.h"
#include "volume/levels/level_profile.h"
#include "volume/statistics.h"

namespace isolens {
namespace {

using Catch::Approx;
using Catch::Matchers::ContainsSubstring;
using Field = std::function<double(glm::ivec3 voxel, int number)>;

constexpr glm::ivec3 usual_dims(61, 53, 47);

double radius(glm::ivec3 voxel) { return glm::length(glm::dvec3(voxel - usual_dims / 2)); }
/// Even, from -1 to 1.
double noise(int number) { return static_cast<double>(scramble(number) % 20001) / 10000 - 1; }
/// From 0 outside a ball to 1 inside it, over about two voxels.
double ball(glm::ivec3 voxel, double size) { return 0.5 + 0.5 * std::tanh(size - radius(voxel)); }

template <class Stored = float>
std::shared_ptr<Volume> volume_of(const Field& field, glm::ivec3 dims = usual_dims, int frames = 1) {
  auto volume = std::make_shared<Volume>();
  volume->name = "field";
  volume->dims = dims;
  volume->frames = frames;
  volume->type = sizeof(Stored) == 1   ? ScalarType::u8
                 : sizeof(Stored) == 2 ? ScalarType::i16
                                       : ScalarType::f32;
  std::byte* const bytes = volume->allocate_voxels();
  for (int i = 0; i < dims.x * dims.y * dims.z * frames; ++i) {
    reinterpret_cast<Stored*>(bytes)[i] =
        static_cast<Stored>(field({i % dims.x, i / dims.x % dims.y, i / dims.x / dims.y % dims.z}, i));
  }
  return volume;
}

Surface surface_with(const std::shared_ptr<Volume>& volume, const SceneSettings& settings) {
  Scene scene = make_scene(volume);
  check_settings(settings);
  apply_settings(settings, scene);
  return scene.surfaces().front();
}

double level_of(const std::shared_ptr<Volume>& volume, const std::string& text) {
  return surface_with(volume, {{"level", {text}}}).level;
}

/// Air, a ball of soft tissue and one of bone within it, a speck of metal, and padding in the corners.
std::shared_ptr<Volume> phantom(double padding = -3024) {
  return volume_of<int16_t>([&](glm::ivec3 voxel, int number) {
    if (radius(voxel) > 34) return padding;
    if (radius(voxel) < 1.5) return 30000.0;
    return -1000 + 1040 * ball(voxel, 20) + 960 * ball(voxel, 11) + 20 * noise(number);
  });
}

LevelRange range_of(const Volume& volume) { return useful_range(volume, survey_all_frames(volume)); }

LevelProfile profile_of(const Volume& volume) {
  Progress progress;
  return profile_levels(volume, 0, survey_all_frames(volume), range_of(volume), progress);
}

std::vector<SuggestedLevel> suggestions_for(const Volume& volume) {
  return suggest_levels(volume, survey_all_frames(volume), profile_of(volume));
}

TEST_CASE("Sigmas, percentiles and enclosed shares have their known values", "[levels]") {
  // The numbers from 1 to 1000, and then from 2001 to 3000.
  const auto ramp =
      volume_of([](glm::ivec3, int i) { return i + 1 + (i >= 1000 ? 1000 : 0); }, {20, 10, 5}, 2);
  const double deviation = std::sqrt((1000.0 * 1000 - 1) / 12);
  CHECK(level_of(ramp, "1.5sigma") == Approx(500.5 + 1.5 * deviation));
  CHECK(level_of(ramp, "+1.5 σ") == level_of(ramp, "1.5SIGMA"));
  CHECK(level_of(ramp, "99%") == 990.5);
  CHECK(level_of(ramp, "0.1%") == 1.5);
  CHECK(level_of(ramp, "100%") == 1000);
  // 447 + ... + 1000 is the first such sum to pass 80% of 500,500; for the squares it starts at 585.
  CHECK(level_of(ramp, "80%enclosed") == 446.5);
  CHECK(level_of(ramp, "80% squared") == 584.5);
  CHECK(surface_with(ramp, {{"level", {"99%"}}, {"frame", {"1"}}}).level == 2990.5);
}

TEST_CASE("A level for a negative lobe counts towards the lower side", "[levels]") {
  // From -500 to 499.
  const auto ramp = volume_of<int16_t>([](glm::ivec3, int i) { return i - 500; }, {20, 10, 5});
  for (const auto& [text, level] : {std::pair<std::string, double>{"99%", -490.5},
                                    {"1sigma", -0.5 - std::sqrt((1000.0 * 1000 - 1) / 12)},
                                    {"75%enclosed", -249.5}}) {
    const Surface by_sign = surface_with(ramp, {{"level", {"-" + text}}});
    CHECK(by_sign.level == Approx(level));
    CHECK(by_sign.inside == Inside::below);
    CHECK(surface_with(ramp, {{"level", {text}}, {"inside", {"below"}}}) == by_sign);
  }
  CHECK(surface_with(ramp, {{"level", {"-1sigma"}}, {"inside", {"above"}}}).inside == Inside::above);
  CHECK(surface_with(ramp, {{"level", {"-100"}}}).inside == Inside::above);
}

TEST_CASE("Relative levels are exact over many decades, without NaN, at any thread count", "[levels]") {
  const auto field = [](glm::ivec3, int i) {
    return i % 7 == 0 ? std::nan("") : std::exp(30 * noise(i) + noise(i + 1));
  };
  const auto volume = volume_of(field, {130, 70, 65});
  std::vector<double> values;
  for (int i = 0; i < 130 * 70 * 65; ++i) {
    if (i % 7 != 0) values.push_back(static_cast<float>(field({}, i)));
  }
  std::ranges::sort(values);
  REQUIRE(values.size() % 4 == 0);
  const double quartile = values[values.size() / 4 - 1];
  CHECK(level_of(volume, "25%") == std::midpoint(quartile, *std::ranges::upper_bound(values, quartile)));
  const double level = level_of(volume, "60%enclosed");
  CHECK(std::accumulate(std::ranges::upper_bound(values, level), values.end(), 0.0) /
            std::accumulate(values.begin(), values.end(), 0.0) ==
        Approx(0.6).margin(1e-3));

  const double sigmas = level_of(volume, "2sigma");
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  CHECK(level_of(volume, "60%enclosed") == level);
  CHECK(level_of(volume, "2sigma") == sigmas);
}

TEST_CASE("A level that is malformed, or that the data lacks, is refused", "[levels]") {
  for (const char* const text : {"sigma", "3sig", "101%", "nansigma", "1,5%", "80enclosed", "liver", "1 "})
    CHECK_THROWS_WITH(check_settings({{"level", {text}}}),
                      ContainsSubstring("3sigma") && ContainsSubstring(text));
  const auto positive = volume_of([](glm::ivec3 voxel, int) { return radius(voxel); });
  CHECK_THROWS_WITH(level_of(positive, "-80%enclosed"), ContainsSubstring("no negative value"));
  CHECK_THROWS_WITH(level_of(positive, "bone"), ContainsSubstring("Hounsfield"));
  CHECK_THROWS_WITH(level_of(positive, "1e308sigma"), ContainsSubstring("past the range"));
  CHECK_THROWS_WITH(surface_with(positive, {{"level", {"5%"}}, {"inside", {"label"}}}),
                    ContainsSubstring("plain number"));
  CHECK_THROWS_AS(level_of(volume_of([](glm::ivec3, int i) { return 1500 * noise(i); }), "skin"), UsageError);
}

TEST_CASE("A CT has presets, and its padding and metal leave the range alone", "[levels]") {
  for (const double padding : {-1000, -3024, -32768}) {
    const auto ct = phantom(padding);
    CHECK(level_of(ct, "bone") == 300.5);
    CHECK(level_of(ct, "Skin") == -500.5);
    const LevelRange range = range_of(*ct);
    CHECK(range.min == Approx(-1020).margin(5));
    CHECK(range.max == Approx(1200).margin(200));
    CHECK(range.knee == 0);
    const std::vector<SuggestedLevel> suggested = suggestions_for(*ct);
    CHECK(std::ranges::count(suggested, "skin", &SuggestedLevel::name) == 1);
    CHECK(std::ranges::count(suggested, "bone", &SuggestedLevel::name) == 1);
  }
}

TEST_CASE("An electron density gets a logarithmic axis", "[levels]") {
  const LevelRange range =
      range_of(*volume_of([](glm::ivec3 voxel, int) { return 300 * std::exp(-radius(voxel) / 2); }));
  CHECK(range.position_of(0.05) > 0.15);
  CHECK(range.position_of(5) < 0.85);
}

TEST_CASE("The area curve of a distance is that of spheres, in world units", "[levels]") {
  // The second is large enough to be sampled.
  for (const int scale : {1, 5}) {
    const glm::dvec3 spacing = glm::dvec3(1, 1.25, 1.5) / static_cast<double>(scale);
    const auto volume =
        volume_of([&](glm::ivec3 voxel,
                      int) { return glm::length(glm::dvec3(voxel - usual_dims * scale / 2) * spacing); },
                  usual_dims * scale);
    for (int axis = 0; axis < 3; ++axis) volume->index_to_world[axis][axis] = spacing[axis];
    const LevelProfile profile = profile_of(*volume);
    CHECK(std::accumulate(profile.counts.begin(), profile.counts.end(), 0.0) ==
          Approx(volume->voxels_per_frame()));
    for (const double wanted : {15, 20, 28}) {
      const auto i = std::ranges::lower_bound(profile.levels, wanted) - profile.levels.begin();
      CHECK(profile.areas[i] ==
            Approx(4 * std::numbers::pi * profile.levels[i] * profile.levels[i]).epsilon(0.03));
      CHECK(profile.gradients[i] == Approx(1).epsilon(0.01));
    }
  }
}

TEST_CASE("Suggested levels lie on the boundaries between materials", "[levels]") {
  const auto volume = volume_of<uint8_t>([](glm::ivec3 voxel, int i) {
    return 20 + 80 * ball(voxel, 21) + 120 * ball(voxel, 12) + 4 * noise(i);
  });
  const std::vector<SuggestedLevel> suggested = suggestions_for(*volume);
  REQUIRE(suggested.size() == 2);
  CHECK(suggested[0].level == Approx(60).margin(20));
  CHECK(suggested[1].level == Approx(160).margin(30));
}

TEST_CASE("Constant, empty and extreme volumes have a finite profile, which can be cancelled", "[levels]") {
  const double most = std::numeric_limits<float>::max();
  for (const Field& field :
       std::vector<Field>{[](glm::ivec3, int) { return 7; }, [](glm::ivec3, int) { return std::nan(""); },
                          [&](glm::ivec3, int i) { return most * noise(i); },
                          [](glm::ivec3, int i) { return 1e-42 * noise(i); }}) {
    const auto volume = volume_of(field, {9, 2, 5});
    const LevelProfile profile = profile_of(*volume);
    CHECK(std::ranges::all_of(profile.areas, [](double area) { return std::isfinite(area); }));
    CHECK(std::accumulate(profile.counts.begin(), profile.counts.end(), 0.0) ==
          static_cast<double>(volume->statistics().finite_count));
    for (const SuggestedLevel& suggested : suggestions_for(*volume)) CHECK(std::isfinite(suggested.level));
    Progress progress;
    progress.cancel();
    CHECK_THROWS_AS(profile_levels(*volume, 0, survey_all_frames(*volume), {}, progress), Cancelled);
  }
}

TEST_CASE("A label map opens as a surface for each label, in distinct colours", "[levels]") {
  for (const int gap : {0, 3}) {
    const auto volume = volume_of<uint8_t>([&](glm::ivec3 voxel, int) {
      const glm::ivec3 block = voxel / 10;
      const bool is_in_gap = voxel.x % 10 < gap || voxel.y % 10 < gap || voxel.z % 10 < gap;
      return block.x >= 5 || block.y >= 5 || block.z >= 4 || is_in_gap
                 ? 0
                 : 1 + block.x + 5 * block.y + 25 * block.z;
    });
    const Scene scene = make_scene(volume);
    REQUIRE(scene.surfaces().size() == 100);
    std::set<int> colours;
    for (int i = 0; i < 100; ++i) {
      const Surface& surface = scene.surfaces()[i];
      CHECK((surface.level == i + 1 && surface.inside == Inside::label));
      colours.insert(surface.colour.red << 16 | surface.colour.green << 8 | surface.colour.blue);
    }
    CHECK(colours.size() == 100);
    CHECK(surface_with(volume, {{"level", {"0.5"}}}) ==
          Surface{{.id = ItemId{3}}, {}, 0, 0.5, Inside::above, default_surface_colour(0)});
  }
}

TEST_CASE("Nested labels get a surface each, and too many labels one for all", "[levels]") {
  const auto nested = volume_of<int16_t>([](glm::ivec3 voxel, int) {
    return radius(voxel) < 12 ? 2001 : radius(voxel) < 22 ? 1 : 0;
  });
  REQUIRE(nested->suggested_surfaces().size() == 2);
  CHECK(nested->suggested_surfaces()[1].level == 2001);
  const auto many = volume_of<int16_t>(
      [](glm::ivec3 voxel, int) {
        const glm::ivec3 block = voxel / 8;
        return voxel.z < 40 ? 1 + block.x + 12 * block.y + 120 * block.z : 0;
      },
      {96, 80, 60});
  REQUIRE(many->suggested_surfaces().size() == 1);
  CHECK(many->suggested_surfaces()[0].level == 0.5);
}

TEST_CASE("An 8-bit image is not taken for a label map", "[levels]") {
  const auto coarse = [](glm::ivec3 voxel) { return voxel / 5 * 5; };
  const std::vector<Field> images{
      [](glm::ivec3 voxel, int i) { return radius(voxel) < 20 ? 100 + 40 * noise(i) : 0; },
      [](glm::ivec3 voxel, int i) { return radius(voxel) < 20 ? 2 + 2 * noise(i) : 0; },
      [](glm::ivec3 voxel, int) { return 255.5 * ball(voxel, 20); },
      [](glm::ivec3 voxel, int) { return std::max(12 - radius(voxel) / 2.5, 0.0); },
      [](glm::ivec3 voxel, int) { return std::floor(voxel.z / 3.0); },
      [&](glm::ivec3 voxel, int) { return std::max(200 - 8 * radius(coarse(voxel)), 0.0); },
      [&](glm::ivec3 voxel, int) {
        const glm::ivec3 corner = coarse(voxel);
        return radius(corner) < 22 ? 100 + 30 * noise(corner.x + 100 * corner.y + 10000 * corner.z) : 0;
      }};
  for (size_t i = 0; i < images.size(); ++i) {
    CAPTURE(i);
    CHECK(volume_of<uint8_t>(images[i])->suggested_surfaces().front().inside == Inside::above);
  }
}

}  // namespace
}  // namespace isolens
