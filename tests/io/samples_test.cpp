#include "io/samples/samples.h"

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <numbers>
#include <thread>

#include "base/errors.h"
#include "io/open/open_volume.h"
#include "tests/io/fixtures.h"

namespace isolens::test {
namespace {

/// The vertices that marching cubes will find in a volume of f32.
uint64_t count_crossings(const Volume& volume) {
  const auto* const values = reinterpret_cast<const float*>(volume.owned_bytes().get());
  const double level = volume.suggested_surfaces().at(0).level;
  const auto count = static_cast<int64_t>(volume.voxels_per_frame());
  uint64_t crossings = 0;
  int64_t stride = 1;
  for (int axis = 0; axis < 3; stride *= volume.dims[axis++]) {
    const int64_t block = stride * volume.dims[axis];
    for (int64_t first = 0; first < count; first += block) {
      for (int64_t i = first; i < first + block - stride; ++i) {
        crossings += (values[i] < level) != (values[i + stride] < level);
      }
    }
  }
  return crossings;
}

TEST_CASE("The sphere and the gyroid follow their formulas", "[io]") {
  const size_t voxel = 1 + 11 * (4 + 11 * 9);
  CHECK(values_of(*open("sphere:11")).at(voxel) == static_cast<float>(4.4 - std::sqrt(16 + 1 + 16)));
  const double x = 2 * std::numbers::pi * 3 / 11;
  const double gyroid =
      std::sin(x) * std::cos(4 * x) + std::sin(4 * x) * std::cos(9 * x) + std::sin(9 * x) * std::cos(x);
  CHECK(values_of(*open("gyroid:11:3")).at(voxel) == Catch::Approx(gyroid));
  CHECK(values_of(*open("gyroid:11")) == values_of(*open("gyroid:11:4")));
  CHECK_FALSE(open("gyroid:11")->has_geometry);
}

TEST_CASE("The benchmark's samples have their published vertex counts", "[io]") {
  CHECK(count_crossings(*open("sphere:512")) == 790'728);
  CHECK(count_crossings(*open("gyroid:512")) == 5'057'568);
  CHECK(count_crossings(*open("gyroid:256:32")) == 10'183'680);
}

TEST_CASE("Every sample has a surface at its suggested levels, and opens at any size", "[io]") {
  CHECK(std::ranges::count(built_in_samples(), default_sample, &SampleInfo::name) == 1);
  for (const SampleInfo& sample : built_in_samples()) {
    const std::string name(sample.name);
    CAPTURE(name);
    const auto volume = open(name + ":41");
    CHECK(volume->source == name + ":41");
    CHECK(volume->statistics().finite_count == volume->voxels_per_frame());
    for (const SuggestedSurface& surface : volume->suggested_surfaces()) {
      CHECK(surface.level > volume->statistics().min);
      CHECK(surface.level < volume->statistics().max);
    }
    if (name == "cells") {
      CHECK_THROWS_AS(open(name + ":2"), InputError);
    } else {
      CHECK(open(name + ":2")->dims == glm::ivec3(2));
    }
  }
}

TEST_CASE("The head is in Hounsfield units and LPS millimetres", "[io]") {
  const auto head = open("head:64");
  const std::vector<double> values = values_of(*head);
  const auto at = [&](const glm::dvec3& point) {
    const glm::ivec3 index((point - glm::dvec3(head->index_to_world[3])) / head->index_to_world[0][0] + 0.5);
    return values.at(index.x + head->dims.x * (index.y + head->dims.y * index.z));
  };
  CHECK(head->is_lps);
  CHECK(head->units == "mm");
  CHECK(std::abs(at({0, 10, 50})) < 100);
  CHECK(at({0, -97, -17}) > -500);
  CHECK(at({0, 97, -17}) == -1000);
  CHECK(head->statistics().max > 1000);
}

TEST_CASE("A malformed sample name is told the right form", "[io]") {
  for (const char* const name : {"sphere:0", "sphere:1", "sphere:abc", "sphere:", "sphere:-5", "sphere:8:2",
                                 "sphere::8", "sphere:8.5", "sphere:4097", "sphere:99999999999999999999"}) {
    CHECK_THAT(refusal(name), ContainsSubstring(name) && ContainsSubstring("sphere[:N], with N from 2"));
  }
  CHECK_THAT(refusal("gyroid:8:0"), ContainsSubstring("gyroid[:N[:P]]"));
}

TEST_CASE("A file wins over a sample of the same name, and a folder does not", "[io]") {
  const ScratchFolder folder;
  folder.write("sphere", Nifti().file());
  std::filesystem::create_directory(folder / "gyroid");
  const std::filesystem::path earlier = std::filesystem::current_path();
  std::filesystem::current_path(folder.path());
  CHECK(open("sphere")->format == "NIfTI-1");
  CHECK(open("gyroid")->format == "built-in sample");
  std::filesystem::current_path(earlier);
}

TEST_CASE("A sample stops when it is cancelled part of the way", "[io]") {
  Progress progress;
  const std::jthread watcher([&](const std::stop_token& stop) {
    while (progress.fraction() == 0 && !stop.stop_requested()) std::this_thread::yield();
    progress.cancel();
  });
  CHECK_THROWS_AS(open_volume("head:640", progress), Cancelled);
  CHECK(progress.fraction() < 1);
}

}  // namespace
}  // namespace isolens::test
