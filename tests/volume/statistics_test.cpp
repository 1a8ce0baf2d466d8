#include "volume/statistics.h"

#include <tbb/global_control.h>

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <cstring>
#include <functional>
#include <glm/geometric.hpp>
#include <limits>
#include <random>

#include "volume/levels/first_level.h"

namespace isolens {
namespace {

using Catch::Approx;
using enum ScalarType;

constexpr glm::ivec3 dims(61, 53, 47);
constexpr int count = dims.x * dims.y * dims.z;

/// `value` gets the voxel's number and its distance from the middle.
Volume typed_volume(ScalarType type, const std::function<double(int, double)>& value, double slope = 1,
                    double intercept = 0) {
  Volume volume(VolumeInfo{.dims = dims, .type = type, .slope = slope, .intercept = intercept});
  std::byte* const bytes = volume.allocate_voxels();
  kernels::with_stored_type(type, [&]<class Stored>(Stored) {
    for (int i = 0; i < count; ++i) {
      const glm::ivec3 index(i % dims.x, i / dims.x % dims.y, i / dims.x / dims.y);
      const double real = value(i, glm::length(glm::dvec3(index - dims / 2)));
      Stored stored{};
      if constexpr (std::is_same_v<Stored, kernels::Half>) {
        stored.bits = static_cast<uint16_t>(real);
      } else {
        stored = static_cast<Stored>(real);
      }
      std::memcpy(&bytes[i * sizeof(Stored)], &stored, sizeof(Stored));
    }
  });
  return volume;
}

double first_level(const Volume& volume) {
  const std::vector<SuggestedSurface> surfaces = volume.suggested_surfaces();
  REQUIRE(surfaces.size() == 1);
  return surfaces[0].level;
}

/// Bell-shaped, with a deviation of 1.
struct Noise {
  std::mt19937 random{1};

