#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <set>

#include "kernels/shared/raster/screen.h"
#include "kernels/shared/scalar_type.h"
#include "kernels/shared/shade/pixel.h"
#include "tests/support/repeatable.h"

using namespace isolens::kernels;
using isolens::testing::Random;

TEST_CASE("Our elementary functions match the standard library's", "[maths]") {
  Random random(1);
  for (int i = 0; i < 2000; ++i) {
    const double x = random.uniform(-3, 3);
    REQUIRE(std::abs(sincos_turns(x).sine - std::sin(2 * pi * x)) < 1e-14);
    REQUIRE(std::abs(sincos_turns(x).cosine - std::cos(2 * pi * x)) < 1e-14);
    REQUIRE(std::abs(exponential(100 * x) / std::exp(100 * x) - 1) < 1e-14);
    REQUIRE(std::abs(logarithm(std::exp(10 * x)) - 10 * x) < 1e-13);
  }
  for (int i = -860; i < 860; ++i)
    REQUIRE(std::abs(exponential(static_cast<float>(i) / 10) / std::exp(static_cast<float>(i) / 10) - 1) <
            4e-7F);
  CHECK(exponential(-1e9F) == 0);
  CHECK(sincos_degrees(90).cosine == 0);
  CHECK(sincos_degrees(-180).sine == 0);
}

TEST_CASE("Every half-precision value widens exactly", "[maths]") {
  int wrong = 0;
  for (int bits = 0; bits < 0x10000; ++bits) {
    const int exponent = (bits >> 10) & 31;
    const int fraction = bits & 1023;
    const float value = to_real(Half{static_cast<uint16_t>(bits)});
    const double size =
        exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
    const bool is_special_right = fraction == 0 ? std::isinf(value) : std::isnan(value);
    const bool is_right = exponent == 31 ? is_special_right : std::abs(value) == size;
    wrong += is_right && std::signbit(value) == (bits >= 0x8000) ? 0 : 1;
  }
  CHECK(wrong == 0);
}

TEST_CASE("Floats narrow to the nearest half, and ties to the even one", "[maths]") {
  int wrong = 0;
  for (uint16_t bits = 0; bits < 0x7bff; ++bits) {
    const float value = to_real(Half{bits});
    const float middle = (value + to_real(Half{static_cast<uint16_t>(bits + 1)})) / 2;
    wrong += to_half(-value).bits == (bits | 0x8000) && to_half(middle).bits == bits + bits % 2 &&
                     to_half(std::nextafter(middle, 1e9F)).bits == bits + 1
                 ? 0
                 : 1;
  }
  CHECK(wrong == 0);
  CHECK(to_half(65520).bits == 0x7c00);
  CHECK(std::isnan(to_real(to_half(std::nanf("")))));
}

TEST_CASE("Every sRGB code survives the trip through linear light", "[maths]") {
  for (int code = 0; code < 256; ++code) {
    const float linear = decode_srgb(static_cast<uint8_t>(code));
    for (const int samples : {1, 3, 16})
      REQUIRE(blend_pixel({}, 0, samples, {{linear, 0, 1}}) ==
              Rgba8{static_cast<uint8_t>(code), 0, 255, 255});
  }
  CHECK(encode_srgb(0.5F) == 188);
}

TEST_CASE("Samples blend in linear light, into straight alpha", "[maths]") {
  CHECK(blend_pixel({2, 2, 2}, 2, 4, {.alpha = 0}) == Rgba8{255, 255, 255, 128});
  CHECK(blend_pixel({2, 2, 2}, 2, 4, {.alpha = 1}) == Rgba8{188, 188, 188, 255});
  CHECK(blend_pixel({}, 0, 4, {.alpha = 0}) == Rgba8{0, 0, 0, 0});
}

TEST_CASE("A packed normal keeps its direction", "[maths]") {
  Random random(2);
  for (int i = 0; i < 2000; ++i) {
    const Float3 normal{random.uniform(-5, 5), random.uniform(-5, 5), random.uniform(-5, 5)};
    const Float3 error = unpack_normal(pack_normal(normal)) - normalised(normal);
    REQUIRE(dot(error, error) < 1e-8F);
  }
}

TEST_CASE("Each sample has a row and a column of its own, and their mean is the pixel's centre", "[maths]") {
  for (int samples = 1; samples <= max_samples; ++samples) {
    const Screen screen = plan_screen({}, Viewport::whole(3, 2, samples));
    std::set<int> columns;
    std::set<int> rows;
    Int2 sum{};
    for (const Int2 offset : std::span(screen.sample_offsets, samples)) {
      columns.insert(offset.x);
      rows.insert(offset.y);
      sum = {sum.x + offset.x, sum.y + offset.y};
    }
    CHECK(std::ssize(columns) == samples);
    CHECK(rows == columns);
    CHECK(*columns.rbegin() == screen.sample_reach);
    CHECK((sum.x == 0 && sum.y == 0));
  }
}
