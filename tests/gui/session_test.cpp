// What lasts through a session: the history, playback, reloading and the preferences.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <fstream>
#include <thread>

#include "gui/jobs/draft_policy.h"
#include "gui/jobs/reloader.h"
#include "gui/session/history.h"
#include "gui/session/next_scene.h"
#include "gui/session/playback.h"
#include "gui/session/preferences.h"
#include "io/open/open_volume.h"
#include "io/writers/npy_header.h"
#include "scene/looks.h"
#include "tests/gui/lone_voxels.h"
#include "tests/support/scratch_folder.h"

namespace isolens::gui {
namespace {

using namespace test;
using enum History::Direction;

std::shared_ptr<const Volume> opened(const std::string& input, const ReadOptions& options = {}) {
  Progress progress;
  return open_volume(input, progress, options);
}

/// Stands for the window.
struct Editor {
  explicit Editor(const std::string& input) : state{make_scene(opened(input))} { follow(); }

  void follow(const History::Activity& activity = {}) { history.follow(state, activity); }
  int undo_all() {
    int steps = 0;
    for (; history.can_go(undo); ++steps) REQUIRE(history.go(undo, state) == nullptr);
    return steps;
  }
  Surface& surface() { return state.scene.surfaces.front(); }

  History::State state;
  History history;
};

/// Looks at a volume's files at times of its own.
struct Watcher {
  explicit Watcher(const std::string& input, const ReadOptions& options = {})
      : watch(*opened(input, options), std::chrono::system_clock::now()) {
    CHECK_FALSE(watch.has_changed(now));
    // Some file systems stamp with a clock that ticks each few milliseconds.
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }

  /// How many bright voxels a reload after that long finds; -1 when there is none.
  int after(double seconds) {
    watch.has_changed(now);
    now += seconds;
    Progress progress;
    const auto volume = watch.has_changed(now) ? watch.read(progress) : nullptr;
    if (!volume) return -1;
    const std::span bytes(volume->data.get(), volume->bytes_per_frame() * volume->frames);
    return static_cast<int>(std::ranges::count(bytes, std::byte{100}));
  }

  VolumeWatch watch;
  double now = 0;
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
    editor.state.scene.camera.zoom = now;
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
  const std::weak_ptr<const Volume> head = editor.state.scene.volumes.front();
  editor.surface().level = 77;
  editor.follow();
  editor.state.scene = scene_for(opened("drops:6"), editor.state.scene);
  const std::weak_ptr<const Volume> drops = editor.state.scene.volumes.front();
  editor.follow({.is_unfinished = true});
  CHECK(head.expired());

