// Seeded random input. ISOLENS_STRESS_SECONDS and ISOLENS_STRESS_SEED change the run.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <random>
#include <set>
#include <thread>

#include "io/decode/text.h"
#include "tests/support/repeatable.h"
#include "tests/support/tested_program.h"
#include "tests/window/running_viewer.h"
#include "tests/window/stress_errands.h"
#include "tests/window/stress_inputs.h"

namespace isolens::test {
namespace {

namespace fs = std::filesystem;
using Control = std::pair<std::string, Box>;

constexpr glm::ivec2 screen(1100, 720);
/// The wheel scrolls the side panel here, and touches no control.
constexpr glm::ivec2 panel_margin(4, 120);

/// These ask for work that is only slow, such as a hundred million pixels, so they stay near their low end.
bool is_costly_number(std::string_view control) {
  return is_one_of(split_words(control).front(),
                   "Width Height Samples Pictures Layers Radius Softness Cells Key Movie");
}

/// These do nothing unless they are dragged.
bool is_handle(std::string_view control) {
  constexpr std::array endings{" divider", " edge", " first", " last", "Slide the plane", "Tilt the plane"};
  return control.find(" mark") != std::string_view::npos ||
         std::ranges::any_of(endings, [&](const char* ending) { return control.ends_with(ending); });
}

bool is_left_alone(std::string_view control) {
  constexpr std::array names{"4×",     "8×", "3840 × 2160",  "2048 × 2048", "Mandelbulb",
                             "Gyroid", "Up", "row Computer", "row Home"};
  return std::ranges::find(names, control) != names.end();
}

class Monkey {
 public:
  Monkey(const ScratchFolder& home, int seed, std::vector<std::string> flags = {})
      : home_(home), random_(seed), viewer_(display_, home, with_first_input(std::move(flags))) {
    for (const auto& file : files_) write(file.first);
  }

  /// Each deed starts from a report that shows all those before it, so a file dialog never gets blind input.
  void act() {
    if (const std::string folder = viewer_.value("folder"); !folder.empty()) {
      use_file_dialog(folder);
    } else {
      using Deed = void (Monkey::*)();
      constexpr auto deeds = std::to_array<std::pair<int, Deed>>({{41, &Monkey::use_control},
                                                                  {14, &Monkey::use_picture},
                                                                  {11, &Monkey::press_key},
                                                                  {7, &Monkey::run_next_errand},
                                                                  {4, &Monkey::undo_and_redo},
                                                                  {5, &Monkey::open_files},
                                                                  {4, &Monkey::spoil_file},
                                                                  {7, &Monkey::start_export},
                                                                  {3, &Monkey::resize},
                                                                  {4, &Monkey::scroll}});
      int draw = below(100);
      const auto* deed = deeds.begin();
      for (; draw >= deed->first; ++deed) draw -= deed->first;
      (this->*deed->second)();
    }
    viewer_.catch_up();
  }

  /// Returns the subjects of the steps that found no control. With `is_patient`, each step waits until the
  /// window is at rest.
  std::vector<std::string> run(const Errand& errand, bool is_patient) {
    note("errand: " + errand.name);
    back_out();
    for (const std::string& name : std::exchange(spoiled_, {})) write(name);
    display_.drop_file(home_ / "work" / errand.input);
    std::vector<std::string> missed;
    for (const ErrandStep& step : errand.steps) {
      if (is_patient) {
        viewer_.settle();
      } else {
        wait_a_little();
      }
      if (!take(step)) missed.push_back(step.subject);
    }
    return missed;
  }

  /// Goes to the start of the history, and to its end again.
  void retrace_history() {
    back_out();
    for (const auto& [name, key] : {std::pair("Undo", "z"), std::pair("Redo", "y")}) {
      constexpr int most_steps = 40;
      viewer_.settle();
      for (int step = 0; step < most_steps && viewer_.value(name) == "yes"; ++step) {
        tap(key, "Control_L");
        viewer_.settle();
      }
    }
  }

  int finish() {
    back_out();
    return viewer_.quit();
  }

 private:
  std::vector<std::string> with_first_input(std::vector<std::string> flags) const {
    flags.insert(flags.begin(), write("series.nrrd"));
    return flags;
  }