  double operator()() {
    double sum = -6;
    for (int i = 0; i < 12; ++i) sum += static_cast<double>(random()) * 0x1p-32;
    return sum;
  }
};

TEST_CASE("Statistics are of the values after slope and intercept", "[core]") {
  for (const ScalarType type : {u8, i8, u16, i16, u32, i32, f32, f64}) {
    const Statistics found =
        typed_volume(type, [](int i, double) { return i % dims.x + 3; }, -2, 10).statistics();
    CHECK(found.min == -116);
    CHECK(found.max == 4);
    CHECK(found.mean == -56);
    CHECK(found.finite_count == count);
  }
}

TEST_CASE("Sums do not overflow", "[core]") {
  CHECK(typed_volume(u16, [](int, double) { return 65535; }).statistics().mean == 65535);
  CHECK(typed_volume(u16, [](int i, double) { return i == 0 ? 0 : 65535; }).statistics().mean ==
        Approx(65535));
  CHECK(typed_volume(f64, [](int i, double) { return i % 2 == 0 ? 1e308 : 0; }).statistics().mean ==
        Approx(5e307));
}

TEST_CASE("Statistics ignore NaN and infinities", "[core]") {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const std::array values{std::nan(""), 1.0, infinity, 3.0, -infinity};
  const std::array half_bits{0x7e00, 0x3c00, 0x7c00, 0x4200, 0xfc00};
  for (const ScalarType type : {f16, f32, f64}) {
    const Statistics found = typed_volume(type, [&](int i, double) {
                               return type == f16 ? half_bits[i % 5] : values[i % 5];
                             }).statistics();
    CHECK(found.min == 1);
    CHECK(found.max == 3);
    CHECK(found.mean == Approx(2));
    CHECK(found.finite_count == count / 5 * 2);
  }
  const Volume unknown = typed_volume(f32, [](int, double) { return std::nan(""); });
  CHECK(unknown.statistics().finite_count == 0);
  CHECK(std::isfinite(first_level(unknown)));
}

TEST_CASE("The mean is the same at any thread count", "[core]") {
  const auto mean = [](size_t threads) {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    return typed_volume(f64, [noise = Noise()](int, double) mutable { return std::exp(5 * noise()); })
        .statistics()
        .mean;
  };
  CHECK(mean(1) == mean(4));
}

TEST_CASE("The first level of a mask encloses everything that is set", "[core]") {
  CHECK(first_level(typed_volume(u8, [](int, double r) { return r < 15; })) == 0.5);
  CHECK(first_level(typed_volume(f32, [](int, double r) { return r < 15; })) == 0.5);
  CHECK(first_level(typed_volume(u8, [](int, double r) { return r < 15 ? 255 : 0; })) == 127.5);
  CHECK(first_level(typed_volume(u8, [](int i, double) { return i == 77777; })) == 0.5);
}

TEST_CASE("The first level of a CT is its skin, whatever its padding and metal", "[core]") {
  Noise noise;
  for (const double padding : {-1000, -2000, -3024, -32768}) {
    const double level = first_level(typed_volume(i16, [&](int, double r) {
      if (r > 30) return padding;
      if (r < 1.5) return 30000.0;
      return (r < 20 ? 40 : -1000) + 15 * noise();
    }));
    CAPTURE(padding);
    CHECK(level > -700);
    CHECK(level < -300);
    CHECK(std::fmod(level, 10) == -9.5);
  }
}

TEST_CASE("The first level of a masked scan lies inside its values, away from the mask's steps", "[core]") {
  const double level = first_level(typed_volume(u8, [](int, double r) { return r < 20 ? 130 - 4 * r : 0; }));
  CHECK(level > 50);
  CHECK(level < 70);
}

TEST_CASE("The first level finds a small, bright object above noise", "[core]") {
  Noise noise;
  const double level =
      first_level(typed_volume(f32, [&](int, double r) { return (r < 7 ? 6 : 0) + noise(); }));
  CHECK(level > 2);
  CHECK(level < 5);
}

TEST_CASE("Tissue that fills the volume gets a level below its peak", "[core]") {
  Noise noise;
  const double level =
      first_level(typed_volume(f32, [&](int, double r) { return 30 + noise() - std::max(0.0, 12 - r); }));
  CHECK(level > 24);
  CHECK(level < 29.5);
}

TEST_CASE("The first level of heavy-tailed data encloses more than a speck", "[core]") {
  for (const double scale : {1e-30, 1.0, 1e30}) {
    const double level =
        first_level(typed_volume(f32, [&](int, double r) { return scale * std::exp(-r / 2); }));
    CHECK(-2 * std::log(level / scale) > 5);
  }
}

TEST_CASE("A field that swings about zero gets a surface for each sign", "[core]") {
  const Volume volume =
      typed_volume(f32, [](int i, double r) { return (i % dims.x - 30) * std::exp(-r / 4); });
  const auto surfaces = volume.suggested_surfaces();
  REQUIRE(surfaces.size() == 2);
  CHECK(surfaces[0].level > 0.1);
  CHECK(surfaces[1].level == -surfaces[0].level);
  CHECK(surfaces[1].inside == Inside::below);
  CHECK(surfaces[0].colour != surfaces[1].colour);
}

TEST_CASE("The first level never equals a value that an integer volume can hold", "[core]") {
  for (const double slope : {1.0, 0.1, 0.5, -0.25, 0.05, 7.0, 1e-6}) {
    for (const double intercept : {0.0, -1024.0, 0.5}) {
      for (const int top : {0, 2, 5, 100, 200}) {
        const Volume volume =
            typed_volume(u8, [&](int i, double) { return i % (top + 1); }, slope, intercept);
        const double stored = (first_level(volume) - intercept) / slope;
        CAPTURE(slope, intercept, top, stored);
        CHECK(std::abs(stored - std::round(stored)) > 0.005);
        if (top > 0) CHECK((stored > 0 && stored < top));
      }
    }
  }
}

}  // namespace
}  // namespace isolens
