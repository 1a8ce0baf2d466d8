#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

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
  SourceId source = session.scene.sources.front().id;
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
  auto invalid = queue.post([](Scene& scene) { scene.surfaces().front().frame = 3; }, Undoable::yes);
  auto missing = queue.post_volume(SourceId{4}, in_memory("sphere:9"));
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
      auto overtaken = queue.post_volume(source, next());
      auto newest = queue.post_volume(source, next());
      CHECK_FALSE(overtaken.get());
      apply();
      CHECK(newest.get());
      CHECK(alive() == 1);
    }
    CHECK(undo_all() == 1);
    CHECK_FALSE(session.scene.cap);
    CHECK(session.scene.first_volume() == sent.back().lock());
  }
  SECTION("as undoable edits") {
    for (int round = 0; round < 10; ++round) {
      queue.post([volume = next()](Scene& scene) { scene.sources.front().volume = volume; }, Undoable::yes);
      apply();
    }
    CHECK(alive() == 1 + History::most_steps_that_hold_voxels);
    CHECK(undo_all() == History::most_steps_that_hold_voxels);
    CHECK(session.scene.first_volume() == sent[9 - History::most_steps_that_hold_voxels].lock());
  }
}

TEST_CASE_METHOD(Fixture, "An update in the middle of a drag leaves the drag one whole step", "[gui]") {
  const double level = session.scene.surfaces().front().level;
  session.history.follow(session.state(), {});
  for (int move = 1; move <= 3; ++move) {
    session.scene.surfaces().front().level = level + move;
    queue.post_volume(source, in_memory("sphere:8"));
    queue.apply(session, true);
  }
  session.history.follow(session.state(), {});
  CHECK(undo_all() == 1);
  CHECK(session.scene.surfaces().front().level == level);
}

TEST_CASE_METHOD(Fixture, "Closing fails the edits that wait and those that follow", "[gui]") {
  auto waiting = queue.post([](Scene&) {}, Undoable::yes);
  queue.close();
  CHECK_THROWS_AS(waiting.get(), WindowClosed);
  CHECK_THROWS_AS(queue.post_volume(source, in_memory("sphere:8")).get(), WindowClosed);
}

TEST_CASE_METHOD(Fixture, "An edit's new items get ids, and its removed ones leave the views' lists",
                 "[gui]") {
  session.scene.view().hidden = {session.scene.surfaces().front().id};
  auto done =
      queue.post([](Scene& scene) { scene.surfaces() = {{.level = 1}, {.level = 2}}; }, Undoable::yes);
  apply();
  done.get();
  const std::vector<Surface>& surfaces = session.scene.surfaces();
  CHECK(surfaces[0].id != ItemId::none);
  CHECK(surfaces[1].id != ItemId::none);
  CHECK(surfaces[0].id != surfaces[1].id);
  CHECK(session.scene.view().hidden.empty());

  auto emptied = queue.post([](Scene& scene) { scene.surfaces().clear(); }, Undoable::yes);
  apply();
  CHECK_NOTHROW(emptied.get());
  CHECK_FALSE(session.selected());
}

TEST_CASE_METHOD(Fixture, "An edit that leaves a scene which cannot be drawn is refused", "[gui]") {
  const Scene first = session.scene;
  const auto [name, spoil] = GENERATE(table<std::string, void (*)(Scene&)>({
      {"no source", [](Scene& scene) { scene.sources.clear(); }},
      {"a null volume", [](Scene& scene) { scene.sources.front().volume.reset(); }},
      {"no voxels", [](Scene& scene) { scene.sources.front().volume = std::make_shared<Volume>(); }},
      {"one id twice", [](Scene& scene) { scene.sources.push_back(scene.sources.front()); }},
      {"no view", [](Scene& scene) { scene.views.clear(); }},
      {"no slices", [](Scene& scene) { scene.items.of<Slices>().clear(); }},
      {"two sets of slices", [](Scene& scene) { scene.items.add(Slices{}); }},
      {"a surface's source", [](Scene& scene) { scene.surfaces().front().source = SourceId{9}; }},
      {"the atoms' source", [](Scene& scene) { scene.model().source = SourceId{9}; }},
      {"the slices' frame", [](Scene& scene) { scene.slices().frame = 1; }},
      {"the colouring's frame", [](Scene& scene) { scene.colouring.frame = -1; }},
  }));
  CAPTURE(name);
  auto refused = queue.post(spoil, Undoable::yes);
  apply();
  CHECK_THROWS_AS(refused.get(), UsageError);
  CHECK(session.scene == first);
}

TEST_CASE_METHOD(Fixture, "An update with the same volume marks it as changed, and makes no step", "[gui]") {
  const uint64_t revision = session.scene.revision();
  auto updated = queue.post_volume(source, session.scene.first_volume());
  apply();
  CHECK(updated.get());
  CHECK(session.scene.revision() > revision);
  CHECK(undo_all() == 0);
}

}  // namespace isolens::gui
