#include <catch2/catch_test_macros.hpp>

#include "tests/io/fixtures.h"

namespace isolens::test {
namespace {

using enum ScalarType;

const std::string ramp_file = npy_file("'<i2'", "(2, 3, 4)", packed<int16_t>(ramp(24)));

/// What NumPy stores in Fortran order for arange(n).reshape(shape).
std::vector<double> fortran_ramp(const std::vector<size_t>& shape) {
  size_t count = 1;
  for (const size_t size : shape) count *= size;
  std::vector<double> values;
  for (size_t place = 0; place < count; ++place) {
    size_t rest = place;
    size_t value = 0;
    for (const size_t size : shape) {
      value = value * size + rest % size;
      rest /= size;
    }
    values.push_back(static_cast<double>(value));
  }
  return values;
}

TEST_CASE("The last axis of a NumPy array is x, in every version and byte order", "[io]") {
  for (const int version : {1, 2, 3}) {
    const std::string file =
        npy_file("'>f8'", "(2L, 3L, 4L)", packed<double>(ramp(24), std::endian::big), false, version);
    for (const std::string& bytes : {file, gzipped(file)}) {
      const auto volume = open_bytes(bytes);
      CHECK(volume->dims == glm::ivec3(4, 3, 2));
      CHECK(values_of(*volume) == ramp(24));
      CHECK_FALSE(volume->has_geometry);
    }
  }
}

TEST_CASE("Fortran order gives the same array as C order", "[io]") {
  const auto volume =
      open_bytes(npy_file("'<i4'", "(70, 3, 37)", packed<int32_t>(fortran_ramp({70, 3, 37})), true));
  CHECK(volume->dims == glm::ivec3(37, 3, 70));
  CHECK(values_of(*volume) == ramp(70 * 3 * 37));

  const auto series =
      open_bytes(npy_file("'<f4'", "(2, 3, 4, 5, 6)", packed<float>(fortran_ramp({2, 3, 4, 5, 6})), true));
  CHECK(series->dims == glm::ivec3(6, 5, 4));
  CHECK(series->frames == 6);
  CHECK(values_of(*series) == ramp(720));
}

TEST_CASE("NumPy's extra axes are frames, and axes of one are dropped", "[io]") {
  const std::string data = packed<uint8_t>(ramp(120));
  CHECK(open_bytes(npy_file("'|u1'", "(2, 3, 4, 5)", data))->frames == 2);
  CHECK(open_bytes(npy_file("'|u1'", "(1, 4, 5, 6, 1)", data))->dims == glm::ivec3(6, 5, 4));
  CHECK_THAT(warnings_of(*open_bytes(npy_file("'|u1'", "(5, 4, 2, 3)", data))),
             ContainsSubstring("channels"));
}

TEST_CASE("NumPy's bool and half open as they are", "[io]") {
  std::vector<double> bits(24);
  bits[7] = 1;
  CHECK(values_of(*open_bytes(npy_file("'|b1'", "(2, 3, 4)", packed<uint8_t>(bits)))) == bits);
  bits[7] = 0xc100;
  const auto half = open_bytes(npy_file("'>f2'", "(2, 3, 4)", packed<uint16_t>(bits, std::endian::big)));
  CHECK(half->type == f16);
  CHECK(values_of(*half).at(7) == -2.5);
}

TEST_CASE("64-bit integers take the narrowest type that holds them", "[io]") {
  const std::vector<std::pair<double, ScalarType>> extremes{{255, u8},     {-128, i8},    {256, u16},
                                                            {-129, i16},   {65536, u32},  {-32769, i32},
                                                            {0x1p32, f64}, {-0x1p60, f64}};
  for (const auto& [extreme, type] : extremes) {
    std::vector<double> values = ramp(24);
    values.back() = extreme;
    const auto volume = open_bytes(npy_file("'<i8'", "(2, 3, 4)", packed<int64_t>(values)));
    CHECK(volume->type == type);
    CHECK(values_of(*volume) == values);
    CHECK(volume->warnings.size() == (extreme == -0x1p60 ? 1 : 0));
  }
  const std::vector<double> large(24, 0x1p63);
  CHECK(values_of(*open_bytes(npy_file("'<u8'", "(2, 3, 4)", packed<uint64_t>(large)))) == large);
}

TEST_CASE("A NumPy array that is no volume is told so", "[io]") {
  const auto refusal_of = [](const std::string& descr, const std::string& shape) {
    return refusal_of_bytes(npy_file(descr, shape, std::string(400, '\0')));
  };
  CHECK_THAT(refusal_of("'<f4'", "(4, 6)"), ContainsSubstring("2D image (6x4)"));
  CHECK_THAT(refusal_of("'<f4'", "(1, 4, 6)"), ContainsSubstring("2D image (6x4)"));
  CHECK_THAT(refusal_of("'<f4'", "(24,)"), ContainsSubstring("list of 24"));
  CHECK_THAT(refusal_of("'<f4'", "()"), ContainsSubstring("list of 1"));
  CHECK_THAT(refusal_of("'<f4'", "(2, 0, 4)"), ContainsSubstring("no voxels"));
  CHECK_THAT(refusal_of("'<f4'", "(2, -3, 4)"), ContainsSubstring("shape"));
  CHECK_THAT(refusal_of("'<c8'", "(2, 3, 4)"), ContainsSubstring("'<c8'"));
  CHECK_THAT(refusal_of("'|O'", "(2, 3, 4)"), ContainsSubstring("'|O'"));
  CHECK_THAT(refusal_of("[('a', '<f4')]", "(2, 3, 4)"), ContainsSubstring("named fields"));
}

TEST_CASE("An .npz gives its first 3D array, and names it when there are others", "[io]") {
  const std::string list = npy_file("'<f4'", "(3,)", packed<float>(ramp(3)));
  const std::string single = zipped({{"arr_0.npy", ramp_file}});
  CHECK(values_of(*open_bytes(single)) == ramp(24));
  CHECK(values_of(*open_bytes(gzipped(single))) == ramp(24));
  CHECK(open_bytes(single)->warnings.empty());

  const auto several = open_bytes(zipped({{"spacing.npy", list}, {"scan.npy", ramp_file}}));
  CHECK(values_of(*several) == ramp(24));
  CHECK(several->warnings.empty());
  const auto two = open(kept_file("files/frames/two_arrays.npz"));
  CHECK_THAT(warnings_of(*two), ContainsSubstring("2 volumes; 'values' (2x3x5x7 int16) is used"));
  CHECK(open(two->source, {{"array", "other"}})->dims == glm::ivec3(4, 3, 2));
  CHECK_THAT(refusal_of_bytes(zipped({{"spacing.npy", list}})), ContainsSubstring("'spacing': it is a list"));
  CHECK_THAT(refusal_of_bytes(zipped({{"notes.txt", "text"}})), ContainsSubstring("no NumPy array"));
}

}  // namespace
}  // namespace isolens::test
