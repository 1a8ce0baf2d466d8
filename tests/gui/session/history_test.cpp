#include <catch2/catch_test_macros.hpp>

#include "gui/session/history.h"
#include "tests/gui/opened.h"

namespace isolens::gui {
namespace {

using enum History::Direction;

/// This stands in for the window.
struct Editor {
  explicit Editor(const std::string& input) : state{make_scene(opened(input))} { follow(); }

  void follow(const History::Activity& activity = {}) { history.follow(state, activity); }
  int undo_all() {
    int steps = 0;
    for (; history.can_go(undo); ++steps) REQUIRE(history.go(undo, state) == nullptr);
    return steps;
  }
  Surface& surface() { return state.scene.surfaces().front(); }

  History::State state;
  History history;
};

}  // namespace

TEST_CASE("A drag, and a burst of wheel turns, are each one step", "[gui]") {
  Editor editor("head:8");
  const History::State first = editor.state;
  for (const double level : {1, 2, 3}) {
    editor.surface().level = level;
    editor.follow({.is_unfinished = true});
  }
  editor.follow();
  for (const double now : {10.0, 10.5, 11.2, 20.0}) {
    editor.state.scene.camera().zoom = now;
    editor.follow({.is_repeated = true, .now = now});
    editor.follow({.now = now});
  }
  const History::State last = editor.state;

  CHECK(editor.undo_all() == 3);
  CHECK(editor.state == first);
  for (int step = 0; step < 3; ++step) editor.history.go(redo, editor.state);
  CHECK(editor.state == last);

  editor.history.go(undo, editor.state);
  editor.state.scene.cap = true;
  editor.follow();
  CHECK_FALSE(editor.history.can_go(redo));
}

TEST_CASE("Resizing and playback make no steps, and an undo leaves them alone", "[gui]") {
  Editor editor("drops:6");
  const double level = editor.surface().level;
  editor.surface().level = 0.5;
  editor.follow();
  editor.state.scene.width = 333;
  editor.surface().frame = 7;
  editor.follow({.is_playing = true});
  CHECK(editor.undo_all() == 1);
  CHECK(editor.surface().level == level);
  CHECK(editor.surface().frame == 7);
  CHECK(editor.state.scene.width == 333);

  editor.surface().frame = 9;
  editor.follow();
  editor.state.fit_window = false;
  editor.follow();
  CHECK(editor.undo_all() == 2);
  CHECK(editor.surface().frame == 7);
  CHECK(editor.state.fit_window);
}

TEST_CASE("The history keeps no closed volume, and asks for it again", "[gui]") {
  Editor editor("head:8");
  const std::weak_ptr<const Volume> head = editor.state.scene.first_volume();
  editor.surface().level = 77;
  editor.follow();
  editor.state.scene = make_scene(opened("drops:6"));
  const std::weak_ptr<const Volume> drops = editor.state.scene.first_volume();
  editor.follow({.is_unfinished = true});
  CHECK(head.expired());

  const auto wanted = editor.history.go(undo, editor.state);
  REQUIRE(wanted);
  CHECK(editor.state.scene.first_volume()->source == "drops:6");
  CHECK(editor.history.supply(opened(wanted->source)) == undo);
  CHECK(editor.history.go(undo, editor.state) == nullptr);
  CHECK(editor.state.scene.first_volume()->source == "head:8");
  CHECK(editor.surface().level == 77);
  CHECK(drops.expired());
  CHECK(editor.undo_all() == 1);
}

}  // namespace isolens::gui
