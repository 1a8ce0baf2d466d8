// gui::Viewer in this process, on a real display, with a second thread that edits it.
#include <catch2/catch_test_macros.hpp>
#include <cstdlib>
#include <thread>

#include "gui/viewer.h"
#include "kernels/shared/filters/move_vertices.h"
#include "render/interruptible_backend.h"
#include "scene/sources.h"
#include "scene/views/slice_layout.h"
#include "tests/gui/on_demand.h"
#include "tests/support/backends.h"
#include "tests/window/running_viewer.h"

namespace isolens::gui {
namespace {

using test::Box;
using test::eventually;

/// Points this process at a display and a state folder of the test's own, until it is destroyed.
class OwnDesktop {
 public:
  OwnDesktop() {
    set("DISPLAY", display.name());
    set("XDG_SESSION_TYPE", "x11");
    set("WAYLAND_DISPLAY", (home / "none").string());
    set("XMODIFIERS", "");
    set("XDG_STATE_HOME", (home / "state").string());
    set("XDG_CACHE_HOME", (home / "cache").string());
    set("ISOLENS_UI_REPORT", (home / "report").string());
  }
  OwnDesktop(const OwnDesktop&) = delete;
  OwnDesktop& operator=(const OwnDesktop&) = delete;
  ~OwnDesktop() {
    for (const auto& [name, value] : earlier_) value ? setenv(name, value->c_str(), 1) : unsetenv(name);
  }

  bool reports(const std::string& line) const {
    return ("\n" + home.read("report")).find("\n" + line + "\n") != std::string::npos;
  }

  test::VirtualDisplay display{{800, 500}};
  test::ScratchFolder home;

 private:
  void set(const char* name, const std::string& value) {
    const char* const earlier = std::getenv(name);
    earlier_.emplace_back(name, earlier != nullptr ? std::optional<std::string>(earlier) : std::nullopt);
    setenv(name, value.c_str(), 1);
  }

  std::vector<std::pair<const char*, std::optional<std::string>>> earlier_;
};

const ViewerOptions on_cpu{.backend = {.kind = BackendChoice::Kind::cpu}};

/// Runs the window here and `script` on another thread, and closes the window when that ends.
void run_with(Viewer& viewer, const std::function<void()>& script) {
  auto scripted = std::async(std::launch::async, [&] {
    const std::unique_ptr<Viewer, void (*)(Viewer*)> closer(&viewer, [](Viewer* open) { open->close(); });
    script();
  });
  viewer.run();
  scripted.get();
}

}  // namespace

TEST_CASE("Another thread edits an idle window, and streams volumes into it", "[window]") {
  OwnDesktop desktop;
  Viewer viewer(make_scene(in_memory("sphere:16")), on_cpu);
  const auto last = in_memory("gyroid:20");
  // Only this script uses Catch2 while the window runs.
  run_with(viewer, [&] {
    REQUIRE(eventually([&] { return desktop.reports("busy\tno"); }));
    CHECK(desktop.reports("Undo\tno"));
    const Scene first = viewer.scene();
    CHECK(viewer.edit([](Scene& scene) { return scene.camera().azimuth += 40; }).get() ==
          first.camera().azimuth + 40);
    CHECK(viewer.scene().camera().azimuth == first.camera().azimuth + 40);
    CHECK_THROWS_AS(viewer.edit([](Scene& scene) { scene.sources.clear(); }).get(), std::exception);

    for (int step = 0; step < 200; ++step)
      viewer.update_volume(first.sources.front().id, in_memory("sphere:12"));
    CHECK(viewer.update_volume(first.sources.front().id, last).get());
    viewer.edit([](Scene& scene) { scene.surfaces().front().level = 0.25; }, Undoable::no).get();
    const Image expected = test::render(viewer.scene());
    CHECK(eventually(
        [&] { return desktop.display.grab({320, 0}, {expected.width, expected.height}) == expected; }));

    desktop.display.move_pointer({4, 4});
    desktop.display.set_key("Control_L", true);
    desktop.display.type("z");
    desktop.display.set_key("Control_L", false);
    REQUIRE(eventually(
        [&] { return desktop.reports("Redo\tyes") && viewer.scene().camera() == first.camera(); }));
    CHECK(desktop.reports("Undo\tno"));
  });
  CHECK(viewer.scene().first_volume() == last);
  CHECK_THROWS_AS(viewer.edit([](Scene&) {}).get(), WindowClosed);
  CHECK_FALSE(std::filesystem::exists(desktop.home / "state/isolens/last-view.json"));
  CHECK_FALSE(std::filesystem::exists(desktop.home / "state/isolens/recent-files-1"));
}

namespace {

/// Draws on the CPU until it is told to fail, and then fails for good, as a GPU does.
class FailingBackend final : public InterruptibleBackend {
 public:
  FailingBackend() : InterruptibleBackend(kernels::make_cpu_backend()) {}

