// Seeded random input. ISOLENS_STRESS_SECONDS and ISOLENS_STRESS_SEED change the run.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <random>

#include "io/decode/text.h"
#include "io/open/open_volume.h"
#include "io/writers/npy_header.h"
#include "tests/gui/lone_voxels.h"
#include "tests/support/repeatable.h"
#include "tests/support/tested_program.h"
#include "tests/window/running_viewer.h"

namespace isolens::test {
namespace {

namespace fs = std::filesystem;
using Control = std::pair<std::string, Box>;

constexpr glm::ivec2 screen(1100, 720);

std::string bytes_of(const std::string& sample) {
  Progress progress;
  const auto volume = open_volume(sample, progress);
  return {reinterpret_cast<const char*>(volume->owned_bytes().get()),
          volume->bytes_per_frame() * volume->frames};
}

/// Returns the contents of the inputs, by their names in the working folder.
std::map<std::string, std::string> make_files() {
  std::string labels(size_t{12} * 10 * 8, '\0');
  for (size_t i = 0; i < labels.size(); ++i) labels[i] = static_cast<char>(i % 12 / 4 + i / 240 * 3);
  std::string slow = "NRRD0004\ntype: float\ndimension: 3\nsizes: 120 100 80\nencoding: ascii\n\n";
  for (int i = 0; i < 120 * 100 * 80; ++i) slow += std::to_string(i % 120 + i / 12000) + ' ';
  std::string cube = "title\ncomment\n2 0 0 0\n4 0.5 0 0\n5 0 0.5 0\n6 0 0 0.5\n8 0 0.5 1 1\n1 0 1 1 2\n";
  for (int i = 0; i < 120; ++i) cube += fmt::format("{}\n", (i * 7 % 11 - 5) / 10.0);
  return {{"series.nrrd",
           "NRRD0004\ntype: uint16\ndimension: 4\nsizes: 24 20 16 48\nendian: little\n"
           "kinds: domain domain domain time\nencoding: raw\n\n" +
               bytes_of("drops:24")},
          {"orbital.npy", npy_header("<f4", "24, 20, 20") + bytes_of("orbital:24")},
          {"labels.npy", npy_header("|u1", "8, 10, 12") + labels},
          {"flat.nrrd", lone_voxels_nrrd(0)},
          {"detached.nhdr", lone_voxels_header + "data file: detached.raw\n"},
          {"detached.raw", lone_voxels(3)},
          {"atoms.cube", cube},
          {"views.json", R"({"format": "isolens scene", "version": 1, "volumes": [{"path": "atoms.cube"},
              {"path": "series.nrrd"}], "surfaces": [], "atoms": true, "slice_volume": 1, "size": [400, 300],
              "ruler": [0, 0, 0, 1, 1, 1], "rulers": [{}, {"ruler": [0, 0, 1, 2, 2, 2]}],
              "views": [{}, {"place": [0.5, 0.4, 1, 1], "slices": true}]})"},
          {"slow.nrrd", slow},
          {"broken.nii", "not a volume"}};
}

/// These ask for work that is only slow, such as a hundred million pixels, so they stay near their low end.
bool is_costly_number(std::string_view control) {
  return is_one_of(split_words(control).front(), "Width Height Samples Pictures Layers Radius Softness");
}

bool is_left_alone(std::string_view control) {
  constexpr std::array names{"4×",     "8×", "3840 × 2160",  "2048 × 2048", "Mandelbulb",
                             "Gyroid", "Up", "row Computer", "row Home"};
  return std::ranges::find(names, control) != names.end();
}

class Monkey {
 public:
  Monkey(const ScratchFolder& home, int seed)
      : home_(home), random_(seed), files_(make_files()), viewer_(display_, home, {write("series.nrrd")}) {
    for (const auto& file : files_) write(file.first);
  }

  /// Each deed starts from a report that shows all those before it, so a file dialog never gets blind input.
  void act() {
    if (const std::string folder = viewer_.value("folder"); !folder.empty()) {
      use_file_dialog(folder);
    } else {
      using Deed = void (Monkey::*)();
      constexpr std::array<std::pair<int, Deed>, 8> deeds{{{45, &Monkey::use_control},
                                                           {14, &Monkey::drag_in_picture},
                                                           {14, &Monkey::press_key},
                                                           {6, &Monkey::open_files},
                                                           {5, &Monkey::spoil_file},
                                                           {8, &Monkey::start_export},
                                                           {3, &Monkey::resize},
                                                           {5, &Monkey::scroll}}};
      int draw = below(100);
      const auto* deed = deeds.begin();
      for (; draw >= deed->first; ++deed) draw -= deed->first;
      (this->*deed->second)();
    }
    viewer_.catch_up();
  }

