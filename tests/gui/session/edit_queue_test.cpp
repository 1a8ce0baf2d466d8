#include <catch2/catch_test_macros.hpp>

#include "base/errors.h"
#include "gui/session/edit_queue.h"
#include "gui/session/session.h"
#include "tests/gui/opened.h"

namespace isolens::gui {
namespace {

using enum History::Direction;

struct Fixture {
  void apply() { queue.apply(session, false); }
  int undo_all() {
    History::State state = session.state();
    int steps = 0;
    for (; session.history.can_go(undo); ++steps) REQUIRE(session.history.go(undo, state) == nullptr);
    session.scene = state.scene;
    return steps;
  }

  Session session{.scene = make_scene(in_memory("sphere:8"))};
  EditQueue queue;
};

}  // namespace

TEST_CASE_METHOD(Fixture, "A posted edit gives its result, and one that fails changes nothing", "[gui]") {
  const Scene first = session.scene;
  auto thrown = queue.post(
      [](Scene& scene) {
        scene.cap = true;
        throw std::range_error("mine");
      },
      Undoable::yes);
  auto invalid = queue.post([](Scene& scene) { scene.surfaces.front().frame = 3; }, Undoable::yes);
  auto missing = queue.post_volume(4, in_memory("sphere:9"));
  apply();
  CHECK_THROWS_AS(thrown.get(), std::range_error);
  CHECK_THROWS_AS(invalid.get(), UsageError);
  CHECK_THROWS_AS(missing.get(), UsageError);
  CHECK(session.scene == first);

  auto result = queue.post(
      [layers = std::make_unique<int>(3)](Scene& scene) {
        scene.layers = *layers;
        return std::make_unique<int>(7);
      },
      Undoable::yes);
  apply();
  CHECK(*result.get() == 7);
  CHECK(queue.published_scene().layers == 3);
  CHECK(undo_all() == 1);
  CHECK(session.scene == first);
}

TEST_CASE_METHOD(Fixture, "A stream of volumes piles up neither in the queue nor in the history", "[gui]") {
  queue.post([](Scene& scene) { scene.cap = true; }, Undoable::yes);
  std::vector<std::weak_ptr<const Volume>> sent;
  const auto next = [&] {
    auto volume = in_memory("sphere:8");
    sent.push_back(volume);
    return volume;
  };
  const auto alive = [&] { return std::ranges::count(sent, false, &std::weak_ptr<const Volume>::expired); };

  SECTION("as updates") {
    for (int round = 0; round < 5; ++round) {
      auto overtaken = queue.post_volume(0, next());
      auto newest = queue.post_volume(0, next());
      CHECK_FALSE(overtaken.get());
      apply();
      CHECK(newest.get());
      CHECK(alive() == 1);
    }
    CHECK(undo_all() == 1);
    CHECK_FALSE(session.scene.cap);
    CHECK(session.scene.volumes.front() == sent.back().lock());
  }
  SECTION("as undoable edits") {
    for (int round = 0; round < 10; ++round) {
      queue.post([volume = next()](Scene& scene) { scene.volumes.front() = volume; }, Undoable::yes);
      apply();
    }
    CHECK(alive() == 1 + History::most_steps_that_hold_voxels);
    CHECK(undo_all() == History::most_steps_that_hold_voxels);
    CHECK(session.scene.volumes.front() == sent[9 - History::most_steps_that_hold_voxels].lock());
  }
}

TEST_CASE_METHOD(Fixture, "An update in the middle of a drag leaves the drag one whole step", "[gui]") {
  const double level = session.scene.surfaces.front().level;
  session.history.follow(session.state(), {});
  for (int move = 1; move <= 3; ++move) {
    session.scene.surfaces.front().level = level + move;
    queue.post_volume(0, in_memory("sphere:8"));
    queue.apply(session, true);
  }
  session.history.follow(session.state(), {});
  CHECK(undo_all() == 1);
  CHECK(session.scene.surfaces.front().level == level);
}

TEST_CASE_METHOD(Fixture, "Closing fails the edits that wait and those that follow", "[gui]") {
  auto waiting = queue.post([](Scene&) {}, Undoable::yes);
  queue.close();
  CHECK_THROWS_AS(waiting.get(), WindowClosed);
  CHECK_THROWS_AS(queue.post_volume(0, in_memory("sphere:8")).get(), WindowClosed);
}

}  // namespace isolens::gui
