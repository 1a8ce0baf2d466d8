// Series that hold several passes of the scanner.
#include <catch2/catch_test_macros.hpp>

#include "tests/io/dicom/images.h"

namespace isolens::test {
namespace {

const Elements ct{{0x00080060, "CT"}};

/// Slices that are `step` apart, and all have the same value.
struct Pass {
  double from = 0;
  int count = 4;
  double value = 0;
  int acquisition = 1;
  double step = 4;
  double y = 20;
  Elements more = ct;
};

/// The slices are numbered through the passes, or else anew in each.
Series series_of(const std::vector<Pass>& passes, bool restarts = false) {
  std::vector<Image> images;
  for (const Pass& pass : passes) {
    for (int i = 0; i < pass.count; ++i) {
      images.push_back({.z = pass.from + i * pass.step,
                        .value = pass.value,
                        .y = pass.y,
                        .number = restarts ? i : static_cast<int>(images.size()),
                        .acquisition = pass.acquisition,
                        .more = pass.more});
      images.back().more[0x00080018] = "1." + std::to_string(images.size());
    }
  }
  return Series(images);
}

Numbers profile_with(const Series& folder, const std::string& acquisition) {
  return profile_of(*open(folder.path(), {{"acquisition", acquisition}}));
}

TEST_CASE("Passes that overlap are joined, and each is offered", "[io][dicom]") {
  const auto fault = open(kept_file("faults/ct_overlap"));
  REQUIRE(fault->dims == glm::ivec3(4, 4, 10));
  for (size_t z = 0; z < 10; ++z) CHECK(values_of(*fault)[16 * z] == 10.0 * static_cast<double>(z));
  CHECK(choices_of(*fault, "acquisition") == "*all later 1 2");
  CHECK_THAT(warnings_of(*fault), ContainsSubstring("overlap") && ContainsSubstring("--acquisition"));

  for (const int second : {1, 2}) {
    const Series folder =
        series_of({{.value = 1}, {.from = 8, .count = 5, .value = 2, .acquisition = second}});
    CAPTURE(second);
    CHECK(profile_of(*open(folder.path())) == Numbers{1, 1, 1, 1, 2, 2, 2});
    CHECK(profile_with(folder, "later") == Numbers{1, 1, 2, 2, 2, 2, 2});
    CHECK(profile_with(folder, "2") == Numbers(5, 2));
  }
  const Series three = series_of(
      {{.from = 24, .value = 1}, {.from = 12, .value = 2, .acquisition = 2}, {.value = 3, .acquisition = 3}});
  CHECK(profile_of(*open(three.path())) == Numbers{3, 3, 3, 2, 2, 2, 1, 1, 1, 1});
  const auto shifted = open(series_of({{.value = 1}, {.from = 8.4, .value = 1, .acquisition = 2}}).path());
  CHECK(profile_of(*shifted) == Numbers(6, 1));
  CHECK_THAT(warnings_of(*shifted),
             ContainsSubstring("without 2 image(s)") && ContainsSubstring("resampled"));
}

TEST_CASE("Passes that follow each other, or repeat the same positions, leave nothing to choose",
          "[io][dicom]") {
  const Series folder = series_of({{.count = 2, .value = 1},
                                   {.from = 8, .count = 2, .value = 2, .acquisition = 2},
                                   {.count = 2, .value = 3, .acquisition = 3},
                                   {.from = 8, .count = 2, .value = 4, .acquisition = 4}});
  const auto volume = open(folder.path());
  CHECK(profile_of(*volume) == Numbers{1, 1, 2, 2, 3, 3, 4, 4});
  CHECK(volume->read_choices.empty());
  CHECK(volume->warnings.empty());
  CHECK(profile_with(folder, "all") == profile_of(*volume));
}

TEST_CASE("Two phases at positions of their own are two volumes", "[io][dicom]") {
  const auto first = open(kept_file("faults/ct_two_phases"));
  CHECK(values_of(*first) == Numbers(64, 100));
  CHECK(choices_of(*first, "acquisition") == "*1 2 all");
  CHECK(first->read_options == ReadOptions{{"acquisition", "1"}});
  CHECK_THAT(warnings_of(*first), ContainsSubstring("2 acquisitions") && ContainsSubstring("--acquisition"));
  const auto second = open(kept_file("faults/ct_two_phases"), {{"acquisition", "2"}});
  CHECK(values_of(*second) == Numbers(64, 300));
  CHECK(placement_of(*second) == Numbers{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 2, 1});
  CHECK(second->warnings.empty());
  CHECK(values_of(*open(kept_file("faults/ct_two_phases/I07.dcm"))) == Numbers(64, 300));

  const auto with = [](Elements more) {
    more.insert(ct.begin(), ct.end());
    return more;
  };
  const auto check = [](const std::string& name, const Series& folder, size_t second_count = 4) {
    CAPTURE(name);
    CHECK(profile_of(*open(folder.path())) == Numbers(4, 1));
    CHECK(profile_with(folder, "2") == Numbers(second_count, 2));
  };
  check("a small shift", series_of({{.value = 1}, {.from = 0.3, .value = 2, .acquisition = 2}}));
  check("a shift of a whole slice", series_of({{.value = 1}, {.from = 4, .value = 2, .acquisition = 2}}));
  check("a shorter phase", series_of({{.value = 1}, {.from = 2, .count = 3, .value = 2, .acquisition = 2}}),
        3);
  check("a shorter phase at the same positions",
        series_of({{.value = 1}, {.count = 3, .value = 2, .acquisition = 2}}), 3);
  check("no acquisition numbers",
        series_of({{.value = 1, .more = with({{0x00200012, ""}})},
                   {.from = 14, .value = 2, .step = -4, .more = with({{0x00200012, ""}})}}));
  check("one acquisition number and uneven gaps", series_of({{.value = 1}, {.from = 1, .value = 2}}));
  check("kernels", series_of({{.value = 1, .more = with({{0x00181210, "BONE"}})},
                              {.from = 2, .value = 2, .more = with({{0x00181210, "SOFT"}})}},
                             true));
  check("clocks", series_of({{.value = 1, .more = with({{0x00080032, "101500"}})},
                             {.from = 2, .value = 2, .more = with({{0x00080032, "101610"}})}},
                            true));
  check("side by side", series_of({{.value = 1}, {.value = 2, .acquisition = 2, .y = 200}}));
}

TEST_CASE("Odd and even slices that were acquired in turn are one stack", "[io][dicom]") {
  const Elements mr{{0x00080060, "MR"}};
  const Series folder =
      series_of({{.count = 3, .value = 1, .step = 8, .more = mr},
                 {.from = 4, .count = 2, .value = 2, .acquisition = 2, .step = 8, .more = mr}});
  const auto volume = open(folder.path());
  CHECK(profile_of(*volume) == Numbers{1, 2, 1, 2, 1});
  CHECK(choices_of(*volume, "acquisition") == "1 2 *all");
  CHECK_THAT(warnings_of(*volume), ContainsSubstring("one stack"));
}

TEST_CASE("One acquisition of CT that numbers its odd slices first is one stack", "[io][dicom]") {
  const Series folder = series_of({{.value = 1}, {.from = 2, .value = 2}});
  const auto volume = open(folder.path());
  CHECK(profile_of(*volume) == Numbers{1, 2, 1, 2, 1, 2, 1, 2});
  CHECK(choices_of(*volume, "acquisition") == "1 2 *all");
  CHECK_THAT(warnings_of(*volume), ContainsSubstring("one stack"));
  CHECK(profile_with(folder, "2") == Numbers(4, 2));
}

TEST_CASE("A slice that was scanned again is used once", "[io][dicom]") {
  const Series folder = series_of({{.value = 1}, {.from = 4, .count = 1, .value = 2}});
  const auto volume = open(folder.path());
  CHECK(profile_of(*volume) == Numbers(4, 1));
  CHECK_THAT(warnings_of(*volume), ContainsSubstring("1 image(s) at 0 mm but 2 at 4 mm"));
}

TEST_CASE("A contrast that lacks a slice is left out", "[io][dicom]") {
  const auto b = [](double value) { return Elements{{0x00189087, packed<double>({value})}}; };
  const Series folder = series_of(
      {{.value = 1, .more = b(0)}, {.count = 3, .value = 2, .more = b(500)}, {.value = 3, .more = b(1000)}},
      true);
  const auto volume = open(folder.path());
  CHECK(profile_of(*volume) == Numbers{1, 1, 1, 1, 3, 3, 3, 3});
  CHECK_THAT(warnings_of(*volume), ContainsSubstring("1 incomplete frame"));
}

}  // namespace
}  // namespace isolens::test