  int finish() {
    for (int i = 0; i < 4; ++i) {
      tap("Escape");
      viewer_.catch_up();
    }
    return viewer_.quit();
  }

 private:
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

  void click(const Control& control) {
    note("click " + control.first);
    press_at(control.second.centre());
    display_.set_button(Button::left, false);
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
    if (name.ends_with(" field")) {
      constexpr std::array small{"1", "2", "7", "0", "-3", "x"};
      constexpr std::array wild{"0",     "0.5", "3",    "-1",   "1e-300", "1e300",
                                "-1e38", "nan", "99.9", "%s%n", "40"};
      const std::string text = is_costly_number(name) ? any_of(small) : any_of(wild);
      click(*control);
      note("type " + text);
      display_.type(text);
      viewer_.catch_up();
      if (viewer_.value("folder").empty()) tap("Return");
    } else if (name.ends_with(" slider") || box.size.y > 60) {
      note("drag " + name);
      if (is_costly_number(name)) box.size.x /= 4;
      drag(box, Button::left);
    } else {
      click(*control);
    }
  }

  void drag_in_picture() {
    if (!viewer_.value("dialog").empty() || viewer_.value("@viewport").empty()) {
      tap("Escape");
      return;
    }
    constexpr std::array buttons{Button::left,  Button::left,     Button::left,      Button::middle,
                                 Button::right, Button::wheel_up, Button::wheel_down};
    const Button button = any_of(buttons);
    const std::string held = any_of(std::array{"", "", "", "Shift_L", "Control_L"});
    note(fmt::format("drag in the picture with button {} {}", static_cast<int>(button), held));
    if (!held.empty()) display_.set_key(held, true);
    drag(viewer_.control("viewport"), button);
    if (!held.empty()) display_.set_key(held, false);
  }

  void scroll() {
    const Button wheel = below(2) == 0 ? Button::wheel_up : Button::wheel_down;
    note("scroll the panel");
    display_.move_pointer({4, 120});
    for (int turn = 0; turn < 6; ++turn) display_.set_button(wheel, turn % 2 == 0);
  }

  void press_key() {
    if (below(3) == 0) {
      tap(any_of(std::array{"z", "z", "z", "y", "c"}), "Control_L");
    } else {
      tap(any_of(std::array{"1", "3", "5", "7", "9", "Return", "space", "space", "Left", "Right", "Escape",
                            "h", "F12"}));
    }
  }

  bool click_if_shown(const std::string& name) {
    viewer_.catch_up();
    const std::vector<Control> controls = viewer_.controls();
    const auto control = std::ranges::find(controls, name, &Control::first);
    if (control != controls.end()) click(*control);
    return control != controls.end();
  }

  /// Chance alone would seldom get through both dialogs, so half of these are seen through.
  void start_export() {
    const std::string key = any_of(std::array{"e", "e", "i", "i", "i", "s", "o"});
    tap(key, "Control_L");
    if (key == "o" || below(2) == 0) return;
    if (key == "i" && click_if_shown(any_of(std::array{"Image", "Turntable", "Sweep"})))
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
  std::map<std::string, std::string> files_;
  VirtualDisplay display_{screen};
  RunningViewer viewer_;
  glm::ivec2 size_ = screen;
  std::vector<Control> earlier_controls_;
};

/// Lists whatever is neither an input, a finished export nor the window's own state.
std::vector<std::string> stray_files(const ScratchFolder& home) {
  std::vector<std::string> strays;
  for (const auto& entry : fs::recursive_directory_iterator(home.path())) {
    const fs::path path = entry.path().lexically_relative(home.path());
    const std::string name = path.filename().string();
    const bool is_expected =
        path.parent_path() == "work"
            ? !name.starts_with('.') && is_one_of(path.extension().string(),
                                                  ".nrrd .nhdr .raw .npy .cube .nii .png .json .csv .mp4 "
                                                  ".webm .ply .stl .obj .glb .vtp .npz")
            : *path.begin() == "cache" ||
                  is_one_of(name, "work tmp state isolens log report window-1 recent-files-1 last-view.json");
    if (!is_expected) strays.push_back(path.string());
  }
  return strays;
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
  const int exit_code = monkey.finish();

  const std::string log = home.read("log");
  INFO(deeds << " deeds:\n" << log);
  REQUIRE(exit_code == 0);
  for (const char* complaint : {"Sanitizer", "runtime error:", "fault in the interface"}) {
    INFO(complaint);
    REQUIRE(log.find(complaint) == std::string::npos);
  }
  const std::vector<std::string> strays = stray_files(home);
  CAPTURE(strays);
  CHECK(strays.empty());
}

}  // namespace isolens::test
