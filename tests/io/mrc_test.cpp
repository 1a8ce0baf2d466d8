// These test MRC and CCP4 maps, beyond the ramp of kept_files_test.cpp.
#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "base/errors.h"
#include "tests/io/fixtures.h"

namespace isolens::test {
namespace {

struct Mrc {
  Numbers sizes{4, 5, 6};
  double mode = 1;
  Numbers starts{1, 2, 3};
  Numbers sampling{6, 4, 5};
  Numbers cell{6, 8, 15, 90, 90, 90};
  Numbers axis_map{2, 3, 1};
  Numbers origin{0, 0, 0};
  Numbers imod{0, 0};
  Numbers range{0, 0};
  double version = 0;
  std::string last_label;
  std::endian order = std::endian::little;

  std::string file(const std::string& voxels) const {
    std::string header = packed<int32_t>(sizes, order) + packed<int32_t>({mode}, order) +
                         packed<int32_t>(starts, order) + packed<int32_t>(sampling, order) +
                         packed<float>(cell, order) + packed<int32_t>(axis_map, order) +
                         packed<float>(range, order);
    header.resize(108);
    header += packed<int32_t>({version}, order);
    header.resize(152);
    header += packed<int32_t>(imod, order);
    header.resize(196);
    header += packed<float>(origin, order) + "MAP ????";
    header.resize(944);
    header += last_label;
    header.resize(1024);
    return header + voxels;
  }
  std::string file() const { return file(packed<int16_t>(ramp(120), order)); }
};

TEST_CASE("MRC maps its axes, whatever its machine stamp says", "[io]") {
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    const auto volume = open_bytes(Mrc{.order = order}.file());
    CHECK(volume->dims == glm::ivec3(6, 4, 5));
    CHECK(placement_of(*volume) == Numbers{1, 0, 0, 3, 0, 2, 0, 2, 0, 0, 3, 6});
    CHECK(volume->units == "angstrom");
    const Numbers values = values_of(*volume);
    CHECK(Numbers{values[1], values[6], values[24]} == Numbers{20, 1, 4});
  }
  CHECK(placement_of(*open_bytes(Mrc{.origin = {-1, 0, 9}}.file())) ==
        Numbers{1, 0, 0, -1, 0, 2, 0, 0, 0, 0, 3, 9});
  CHECK(placement_of(*open_bytes(Mrc{.starts = {1, 0, 0}, .cell = {6, 8, 15, 90, 90, 120}}.file())) ==
        Numbers{1, -1, 0, -1, 0, 1.732051, 0, 1.732051, 0, 0, 3, 0});
  const auto no_cell = open_bytes(Mrc{.starts = {0, 0, 0}, .cell = Numbers(6)}.file());
  CHECK(no_cell->index_to_world == glm::dmat4(1));
  CHECK_THAT(warnings_of(*no_cell), ContainsSubstring("no spacing"));
  CHECK_THAT(refusal_of_bytes(Mrc{.axis_map = {1, 1, 3}}.file()), ContainsSubstring("(1, 1, 3)"));
  CHECK_THAT(refusal_of_bytes(Mrc{.cell = {6, 8, 15, 10, 10, 90}}.file()), ContainsSubstring("make no cell"));
  CHECK_THAT(refusal_of_bytes(Mrc{.mode = 4}.file()), ContainsSubstring("complex"));
}

TEST_CASE("An MRC map whose sizes spell the start of NIfTI's header is still a map", "[io]") {
  const auto volume = open_bytes(
      Mrc{.sizes = {348, 'n', 2}, .mode = 0, .axis_map = {1, 2, 3}}.file(std::string(348 * 220, '\1')));
  CHECK(volume->dims == glm::ivec3(348, 110, 2));
}

TEST_CASE("MRC follows the sign of IMOD's origin, and CCP4's skew", "[io]") {
  const auto origin_of = [](const std::string& file) {
    return glm::dvec3(open_bytes(file)->index_to_world[3]);
  };
  std::string old_imod = Mrc{.origin = {1, 2, 3}, .imod = {1146047817, 1}}.file();
  CHECK(origin_of(old_imod) == glm::dvec3(-1, -2, -3));
  CHECK(origin_of(old_imod.replace(108, 4, packed<int32_t>({20140}))) == glm::dvec3(1, 2, 3));
  CHECK(origin_of(Mrc{.origin = {1, 2, 3}, .imod = {1146047817, 5}}.file()) == glm::dvec3(1, 2, 3));

  std::string skewed = Mrc{}.file().replace(96, 4, packed<int32_t>({1}));
  CHECK(origin_of(skewed) == glm::dvec3(3, 2, 6));
  skewed.replace(100, 48, packed<float>({0, 1, 0, -1, 0, 0, 0, 0, 1, 10, 20, 30}));
  CHECK(placement_of(*open_bytes(skewed)) == Numbers{0, -2, 0, 8, 1, 0, 0, 23, 0, 0, 3, 36});
}

TEST_CASE("MRC bytes are signed unless IMOD says otherwise, and may hold two voxels", "[io]") {
  const std::string bytes(120, '\xfe');
  CHECK(open_bytes(Mrc{.mode = 0}.file(bytes))->statistics().max == -2);
  CHECK(open_bytes(Mrc{.mode = 0, .imod = {1146047817, 0}}.file(bytes))->statistics().max == 254);
  CHECK(open_bytes(Mrc{.mode = 0, .imod = {1146047817, 1}}.file(bytes))->statistics().max == -2);
  const auto halves = open_bytes(
      Mrc{.sizes = {3, 2, 2}, .mode = 101, .axis_map = {1, 2, 3}}.file("\x21\x03\x54\x06\x87\x09\xba\x0c"));
  CHECK(values_of(*halves) == Numbers{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12});
}

TEST_CASE("Before MRC2014, the header's range shows that integers are unsigned", "[io]") {
  const auto from_itk = open(kept_file("faults/itk_uint8.mrc"));
  CHECK(Numbers{from_itk->statistics().min, from_itk->statistics().max} == Numbers{0, 216});
  CHECK(from_itk->warnings.empty());

  struct Case {
    const char* name;
    Mrc header;
    double value;
    std::string advice;
  };
  for (const Case& one : std::vector<Case>{
           {"unsigned range", {.mode = 0, .range = {0, 254}}, 254, ""},
           {"signed range", {.mode = 0, .range = {-2, 100}}, -2, ""},
           {"range of scaled values", {.mode = 0, .range = {-0.5, 200}}, -2, ""},
           {"no range", {.mode = 0}, -2, "--type uint8"},
           {"stale range", {.mode = 0, .range = {0, 200}}, 254, "--type int8"},
           {"MRC2014", {.mode = 0, .version = 20140}, -2, ""},
           {"MRC2014 with an unsigned range",
            {.mode = 0, .range = {0, 254}, .version = 20141},
            -2,
            "--type uint8"},
           {"IMOD's signed flag", {.mode = 0, .imod = {1146047817, 1}, .range = {0, 254}}, -2, ""},
           {"unsigned words", {.mode = 1, .range = {0, 65278}}, 65278, ""},
           {"words with no range", {.mode = 1}, -258, ""}}) {
    CAPTURE(one.name);
    const auto volume = open_bytes(one.header.file(std::string(one.header.mode == 0 ? 120 : 240, '\xfe')));
    CHECK(volume->statistics().max == one.value);
    CHECK(volume->warnings.empty() == one.advice.empty());
    CHECK_THAT(warnings_of(*volume), ContainsSubstring(one.advice));
  }
}

TEST_CASE("An MRC map's type is overruled by a --type of the same size", "[io]") {
  const std::string path = kept_file("faults/itk_uint8.mrc").string();
  CHECK(choices_of(*open(path), "type") == "int8 *uint8");
  const auto overruled = open(path, {{"type", "int8"}});
  CHECK(Numbers{overruled->statistics().min, overruled->statistics().max} == Numbers{-118, 121});
  CHECK(choices_of(*overruled, "type") == "*int8 uint8");
  CHECK(overruled->warnings.empty());
  CHECK(open_bytes(Mrc{}.file(std::string(240, '\xff')), "a.mrc", {{"type", "u16"}})->statistics().max ==
        65535);
  CHECK_THROWS_AS(open(path, {{"type", "int16"}}), UsageError);
  CHECK_THROWS_AS(open(path, {{"type", "nonsense"}}), UsageError);
}

TEST_CASE("An MRC origin that was never set is taken as 0, with a warning", "[io]") {
  const auto from_field = open(kept_file("faults/origin_nan.mrc"));
  CHECK(placement_of(*from_field) == Numbers{1.5, 0, 0, 0, 0, 1.5, 0, 0, 0, 0, 1.5, 0});
  CHECK_THAT(warnings_of(*from_field), ContainsSubstring("never set"));
  for (const Numbers& origin :
       {Numbers{1, NAN, 1}, {0, 0, -INFINITY}, {1e30, 0, 0}, {5, 5, 1e8}, {1e-41, 0, 0}}) {
    CAPTURE(origin);
    const auto volume = open_bytes(Mrc{.origin = origin}.file());
    CHECK(volume->index_to_world[3] == glm::dvec4(3, 2, 6, 1));
    CHECK_THAT(warnings_of(*volume), ContainsSubstring("never set"));
  }
  const auto wild_starts = open_bytes(Mrc{.starts = {1, INT32_MIN, 3}}.file());
  CHECK(wild_starts->index_to_world[3] == glm::dvec4(0, 0, 0, 1));
  CHECK_THAT(warnings_of(*wild_starts), ContainsSubstring("start indices"));
  CHECK(open_bytes(Mrc{.origin = {-90000, 0, 0}}.file())->warnings.empty());
}

TEST_CASE("Chimera's rotation turns an MRC map about its first voxel", "[io]") {
  CHECK(placement_of(*open(kept_file("faults/chimerax_rotation.mrc"))) ==
        Numbers{0, -1.5, 0, 0, 1.5, 0, 0, 0, 0, 0, 1.5, 0});
  CHECK(placement_of(*open_bytes(Mrc{.last_label = "Chimera rotation: 1 1 1 120"}.file())) ==
        Numbers{0, 0, 3, 3, 1, 0, 0, 2, 0, 2, 0, 6});
  for (const char* const numbers : {"0 0 0 90", "0 0 1", "0 0 1 nan", "a b c d"}) {
    CAPTURE(numbers);
    const auto volume = open_bytes(Mrc{.last_label = std::string("Chimera rotation: ") + numbers}.file());
    CHECK(placement_of(*volume) == placement_of(*open_bytes(Mrc{}.file())));
    CHECK_THAT(warnings_of(*volume), ContainsSubstring("not turned"));
  }
}

}  // namespace
}  // namespace isolens::test
