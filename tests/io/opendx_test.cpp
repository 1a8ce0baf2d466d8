#include <catch2/catch_test_macros.hpp>

#include "tests/io/fixtures.h"

namespace isolens::test {
namespace {

const std::string dx_grid =
    "object 2 class gridpositions counts 2 3 4\norigin 5 6 7\ndelta 2 0 0\ndelta 0 3 0\ndelta 0 0 4\n";

/// The ramp with z fastest.
Numbers stored_ramp() {
  Numbers values;
  for (int x = 0; x < 2; ++x) {
    for (int y = 0; y < 3; ++y) {
      for (int z = 0; z < 4; ++z) values.push_back(x + 2 * y + 6 * z);
    }
  }
  return values;
}

std::string as_text(const Numbers& values) {
  std::string text;
  for (const double value : values) text += std::to_string(value) + "\n";
  return text;
}

TEST_CASE("OpenDX's objects come in any order and form, with their values anywhere", "[io]") {
  const std::string text = as_text(stored_ramp());
  const std::string big = packed<float>(stored_ramp(), std::endian::big);
  const std::string field = "object \"an end\" class field\ncomponent \"data\" value 1\nend\n";
  const std::string array = "object 1 class array items 24 ";
  const std::vector<std::string> files{
      array + "data follows\n" + text + "attribute \"dep\" string \"positions\"\n" + dx_grid + field,
      array + "msb ieee data follows\n" + big + dx_grid + field,
      array + "msb ieee data 3\n" + dx_grid + field + "pad" + big,
      dx_grid + array + "data 0\n" + field + text,
      "data mode msb\n" + dx_grid + array + "binary data follows\n" + big + "\n" + field,
      dx_grid + "data mode msb binary\n" + array + "data follows\n" + big,
      dx_grid + array + "type hyper binary data follows\n" + packed<int64_t>(stored_ramp()),
      "object 1 gridpositions 2 3 4 origin 5 6 7 delta 2 0 0 delta 0 3 0 delta 0 0 4\nobject 2 array\n"
      "type \"unsigned char\"\nitems 24\ndata follows\n" +
          text};
  for (const std::string& file : files) {
    CAPTURE(file);
    for (const std::string& bytes : {file, gzipped(file)}) {
      const auto volume = open_bytes(bytes);
      CHECK(values_of(*volume) == ramp(24));
      CHECK(placement_of(*volume) == Numbers{2, 0, 0, 5, 0, 3, 0, 6, 0, 0, 4, 7});
      CHECK(volume->warnings.empty());
    }
    // A header that is cut short must not pass for one with the default geometry.
    for (size_t length = 0; length < file.find("end\n") && length + 10 < file.size(); ++length) {
      CAPTURE(length);
      REQUIRE((refusal_of_bytes(file.substr(0, length)) != "opened" ||
               open_bytes(file.substr(0, length))->index_to_world == open_bytes(file)->index_to_world));
    }
  }
}

TEST_CASE("OpenDX's values on cells lie at their centres, and a shape makes vectors", "[io]") {
  const auto cells = open_bytes(replaced(dx_grid, "2 3 4", "3 4 5") +
                                "object 1 class array items 24 data follows\n" + as_text(stored_ramp()));
  CHECK(values_of(*cells) == ramp(24));
  CHECK(placement_of(*cells) == Numbers{2, 0, 0, 6, 0, 3, 0, 7.5, 0, 0, 4, 9});
  const auto vectors = open_bytes(dx_grid + "object 1 class array shape 4 items 24 binary data follows\n" +
                                  packed<float>(Numbers(96, 3)));
  CHECK(values_of(*vectors) == Numbers(24, 6));
}

TEST_CASE("OpenDX says what it leaves unread", "[io]") {
  const std::string array = "object 1 class array items 24 ";
  const std::string whole = array + "data follows\n" + as_text(stored_ramp());
  CHECK_THAT(
      warnings_of(*open_bytes(dx_grid + array + "binary data follows\n" + packed<double>(stored_ramp()))),
      ContainsSubstring("bytes after the voxels"));
  const std::string twice = whole + whole;
  for (const std::string& file : {dx_grid + twice, twice + dx_grid})
    CHECK_THAT(warnings_of(*open_bytes(file)), ContainsSubstring("more than one array"));
  CHECK_THAT(refusal_of_bytes(dx_grid + array + "data file a.bin,0\n"), ContainsSubstring("another file"));
  CHECK_THAT(refusal_of_bytes(dx_grid + replaced(whole, "items 24", "items 25")),
             ContainsSubstring("25 items"));
  CHECK_THAT(refusal_of_bytes(whole), ContainsSubstring("no 'gridpositions'"));
}

}  // namespace
}  // namespace isolens::test