  /// Leaves any field, list, dialog and tool.
  void back_out() {
    for (int i = 0; i < 4; ++i) {
      tap("Escape");
      viewer_.catch_up();
    }
  }

  /// A series that plays never comes to rest, so this gives up soon.
  void wait_a_little() {
    viewer_.catch_up();
    for (int look = 0; look < 30 && viewer_.value("busy") != "no"; ++look)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }

  int below(size_t count) { return static_cast<int>(random_() % count); }
  template <class Items>
  auto any_of(const Items& items) {
    return *std::next(std::begin(items), below(std::size(items)));
  }

  glm::ivec2 point_in(const Box& box) {
    return on_screen(box.corner + glm::ivec2{below(std::max(box.size.x, 1)), below(std::max(box.size.y, 1))});
  }
  glm::ivec2 on_screen(glm::ivec2 point) const {
    return {std::clamp(point.x, 1, size_.x - 3), std::clamp(point.y, 1, size_.y - 3)};
  }

  /// A failure prints the log, and so what led to it.
  void note(const std::string& deed) const {
    std::ofstream(home_ / "log", std::ios::app) << "> " << deed << '\n';
  }
  std::string write(const std::string& name) const { return home_.write("work/" + name, files_.at(name)); }

  void tap(const std::string& key, const std::string& held = {}) {
    note(fmt::format("press {} {}", held, key));
    if (!held.empty()) display_.set_key(held, true);
    display_.set_key(key, true);
    display_.set_key(key, false);
    if (!held.empty()) display_.set_key(held, false);
  }

  void press_at(glm::ivec2 point, Button button = Button::left) {
    display_.move_pointer(on_screen(point));
    viewer_.catch_up();
    display_.set_button(button, true);
  }

  void click_at(glm::ivec2 point, int times = 1) {
    press_at(point);
    for (int more = 1; more < times; ++more) {
      display_.set_button(Button::left, false);
      display_.set_button(Button::left, true);
    }
    display_.set_button(Button::left, false);
  }

  void click(const Control& control) {
    note("click " + control.first);
    click_at(control.second.centre());
  }

  void turn_wheel(glm::ivec2 point, Button wheel, int notches) {
    display_.move_pointer(on_screen(point));
    for (int turn = 0; turn < 2 * notches; ++turn) display_.set_button(wheel, turn % 2 == 0);
  }

  static Box middle_of(const Box& box) { return {box.corner + box.size * 2 / 5, box.size / 5}; }

  void drag_through(std::span<const glm::ivec2> points) {
    press_at(points.front());
    for (const glm::ivec2 point : points) {
      display_.move_pointer(on_screen(point));
      viewer_.catch_up();
    }
    display_.set_button(Button::left, false);
  }

  /// Drags around the middle of the box, as a lasso needs.
  void draw_outline(const Box& box) {
    const glm::ivec2 reach = box.size / (4 + below(8));
    const auto corner = [&](int x, int y) { return box.centre() + reach * glm::ivec2(x, y); };
    drag_through(std::array{corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)});
  }

  /// Drags from the middle of a handle to a point that may lie well outside it.
  void pull(const Box& box) {
    drag_through(std::array{box.centre(), point_in({box.centre() - 60, glm::ivec2(120)})});
  }

  void fill_in(const Control& field) {
    constexpr std::array small{"1", "2", "7", "0", "-3", "x"};
    constexpr std::array wild{"0",    "0.5",  "3",  "-1",  "1e-300",   "1e300",  "-1e38", "nan",
                              "99.9", "%s%n", "40", "A:2", "H_{2}O^{", "3sigma", "99%"};
    const std::string text = is_costly_number(field.first) ? any_of(small) : any_of(wild);
    click(field);
    note("type " + text);
    display_.type(text);
    viewer_.catch_up();
    if (viewer_.value("folder").empty()) tap("Return");
  }

  /// Now and then something else happens in the middle of it.
  void drag(const Box& within, Button button) {
    press_at(point_in(within), button);
    for (int moves = below(3); moves > 0; --moves) {
      display_.move_pointer(point_in(within));
      if (below(8) == 0) spoil_file();
      if (below(16) == 0) open_files();
      if (below(16) == 0) tap("z", "Control_L");
      viewer_.catch_up();
    }
    display_.set_button(button, false);
  }