  const auto wanted = editor.history.go(undo, editor.state);
  REQUIRE(wanted);
  CHECK(editor.state.scene.volumes.front()->source == "drops:6");
  CHECK(editor.history.supply(opened(wanted->source)) == undo);
  CHECK(editor.history.go(undo, editor.state) == nullptr);
  CHECK(editor.state.scene.volumes.front()->source == "head:8");
  CHECK(editor.surface().level == 77);
  CHECK(drops.expired());
  CHECK(editor.undo_all() == 1);
}

TEST_CASE("Frames step round, and keep their distance", "[gui]") {
  CHECK_FALSE(find_series(make_scene(opened("head:8")), 0));
  Scene scene = make_scene(opened("head:8"));
  scene.volumes.push_back(opened("drops:6"));
  scene.surfaces = {{}, {.volume = 1}, {.volume = 1, .frame = 5}};
  scene.colouring = {.by = ColourBy::volume, .volume = 1};
  CHECK(find_series(scene, 2)->frame == 5);
  step_frames(scene, *find_series(scene, 0), -1);
  CHECK(scene.surfaces == std::vector<Surface>{{}, {.volume = 1, .frame = 47}, {.volume = 1, .frame = 4}});
  CHECK(scene.colouring.frame == 47);
}

TEST_CASE("A series plays evenly and skips nothing while the level is dragged", "[gui]") {
  // The window draws every 10 ms, and asks for 10 frames a second.
  const int render_ticks = GENERATE(1, 3, 25);
  Scene scene{.surfaces = {{}}};
  Surface& surface = scene.surfaces.front();
  PlaybackClock clock;
  DraftPolicy drafts;
  std::vector<int> first_ticks;
  for (int tick = 0, free_at = 0; tick < 1000; ++tick) {
    surface.level = tick;
    const bool is_ready = drafts.latest() && drafts.latest()->surfaces.front().frame == surface.frame;
    if (clock.tick(tick / 100.0, 10, is_ready)) ++surface.frame;
    if (!drafts.next_in_playback(scene, true, tick < free_at, tick / 100.0)) continue;
    free_at = tick + render_ticks;
    if (surface.frame == std::ssize(first_ticks)) first_ticks.push_back(tick);
  }
  const int interval = std::max(render_ticks, 10);
  CHECK(std::abs(std::ssize(first_ticks) - 1000 / interval) <= 1);
  for (size_t frame = 3; frame < first_ticks.size(); ++frame)
    CHECK(std::abs(first_ticks[frame] - first_ticks[frame - 1] - interval) <= std::min(render_ticks, 3));
}

TEST_CASE("Another volume keeps the look, and a smaller one keeps every setting valid", "[gui]") {
  Scene scene = make_scene(opened("drops:12"));
  scene.look = named_looks[3].look;
  scene.surfaces.front().frame = 30;
  scene.surfaces.front().crop = {{9, 0, 0}, {11, 5, 5}};
  scene.surfaces.front().pieces = {.keep = Keep::nearest, .point = {1, 2, 3}};
  scene.colouring = {.by = ColourBy::volume, .frame = 40};
  scene.slices.cursor = {11, 1, 1};
  scene.slices.zoom = 3;
  scene.slices.pan = {5.5, 0, -1};
  scene.ruler = Ruler{{0, 0, 0}, {1, 1, 1}};
  scene.camera.pan = {1, 2, 3};
  const auto small = opened("head:6");
  CHECK(scene_for(small, scene).look == scene.look);

  const Scene reread = scene_reread(small, scene);
  CHECK(reread.surfaces.front().pieces == PieceFilter{});
  CHECK(reread.slices == first_slices(reread, 0));
  CHECK(reread.colouring.frame == 0);
  CHECK_FALSE(reread.ruler);

  replace_volume(scene, scene.volumes.front().get(), small);
  CHECK(scene.surfaces.front().frame == 0);
  CHECK(scene.surfaces.front().crop == kernels::CropBox{});
  CHECK(scene.slices.cursor == glm::ivec3(small->dims.x - 1, 1, 1));
  CHECK(scene.slices.pan == glm::dvec3(small->dims.x / 2.0, 0, -1));
  CHECK(scene.camera.pan == glm::dvec3(1, 2, 3));
  CHECK(scene.ruler);
}

TEST_CASE("A file is read again once it is whole and at rest", "[gui]") {
  const ScratchFolder folder;
  Watcher watcher(folder.write("a.nrrd", lone_voxels_nrrd(1)));
  CHECK(watcher.after(9) == -1);
  folder.write("a.nrrd", lone_voxels_nrrd(2).substr(0, 100));
  CHECK(watcher.after(9) == -1);
  CHECK_FALSE(watcher.watch.has_changed(watcher.now));
  std::filesystem::remove(folder / "a.nrrd");
  CHECK(watcher.after(9) == -1);
  folder.write("a.nrrd", lone_voxels_nrrd(3));
  CHECK(watcher.after(0.1) == -1);
  CHECK(watcher.after(1) == 3);
  CHECK(watcher.after(9) == -1);
}

TEST_CASE("A file that never rests is read in its pauses, and once more when it does", "[gui]") {
  const ScratchFolder folder;
  Watcher watcher(folder.write("a.nrrd", lone_voxels_nrrd(1)));
  std::vector<int> found;
  for (int step = 0; step < 19; ++step) {
    // Its size tells each version from the last, however coarse the file system's clock.
    folder.write("a.nrrd",
                 lone_voxels_header + "#" + std::string(step, '.') + "\n\n" + lone_voxels(step % 4 + 1));
    if (const int count = watcher.after(0.125); count >= 0) found.push_back(count);
  }
  // At 1 s and at 2 s.
  CHECK(found == std::vector{4, 4});
  CHECK(watcher.watch.may_be_partial());
  CHECK(watcher.after(1) == 3);
  CHECK_FALSE(watcher.watch.may_be_partial());
  CHECK(watcher.after(9) == -1);
}

TEST_CASE("With no pause at all, only a file that is replaced whole is read", "[gui]") {
  const ScratchFolder folder;
  Watcher watcher(folder.write("a.nrrd", lone_voxels_nrrd(1)));
  for (int step = 0; step < 4; ++step) {
    folder.write("a.nrrd", lone_voxels_header + "#" + std::string(step, '.') + "\n\n" + lone_voxels(2));
    CHECK_FALSE(watcher.watch.has_changed(step));
  }
  CHECK(watcher.watch.awaits_pause());
  std::filesystem::rename(folder.write("new", lone_voxels_nrrd(3)), folder / "a.nrrd");
  REQUIRE(watcher.watch.has_changed(4));
  std::filesystem::rename(folder.write("new", lone_voxels_nrrd(4)), folder / "a.nrrd");
  Progress progress;
  const auto volume = watcher.watch.read(progress);
  REQUIRE(volume);
  CHECK(volume->statistics.mean == 400.0 / 120);
}

TEST_CASE("A file that changed while it was opened is read again", "[gui]") {
  const ScratchFolder folder;
  const auto start = std::chrono::system_clock::now() - std::chrono::seconds(1);
  VolumeWatch watch(*opened(folder.write("a.nrrd", lone_voxels_nrrd(1))), start);
  watch.has_changed(0);
  CHECK(watch.may_be_partial());
  CHECK(watch.has_changed(1));
}

TEST_CASE("A file of the right length counts as half written until its writer closes it", "[gui]") {
  const ScratchFolder folder;
  const std::string file = folder.write("data/a.nrrd", lone_voxels_nrrd(1));
  std::filesystem::create_symlink("data/a.nrrd", folder / "link.nrrd");
  Watcher watcher(GENERATE(false, true) ? (folder / "link.nrrd").string() : file);
  std::ofstream neighbour(folder / "data/log.txt");
  neighbour << "stays open" << std::flush;
  std::fstream writer(file);
  const std::string next = lone_voxels_nrrd(4);
  writer << next.substr(0, next.size() - 60) << std::flush;
  CHECK(watcher.after(9) == 2);
  CHECK(watcher.watch.may_be_partial());
  CHECK(watcher.after(9) == -1);
  writer << next.substr(next.size() - 60);
  writer.close();
  CHECK(watcher.after(9) == 4);
  CHECK_FALSE(watcher.watch.may_be_partial());
  CHECK(watcher.after(9) == -1);
}

TEST_CASE("Detached data files are watched", "[gui]") {
  const std::string meta = "NDims = 3\nDimSize = 4 5 6\nElementType = MET_UCHAR\nElementDataFile = ";
  const auto [name, header] = GENERATE_COPY(table<std::string, std::string>({
      {"a.nhdr", lone_voxels_header + "data file: data/part1.raw\n"},
      {"a.nhdr", lone_voxels_header + "Data File: LIST 3\r\ndata/part1.raw\r\n"},
      {"a.nhdr", lone_voxels_header + "datafile: data/part%d.raw 1 1 1 3\n"},
      {"a.mhd", meta + "data\\part1.raw\n"},
  }));
  INFO(header);
  const ScratchFolder folder;
  folder.write("data/part1.raw", lone_voxels(1));
  Watcher watcher(folder.write(name, header));
  folder.write("data/other.raw", lone_voxels(4));
  CHECK_FALSE(watcher.watch.has_changed(1));
  std::filesystem::remove(folder / "data/part1.raw");
  CHECK(watcher.after(9) == -1);
  folder.write("data/part1.raw", lone_voxels(2));
  CHECK(watcher.after(9) == 2);
}

TEST_CASE("A folder or a sequence is read again as it grows, and waits longer when it shrinks", "[gui]") {
  const ScratchFolder folder;
  const std::string step = npy_header("|u1", "6, 5, 4") + lone_voxels(1);
  const std::string first = folder.write("step1.npy", step);
  folder.write("step2.npy", step);
  Watcher watcher =
      GENERATE(true, false) ? Watcher(folder.path().string()) : Watcher(first, {{"sequence", "all"}});
  folder.write("step3.npy", step);
  CHECK(watcher.after(1) == 3);
  std::filesystem::remove(folder / "step3.npy");
  CHECK(watcher.after(1) == -1);
  CHECK(watcher.after(9) == 2);
}

TEST_CASE("Preferences outlast a run, and those of two windows add up", "[gui]") {
  const ScratchFolder folder;
  {
    Preferences one(folder / "state");
    Preferences other(folder / "state");
    one.set("width", 901);
    other.set_flag("See inside section", true);
  }
  const Preferences stored(folder / "state");
  CHECK(stored.number("width", 5, 0, 1000) == 901);
  CHECK(stored.number("width", 5, 0, 900) == 5);
  CHECK(stored.flag("See inside section", false));
}

TEST_CASE("A corrupt store of preferences costs only what is corrupt", "[gui]") {
  const ScratchFolder folder;
  const auto width_in = [&](const std::string& content) {
    folder.write("window-1", content);
    return Preferences(folder.path()).number("width", 5, 0, 1000);
  };
  CHECK(width_in("isolens window 1\n\xff\n\t\nheight\tx\nwidth\t901\n") == 901);
  for (const char* content : {"", "isolens window 2\nwidth\t901\n", "isolens window 1\nwidth\t90",
                              "isolens window 1\nwidth\tnan\n"})
    CHECK(width_in(content) == 5);
}

}  // namespace isolens::gui