  std::string_view name() const override { return "cuda"; }
  bool is_lost() const override { return has_failed; }
  std::atomic<bool> has_failed = false;

  const Progress& progress() const override {
    if (has_failed) throw kernels::BackendError("an illegal memory access was encountered");
    return InterruptibleBackend::progress();
  }
};

void check_fall_back(OwnDesktop& desktop, const ViewerOptions& options,
                     const std::function<void()>& break_gpu) {
  Viewer viewer(make_scene(in_memory("gyroid:20")), options);
  run_with(viewer, [&] {
    test::RunningViewer user(desktop.display, desktop.home);
    REQUIRE(user.value("backend") == "cuda");
    break_gpu();
    viewer.edit([](Scene& scene) { scene.surfaces().front().level = 0.4; }).get();
    user.wait_for("backend", "cpu");
    user.settle();
    CHECK(user.value("notice").starts_with("The GPU has failed, so the CPU draws from now on"));
    user.press("Escape");
    CHECK((user.picture_on_screen() == test::render(viewer.scene())));
    CHECK(user.value("Undo") == "yes");
  });
}

}  // namespace

TEST_CASE("After an error that does not clear, the window goes on with the CPU", "[window]") {
  OwnDesktop desktop;
  const auto failing = std::make_shared<FailingBackend>();
  check_fall_back(desktop, {.open_backend = [&](const BackendChoice&) { return OpenedBackend{failing}; }},
                  [&] { failing->has_failed = true; });
}

// It leaves its process with no GPU, which is harmless where CTest gives each test a process of its own.
TEST_CASE("After a real fault of the GPU, the window goes on with the CPU", "[window][gpu][fault]") {
  const testing::BackendPointer other = testing::cuda_or_skip();
  OwnDesktop desktop;
  check_fall_back(desktop, {}, [&] {
    other->for_each(1, kernels::ShiftVertices{});
    CHECK_THROWS_AS(other->finish(), kernels::BackendError);
  });
}

TEST_CASE("A window is stepped by an outside loop, and another opens once it has closed", "[window]") {
  const OwnDesktop desktop;
  std::vector<std::unique_ptr<Viewer>> viewers;
  for (const std::string input : {"head:12", "sphere:10", "orbital:12"}) {
    CAPTURE(input);
    Viewer& viewer = *viewers.emplace_back(std::make_unique<Viewer>(ViewerInput{.input = input}, on_cpu));
    CHECK_THROWS_AS(Viewer(ViewerInput{}, on_cpu), std::logic_error);
    auto name = viewer.edit([](Scene& scene) { return scene.first_volume()->name; });
    REQUIRE(eventually(
        [&] { return viewer.step() && desktop.reports("volume\t" + input) && desktop.reports("busy\tno"); }));
    CHECK(name.get() == input);
    const Image expected = test::render(viewer.scene());
    CHECK((desktop.display.grab({320, 0}, {expected.width, expected.height}) == expected));

    auto abandoned = viewer.edit([](Scene&) {});
    viewer.close();
    CHECK_THROWS_AS(abandoned.get(), WindowClosed);
    CHECK_FALSE(viewer.step());
    CHECK_FALSE(viewer.step());
  }
}

TEST_CASE("When the user quits, a thread that keeps posting is told so", "[window]") {
  OwnDesktop desktop;
  Viewer viewer(make_scene(in_memory("sphere:12")), on_cpu);
  run_with(viewer, [&] {
    REQUIRE(eventually([&] { return desktop.reports("busy\tno"); }));
    desktop.display.move_pointer({4, 4});
    desktop.display.set_key("Control_L", true);
    desktop.display.type("q");
    const auto turn = [&] {
      viewer.edit([](Scene& scene) { scene.camera().azimuth += 1; }).get();
      return false;
    };
    CHECK_THROWS_AS(eventually(turn), WindowClosed);
  });
  CHECK_FALSE(viewer.is_open());
}

TEST_CASE("An array that is changed in place is drawn and measured again", "[window]") {
  OwnDesktop desktop;
  const auto volume = in_memory("sphere:16");
  Viewer viewer(make_scene(volume), on_cpu);
  run_with(viewer, [&] {
    test::RunningViewer user(desktop.display, desktop.home);
    user.open_section("Clean and measure");
    for (const bool is_told : {false, true}) {
      CAPTURE(is_told);
      const std::string area = user.value("measured Area");
      const Image earlier = user.picture_on_screen();
      const auto other = opened(is_told ? "sphere:16" : "gyroid:16:1");
      REQUIRE(other->bytes_per_frame() == volume->bytes_per_frame());
      std::copy_n(other->owned_bytes().get(), other->bytes_per_frame(), volume->owned_bytes().get());
      if (is_told) {
        CHECK(viewer.update_volume(viewer.scene().sources.front().id, volume).get());
      } else {
        volume->mark_changed();
      }
      const Image expected = test::render(viewer.scene());
      REQUIRE((expected != earlier));
      CHECK(eventually([&] { return user.picture_on_screen() == expected; }));
      user.settle();
      CHECK(user.value("measured Area") != area);
      CHECK(user.value("Undo") == "no");
    }
  });
}

TEST_CASE("The window's thread reads no frame on demand, and a read that fails gets a notice", "[window]") {
  OwnDesktop desktop;
  const OnDemand series("drops:12");
  const OnDemand scan("head:10");
  Scene first = make_scene(series.volume);
  first.view().slices.shown = true;
  first.surfaces().front().frame = 20;
  first.samples = 1;
  add_source(first, scan.volume);
  // Marking them empties their caches, so that whatever needs a voxel or a statistic must read.
  const auto forget_frames = [&] {
    series.volume->mark_changed();
    scan.volume->mark_changed();
  };
  series.source->watched_thread = scan.source->watched_thread = std::this_thread::get_id();
  Viewer viewer(first, on_cpu);
  run_with(viewer, [&] {
    test::RunningViewer user(desktop.display, desktop.home);
    user.click("Image section");
    const auto step = [&](const std::string& control) {
      CAPTURE(control);
      user.reveal(control);
      forget_frames();
      user.click(control);
      CHECK(series.source->reads_on_watched_thread + scan.source->reads_on_watched_thread == 0);
    };
    for (const char* control : {"Frame slider",
                                "Z view",
                                "Look section",
                                "Colour by",
                                "choice By head:10",
                                "Fit",
                                "Look section",
                                "View section",
                                "Fill",
                                "Reset",
                                "View section",
                                "File",
                                "Copy as command",
                                "See inside section",
                                "Windows",
                                "Automatic",
                                "Sliced volume",
                                "choice head:10",
                                "See inside section",
                                "Remove 1",
                                "Add a surface",
                                "Volume section",
                                "Remove"})
      step(control);
    CHECK(viewer.scene().sources.size() == 1);
    CHECK(viewer.scene().surfaces().size() == 1);
    user.press("i", "Control_L");
    step("Sweep");
    step("Cancel");

    // While the disk stalls, the window answers. The surface is added once it goes on, and the orbit is kept.
    user.click("Remove 1");
    const Box add = user.reveal("Add a surface");
    scan.source->is_stalled = true;
    const std::unique_ptr<WatchedSource, void (*)(WatchedSource*)> resumer(
        scan.source.get(), [](WatchedSource* source) { source->resume(); });
    forget_frames();
    desktop.display.move_pointer(add.centre());
    user.catch_up();
    for (const bool is_down : {true, false}) desktop.display.set_button(test::Button::left, is_down);
    user.catch_up();
    desktop.display.type("3");
    user.catch_up();
    CHECK(user.camera().azimuth == 90);
    scan.source->resume();
    user.settle();
    CHECK(viewer.scene().surfaces().size() == 1);
    CHECK(user.camera().azimuth == 90);

    scan.source->has_changed = true;
    forget_frames();
    user.settle();
    CHECK(user.value("notice") == "The picture could not be updated: cannot read head:10: it has changed");
    user.press("Return");
    CHECK(user.value("notice") == "That could not be done: cannot read head:10: it has changed");
    CHECK(user.camera().azimuth == 90);
  });
  CHECK(series.source->reads_on_watched_thread + scan.source->reads_on_watched_thread == 0);
}

}  // namespace isolens::gui