  std::vector<Control> usable_controls() const {
    std::vector<Control> controls = viewer_.controls();
    std::erase_if(controls, [](const Control& control) { return is_left_alone(control.first); });
    return controls;
  }

  /// Those of a dialog or a dropdown are the ones that were not there before it.
  std::optional<Control> choose_control() {
    const std::vector<Control> all = usable_controls();
    std::vector<Control> fresh;
    std::ranges::copy_if(all, std::back_inserter(fresh), [&](const Control& control) {
      return std::ranges::find(earlier_controls_, control.first, &Control::first) == earlier_controls_.end();
    });
    if (viewer_.value("dialog").empty()) earlier_controls_ = all;
    if (all.empty()) return std::nullopt;
    return any_of(!fresh.empty() && below(6) > 0 ? fresh : all);
  }

  void use_control() {
    std::optional<Control> control = choose_control();
    if (!control) return;
    auto& [name, box] = *control;
    if (name.ends_with(" field")) return fill_in(*control);
    if (box.size.y > 60 || name == "Level slider") {
      use_area(*control);
    } else if (name.ends_with(" slider")) {
      note("drag " + name);
      if (is_costly_number(name)) box.size.x /= 4;
      drag(box, Button::left);
    } else if (is_handle(name)) {
      note("pull " + name);
      pull(box);
    } else if (below(6) == 0 && viewer_.value("dialog").empty()) {
      click_in_another_way(*control);
    } else {
      click(*control);
    }
  }

  /// A modifier shows a row alone or adds a level, and a double click renames a row.
  void click_in_another_way(const Control& control) {
    const bool is_row =
        control.first.starts_with("Surface ") || control.first.find(" row ") != std::string::npos;
    if (is_row) {
      note("double click " + control.first);
      return click_at(control.second.centre(), 2);
    }
    const std::string held = any_of(std::array{"Shift_L", "Control_L"});
    note("hold " + held);
    display_.set_key(held, true);
    click(control);
    display_.set_key(held, false);
  }

  /// Uses any gesture on a picture, a slice, a histogram or a transfer function.
  void use_area(const Control& area) {
    const auto& [name, box] = area;
    const std::string held = any_of(std::array{"", "", "", "Shift_L", "Control_L"});
    if (!held.empty()) display_.set_key(held, true);
    if (const int way = below(10); way < 7) {
      const Button button = any_of(std::array{Button::left, Button::left, Button::left, Button::middle,
                                              Button::right, Button::wheel_up, Button::wheel_down});
      note(fmt::format("drag in {} with button {} {}", name, static_cast<int>(button), held));
      drag(box, button);
    } else if (way < 9) {
      const int times = 1 + below(2);
      note(fmt::format("click {} times in {} {}", times, name, held));
      click_at(point_in(below(2) == 0 ? box : middle_of(box)), times);
    } else {
      note(fmt::format("draw an outline in {} {}", name, held));
      draw_outline(box);
    }
    if (!held.empty()) display_.set_key(held, false);
  }

  void use_picture() {
    const std::optional<Control> picture = find_control("viewport");
    if (!picture || !viewer_.value("dialog").empty()) return tap("Escape");
    use_area(*picture);
  }

  void scroll() {
    note("scroll the panel");
    turn_wheel(panel_margin, below(2) == 0 ? Button::wheel_up : Button::wheel_down, 3);
  }

  void undo_and_redo() {
    for (const char* key : {"z", "y"}) {
      for (int steps = below(8); steps > 0; --steps) {
        tap(key, "Control_L");
        viewer_.catch_up();
      }
    }
  }

  void press_key() {
    if (below(3) == 0) {
      tap(any_of(std::array{"z", "z", "z", "y", "c"}), "Control_L");
    } else {
      tap(any_of(std::array{"1", "3", "5", "7", "9", "Return", "space", "space", "Left", "Right", "Escape",
                            "h", "F12", "f", "k"}));
    }
  }

  std::optional<Control> find_control(const std::string& name) const {
    const std::vector<Control> controls = viewer_.controls();
    const auto control = std::ranges::find(controls, name, &Control::first);
    return control != controls.end() ? std::optional(*control) : std::nullopt;
  }

  bool click_if_shown(const std::string& name) {
    viewer_.catch_up();
    const std::optional<Control> control = find_control(name);
    if (control) click(*control);
    return control.has_value();
  }

