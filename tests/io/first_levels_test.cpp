// The first levels of files whose header or history matters to them.
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <functional>
#include <glm/geometric.hpp>

#include "base/scramble.h"
#include "mesh/count_pieces.h"
#include "mesh/measures.h"
#include "render/pipeline.h"
#include "scene/fields/settings.h"
#include "tests/io/fixtures.h"

namespace isolens::test {
namespace {

using Catch::Approx;

/// Its values have a deviation of 1, and nearly the shape of a bell.
double noise_at(uint64_t index) {
  double sum = -6;
  for (uint64_t term = 0; term < 12; ++term)
    sum += static_cast<double>(scramble(12 * index + term) >> 11) * 0x1p-53;
  return sum;
}

/// This is noise within a ball, with a blob of each of the given heights, and perhaps zeros beyond it.
std::vector<double> noisy_map(double first_peak, double second_peak, bool is_masked) {
  std::vector<double> values;
  for (int index = 0; index < 32 * 32 * 32; ++index) {
    const glm::dvec3 at(index % 32, index / 32 % 32, index / 1024);
    const auto blob = [&](double x) { return std::exp(-std::pow(glm::distance(at, {x, 16, 16}) / 3.5, 2)); };
    const bool is_outside = is_masked && glm::distance(at, glm::dvec3(15.5)) > 15;
    values.push_back(is_outside ? 0 : noise_at(index) + first_peak * blob(10) + second_peak * blob(22));
  }
  return values;
}

std::vector<SuggestedSurface> surfaces_of(const std::vector<double>& values, Quantity quantity) {
  Volume volume(VolumeInfo{.dims = glm::ivec3(32), .quantity = quantity});
  std::ranges::copy(values, reinterpret_cast<float*>(volume.allocate_voxels()));
  return volume.suggested_surfaces();
}

TEST_CASE("A CT whose padding is blurred opens at the skin, with or without an offset", "[io]") {
  const auto ct = open(kept_file("faults/ct_padded.nii.gz"));
  CHECK(ct->suggested_surfaces().front().level == Approx(-500).margin(200));
  Volume raised(*ct, ct->voxel_source());
  raised.intercept += 1024;
  CHECK(raised.suggested_surfaces().front().level == Approx(524).margin(200));
}

TEST_CASE("The zeros around a masked map do not make its noise the subject", "[io]") {
  const auto surfaces = open(kept_file("faults/em_masked.mrc.gz"))->suggested_surfaces();
  REQUIRE(surfaces.size() == 1);
  CHECK(surfaces.front().level == Approx(0.12).margin(0.02));
  const auto both = surfaces_of(noisy_map(9, -9, true), Quantity::unknown);
  REQUIRE(both.size() == 2);
  CHECK(both.front().level == Approx(3.7).margin(0.7));
}

std::vector<double> field_of(const std::function<double(const glm::dvec3&)>& value_at) {
  std::vector<double> values(size_t{32} * 32 * 32);
  for (int index = 0; double& value : values) {
    value = value_at(glm::dvec3(index % 32, index / 32 % 32, index / 1024) - 15.5);
    ++index;
  }
  return values;
}

TEST_CASE("A CT with no padding opens at the skin, even if its bone is near 1024", "[io]") {
  uint64_t index = 0;
  const auto head = field_of([&](const glm::dvec3& at) {
    const double radius = glm::length(at);
    return (radius > 14 ? -1000 : radius > 10 && radius < 12 ? 1000 : 40) + 10 * noise_at(index++);
  });
  CHECK(surfaces_of(head, Quantity::unknown).front().level == Approx(-480).margin(200));
}

TEST_CASE("A microscope's map opens above its noise, whatever its mask and offset", "[io]") {
  const double offset = GENERATE(0.0, -0.37);
  const double edge = GENERATE(0.01, 5.0);
  uint64_t index = 0;
  const auto map = field_of([&](const glm::dvec3& at) {
    const double mask = std::clamp((16 - glm::length(at)) / edge, 0.0, 1.0);
    return offset + mask * (noise_at(index++) + 6 * std::exp(-glm::dot(at, at) / 16));
  });
  const auto surfaces = surfaces_of(map, Quantity::microscope_density);
  REQUIRE(surfaces.size() == 1);
  CHECK(surfaces.front().level - offset == Approx(2.4).margin(0.6));
}

TEST_CASE("Distances open at zero if they cut the border or end in NaN, and a ramp is no distance", "[io]") {
  const auto opens_at_zero = [](const std::function<double(const glm::dvec3&)>& value_at) {
    const SuggestedSurface first = surfaces_of(field_of(value_at), Quantity::unknown).front();
    return first.level == 0 && first.inside == Inside::below;
  };
  CHECK(opens_at_zero([](const glm::dvec3& at) { return glm::length(at) - 19; }));
  CHECK(opens_at_zero([](const glm::dvec3& at) { return std::min(glm::length(at) - 7, at.z + 11.2); }));
  CHECK(opens_at_zero([](const glm::dvec3& at) {
    const double distance = glm::length(at) - 10;
    return std::abs(distance) < 3 ? distance : NAN;
  }));
  CHECK_FALSE(opens_at_zero([](const glm::dvec3& at) { return at.x + at.y + at.z + 33; }));
}

TEST_CASE("A difference map opens with both signs at three deviations, and a density with one", "[io]") {
  const auto difference = surfaces_of(noisy_map(4, -4, false), Quantity::crystal_density);
  REQUIRE(difference.size() == 2);
  CHECK(difference.front().level == Approx(3).margin(0.2));
  CHECK(difference.back().level == -difference.front().level);
  CHECK(difference.back().inside == Inside::below);
  CHECK(surfaces_of(noisy_map(9, 9, false), Quantity::crystal_density).size() == 1);
  CHECK(surfaces_of(noisy_map(4, -4, false), Quantity::microscope_density).size() == 1);
  CHECK(surfaces_of(noisy_map(30, -14, false), Quantity::microscope_density).size() == 1);
}

TEST_CASE("A statistical map opens where p is 0.001, by its intent or by SPM's description", "[io]") {
  const auto levels_with = [](size_t offset, const std::string& bytes, double second_peak = -9) {
    std::string header = Nifti{.dim = {3, 32, 32, 32}, .datatype = 16}.header();
    header.replace(offset, bytes.size(), bytes);
    std::vector<double> values = noisy_map(9, second_peak, true);
    if (second_peak == 0) std::ranges::replace_if(values, [](double value) { return value < 0; }, 0);
    std::vector<double> levels;
    for (const auto& surface : open_bytes(header + packed<float>(values))->suggested_surfaces())
      levels.push_back(surface.level);
    return levels;
  };
  CHECK(levels_with(68, packed<int16_t>({5})) == std::vector{3.1, -3.1});
  CHECK(levels_with(68, packed<int16_t>({5}), 0) == std::vector{3.1});
  // Tables give 4.14 for ten degrees of freedom.
  CHECK(levels_with(148, "SPM{T_[10.0]} - contrast 1") == std::vector{4.1, -4.1});
}

TEST_CASE("No data is outside a cluster of negative values", "[io]") {
  Scene scene = make_scene(open(kept_file("faults/negative_cluster_nan.nii.gz")));
  apply_settings({{"level", {-4.0}}, {"inside", {"below"}}}, scene);
  const Mesh mesh = Pipeline(kernels::make_cpu_backend()).mesh(scene, 0);
  CHECK(count_pieces(mesh) == 1);
  CHECK(measure(mesh).volume.value_or(0) == Approx(3157).margin(1));
}

}  // namespace
}  // namespace isolens::test
