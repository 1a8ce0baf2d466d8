// The other tests are only as strict as the comparison, so it is held to its rules here.
#include "tests/release/compare/differences.h"

#include <catch2/catch_test_macros.hpp>

namespace isolens::test::release {
namespace {

bool json_differs(const char* recorded, const char* today, const char* leeway = "{}") {
  Differences differences(Json::parse(leeway));
  differences.compare_json("", Json::parse(recorded), Json::parse(today));
  return !differences.text().empty();
}

bool hash_differs(const std::string& today, bool is_series) {
  const auto scene = [](const std::string& hash) { return R"({"volumes": [{"hash": ")" + hash + "\"}]}"; };
  Differences differences;
  differences.compare_scenes("", scene("xxh3:01"), scene(today), Json::array({is_series}));
  return !differences.text().empty();
}

bool file_differs(const char* written, const std::string& today) {
  Differences differences;
  differences.compare_file("", {}, Json::parse(written), today);
  return !differences.text().empty();
}

}  // namespace

TEST_CASE("A recorded answer may gain keys, and change in no other way", "[release]") {
  CHECK_FALSE(json_differs(R"({"a": [{"b": 1}]})", R"({"a": [{"b": 1, "c": 2}], "d": 3})"));
  CHECK(json_differs(R"({"a": null})", "{}"));
  CHECK(json_differs("[1]", "[1, 2]"));
  CHECK(json_differs("[0.1]", "[0.10000000000000002]"));
  CHECK(json_differs("3", "3.0"));
  CHECK_FALSE(json_differs(R"({"a": 1})", R"({"a": "b"})", R"({"a": null})"));
  CHECK(json_differs(R"({"a": 1})", "{}", R"({"a": null})"));
  CHECK_FALSE(json_differs(R"({"a": [1]})", R"({"a": [1.4]})", R"({"a": 0.5})"));
  CHECK(json_differs(R"({"a": [1]})", R"({"a": [1.6]})", R"({"a": 0.5})"));
}

TEST_CASE("Only a series may get another hash, and only of a new kind", "[release]") {
  CHECK_FALSE(hash_differs("xxh3:01", false));
  CHECK_FALSE(hash_differs("new:02", true));
  CHECK(hash_differs("new:02", false));
  CHECK(hash_differs("xxh3:02", true));
}

TEST_CASE("A recorded file may gain columns, and not a row, a byte or a shade", "[release]") {
  CHECK_FALSE(file_differs(R"({"rows": ["a,b", "1,2"]})", "a,b,c\n1,2,3\n"));
  for (const char* today : {"a,b\n1,25\n", "a,b\n", "a,b\n1,2\n1,2\n"})
    CHECK(file_differs(R"({"rows": ["a,b", "1,2"]})", today));
  CHECK_FALSE(file_differs(R"({"bytes": 9, "crc32": 3421780262})", "123456789"));
  CHECK(file_differs(R"({"bytes": 9, "crc32": 3421780262})", "123456788"));
  CHECK(file_differs(R"({"holds": ["one", "two"]})", "one"));

  Differences differences;
  differences.compare_pixels("a", {2, 2, {5, 5, 5, 5}}, {2, 2, {5, 5, 6, 5}});
  CHECK(differences.text() == "a: 1 pixels differ, the first in column 0 of row 1\n");
}

}  // namespace isolens::test::release