  /// Scrolls the side panel to a control if need be.
  std::optional<Control> seek(const std::string& name) {
    for (const Button wheel : {Button::wheel_down, Button::wheel_up}) {
      for (int tries = 0; tries < 6 && !find_control(name); ++tries) {
        turn_wheel(panel_margin, wheel, 4);
        viewer_.catch_up();
      }
    }
    return find_control(name);
  }

  bool choose_row() {
    std::vector<Control> rows = usable_controls();
    std::erase_if(rows, [](const Control& control) { return !control.first.starts_with("choice "); });
    if (!rows.empty()) click(any_of(rows));
    return !rows.empty();
  }

  bool choose_file(const std::string& name) {
    if (viewer_.value("folder") != as_program_spells(home_ / "work")) return false;
    note("type " + name);
    display_.type(name);
    viewer_.catch_up();
    tap("Return");
    return true;
  }

  /// Returns false if the window does not offer what the step needs.
  bool take(const ErrandStep& step) {
    using Verb = ErrandStep::Verb;
    const auto& [verb, subject] = step;
    if (verb == Verb::choose_file) return choose_file(subject);
    // Any other step would be blind input to a file dialog.
    if (!viewer_.value("folder").empty()) return false;
    if (verb == Verb::choose_row) return choose_row();
    if (verb == Verb::press) {
      tap(subject);
      return true;
    }
    const std::string name = verb == Verb::unfold ? subject + " section" : subject;
    if (verb == Verb::unfold && viewer_.value(name) == "open") return true;
    const std::optional<Control> control = seek(name);
    if (!control) return false;
    if (verb == Verb::unfold || verb == Verb::click) {
      click(*control);
    } else if (verb == Verb::fill_in) {
      fill_in(*control);
    } else {
      note("make a gesture on " + name);
      const Box& box = control->second;
      if (verb == Verb::double_click) click_at(box.centre(), 2);
      if (verb == Verb::drag) pull(box);
      if (verb == Verb::turn_wheel) turn_wheel(box.centre(), Button::wheel_up, 2);
      if (verb == Verb::point_at) click_at(point_in(middle_of(box)));
      if (verb == Verb::draw_outline) draw_outline(box);
    }
    return true;
  }

  /// Each errand has its turn before any has another.
  void run_next_errand() {
    if (errands_left_.empty()) errands_left_ = errands();
    const auto next = errands_left_.begin() + below(errands_left_.size());
    run(*next, false);
    errands_left_.erase(next);
  }

  /// Chance alone would seldom get through both dialogs, so half of these are seen through.
  void start_export() {
    const std::string key = any_of(std::array{"e", "e", "i", "i", "i", "s", "o"});
    tap(key, "Control_L");
    if (key == "o" || below(2) == 0) return;
    if (key == "i" && click_if_shown(any_of(std::array{"Image", "Turntable", "Sweep", "Frames", "Movie"})))
      click_if_shown("Export…");
    viewer_.catch_up();
    if (viewer_.value("folder") != as_program_spells(home_ / "work")) return;
    tap("Return");
    if (!click_if_shown("Replace") && below(2) == 0) spoil_file();
    click_if_shown("Cancel");
  }

  void open_files() {
    if (below(2) == 0) display_.drop_file(home_ / "work/slow.nrrd");
    const std::string name = any_of(files_).first;
    note("drop " + name);
    if (below(4) > 0) write(name);
    display_.drop_file(home_ / "work" / name);
  }

  void spoil_file() {
    const std::string open = viewer_.value("volume");
    const std::string name = files_.contains(open) ? open : any_of(files_).first;
    const int way = below(4);
    note(fmt::format("{} {}", std::array{"truncate", "delete", "alter", "restore"}[way], name));
    spoiled_.insert(name);
    std::string bytes = files_.at(name);
    std::error_code ignored;
    if (way == 0) fs::resize_file(home_ / "work" / name, below(bytes.size()), ignored);
    if (way == 1) fs::remove(home_ / "work" / name);
    if (way == 2) bytes[bytes.size() - 2] = static_cast<char>('0' + below(10));
    if (way >= 2) home_.write("work/" + name, bytes);
  }

