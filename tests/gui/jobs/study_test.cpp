#include "gui/jobs/studies/study.h"

#include <catch2/catch_test_macros.hpp>

#include "gui/jobs/studies/level_study.h"
#include "tests/gui/on_demand.h"

namespace isolens::gui {
namespace {

double greatest_value(const Volume& volume, const int& frame, const double* /*earlier*/, Progress& progress) {
  return volume.statistics(frame, progress).max;
}

struct Fixture {
  void follow_to_the_end(const SceneSource& source, int frame) {
    do {
      jobs.awaits_study = false;
      study.follow(source, frame, jobs);
      std::this_thread::yield();
    } while (jobs.awaits_study);
  }

  Jobs jobs{.wake = [] {}};
  Study<int, double> study{greatest_value};
};

}  // namespace

TEST_CASE_METHOD(Fixture, "A study follows voxels that change in place, and keeps its answer meanwhile",
                 "[gui]") {
  const SceneSource source{{}, in_memory("sphere:8")};
  follow_to_the_end(source, 0);
  const double first = *study.findings();
  std::fill_n(source.volume->owned_bytes().get(), source.volume->bytes_per_frame(), std::byte{0});
  source.volume->mark_changed();
  study.follow(source, 0, jobs);
  CHECK(*study.findings() == first);
  follow_to_the_end(source, 0);
  CHECK(first > 0);
  CHECK(*study.findings() == 0);
}

TEST_CASE_METHOD(Fixture, "A study turns to another volume without waiting for a stalled read", "[gui]") {
  const OnDemand slow("drops:6");
  slow.source->is_stalled = true;
  study.follow({{}, slow.volume}, 0, jobs);
  while (slow.source->reads == 0) std::this_thread::yield();
  const auto other = opened("head:8");
  follow_to_the_end({{}, other}, 0);
  slow.source->resume();
  CHECK(*study.findings() == other->statistics().max);
}

TEST_CASE_METHOD(Fixture, "A study says why a frame cannot be read, and goes on to the next", "[gui]") {
  const OnDemand file("drops:6");
  file.source->has_changed = true;
  follow_to_the_end({{}, file.volume}, 1);
  CHECK(study.failure() == "cannot read drops:6: it has changed");
  file.source->has_changed = false;
  follow_to_the_end({{}, file.volume}, 2);
  CHECK(study.failure().empty());
  CHECK(study.findings() != nullptr);
}

TEST_CASE("The histogram of a series on disk reads only a few of its frames", "[gui]") {
  const OnDemand file("drops:6");
  Progress progress;
  const LevelFindings findings = study_levels(*file.volume, {.frame = 3}, nullptr, progress);
  CHECK(file.source->reads < file.volume->frames / 4);
  const double level = file.volume->suggested_surfaces().front().level;
  CHECK(findings.range.min < level);
  CHECK(findings.range.max > level);
}

}  // namespace isolens::gui