  void resize() {
    const auto extreme = any_of(
        std::array<glm::ivec2, 6>{{{1, 1}, {321, 31}, {5, 700}, {400, 200}, {5000, 300}, {2400, 1600}}});
    size_ = any_of(std::array<glm::ivec2, 3>{{screen, screen, {680, 450}}});
    for (const glm::ivec2 size : {extreme, size_}) {
      // Windows itself keeps a window within its limits.
      if (tests_windows_program() && size != size_) continue;
      note(fmt::format("resize to {}x{}", size.x, size.y));
      display_.resize_window(size);
      viewer_.wait_for("window", fmt::format("{} {}", size.x, size.y));
    }
    display_.move_pointer(size_ / 2);
  }

  /// No deed here both changes the folder and saves, and none is done outside the working folder.
  void use_file_dialog(const std::string& folder) {
    const int way = below(8);
    if (folder != as_program_spells(home_ / "work") || way == 0) {
      tap("Escape");
    } else if (way < 3) {
      const std::string name = fmt::format("out{}", below(3));
      note("type " + name);
      display_.type(name);
    } else if (way < 6) {
      tap("Return", below(2) == 0 ? "Control_L" : "");
    } else if (const auto control = choose_control()) {
      click(*control);
    }
  }

  const ScratchFolder& home_;
  std::mt19937 random_;
  std::map<std::string, std::string> files_ = stress_inputs();
  std::set<std::string> spoiled_;
  VirtualDisplay display_{screen};
  RunningViewer viewer_;
  glm::ivec2 size_ = screen;
  std::vector<Control> earlier_controls_;
  std::vector<Errand> errands_left_;
};

/// Lists whatever is neither an input, a finished export nor the window's own state.
std::vector<std::string> stray_files(const ScratchFolder& home) {
  std::vector<std::string> strays;
  for (const auto& entry : fs::recursive_directory_iterator(home.path())) {
    const fs::path path = entry.path().lexically_relative(home.path());
    const std::string name = path.filename().string();
    const bool is_in_store = path.string().starts_with("work/store.zarr/");
    const bool is_expected =
        path.parent_path() == "work"
            ? !name.starts_with('.') &&
                  is_one_of(path.extension().string(),
                            ".nrrd .nhdr .raw .npy .cube .nii .pdb .mrc .zarr .tsv .png "
                            ".json .csv .mp4 .webm .ply .stl .obj .glb .vtp .npz")
            : *path.begin() == "cache" ||
                  (is_in_store && is_one_of(name, "0 1 8.8.8 .zarray .zattrs .zgroup")) ||
                  is_one_of(name, "work tmp state isolens log report window-1 recent-files-1 last-view.json");
    if (!is_expected) strays.push_back(path.string());
  }
  return strays;
}

void check_end(Monkey& monkey, const ScratchFolder& home) {
  const int exit_code = monkey.finish();
  const std::string log = home.read("log");
  INFO(log);
  REQUIRE(exit_code == 0);
  for (const char* complaint : {"Sanitizer", "runtime error:", "fault in the interface"}) {
    INFO(complaint);
    REQUIRE(log.find(complaint) == std::string::npos);
  }
  const std::vector<std::string> strays = stray_files(home);
  CAPTURE(strays);
  CHECK(strays.empty());
}

}  // namespace

TEST_CASE("Random input neither crashes nor hangs the window, and leaves no stray file", "[window][stress]") {
  const int seed = testing::setting_or("ISOLENS_STRESS_SEED", 1);
  const auto end = std::chrono::steady_clock::now() +
                   std::chrono::seconds(testing::setting_or("ISOLENS_STRESS_SECONDS", 20));
  constexpr int fewest_deeds = 60;
  INFO("seed " << seed);
  const ScratchFolder home;
  Monkey monkey(home, seed);
  int deeds = 0;
  for (; deeds < fewest_deeds || std::chrono::steady_clock::now() < end; ++deeds) monkey.act();
  INFO(deeds << " deeds");
  check_end(monkey, home);
}

TEST_CASE("Each errand of the random input reaches its feature, and can be undone and redone",
          "[window][stress]") {
  const Errand errand = GENERATE(from_range(errands()));
  INFO(errand.name);
  const ScratchFolder home;
  Monkey monkey(home, 1, {"--size", "240x180"});
  const std::vector<std::string> missed = monkey.run(errand, true);
  CAPTURE(missed);
  CHECK(missed.empty());
  monkey.retrace_history();
  check_end(monkey, home);
}

}  // namespace isolens::test
