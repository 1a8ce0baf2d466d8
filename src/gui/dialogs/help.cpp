#include <array>
#include <cmath>
#include <utility>

#include "gui/panel.h"
#include "gui/widgets/dialogs.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"
#include "gui/window/shortcuts.h"

namespace isolens::gui {
namespace {

constexpr float keys_width = 72;

using Gesture = std::pair<std::string_view, std::string_view>;

constexpr auto picture_gestures = std::to_array<Gesture>({
    {"Drag", "Orbit"},
    {"Shift+drag", "Pan; also middle drag"},
    {"Wheel", "Zoom; also right drag"},
    {"Ctrl+drag", "Roll"},
    {"Double click", "Centre on that point"},
    {"Click", "Select a label, or pick a point"},
    {"Drag a handle", "Move the crop box or the cut"},
    {"Drop a file", "Open it"},
});

constexpr auto slice_gestures = std::to_array<Gesture>({
    {"Drag", "Move the cursor"},
    {"Wheel", "Step through the slices"},
    {"Right drag", "Set the window and level"},
    {"Ctrl+wheel", "Zoom; also Ctrl+drag"},
    {"Shift+drag", "Pan; also middle drag"},
    {"F", "Show the whole slices"},
    {"Double click", "Maximise the view, and back"},
});

constexpr auto panel_gestures = std::to_array<Gesture>({
    {"Shift+drag", "Move a slider finely"},
    {"Wheel", "Zoom the histogram"},
    {"Right drag", "Pan the histogram"},
    {"Shift+click", "Add a suggested level"},
    {"Ctrl+click", "On an eye, show it alone"},
});

constexpr auto usual_jobs = std::to_array<Gesture>({
    {"Open your data", "Drop a file or a DICOM folder on the window, or press Open."},
    {"Choose what is seen", "Under Isosurface, drag the line in the histogram, or click a level beside Try."},
    {"See soft tissue or dyes",
     "At the top of the panel, show Voxels. Together keeps the surfaces in the picture too."},
    {"Cut it open", "Under See inside, press Clip, Crop or Slices."},
    {"Count and measure", "Open Clean and measure. List pieces gives a row for each object."},
    {"Combine files",
     "The Add menu brings in a mask, a heat map, an atomic model, or colours from another volume."},
    {"Print in 3D",
     "Under Clean and measure, keep the Largest piece. Then choose File, Export the mesh, and STL."},
    {"Make a figure or a movie", "Choose a Look, add text under Figure, and export it from the File menu."},
    {"Come back later", "Drop a saved picture on the window to return to its view."},
});

void draw_row(std::string_view keys, std::string_view description, float keys_column) {
  const float start = ImGui::GetCursorScreenPos().x;
  ImGui::Dummy({text_width(keys) + px(16), px(22)});
  ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                            colours::control_hovered, px(4));
  text_over_item(start + px(8), keys, colours::text);
  text_over_item(start + keys_column, description, colours::text);
}

void draw_heading(std::string_view title) {
  ImGui::Spacing();
  strong_text(title, text_size::body, colours::muted);
}

void draw_gestures(std::string_view title, std::span<const Gesture> gestures, float keys_column) {
  draw_heading(title);
  for (const auto& [keys, description] : gestures) draw_row(keys, description, px(keys_column));
}

void draw_shortcuts(std::string_view title, Shortcut::Group group) {
  draw_heading(title);
  for (const Shortcut& shortcut : shortcuts()) {
    if (shortcut.group == group) draw_row(shortcut.keys, shortcut.description, px(keys_width));
  }
}

void draw_usual_jobs() {
  const float left = ImGui::GetCursorPosX();
  for (const auto& [job, start] : usual_jobs) {
    ImGui::Spacing();
    strong_text(job);
    ImGui::SameLine(left + px(200));
    paragraph(start);
  }
}

void draw_mouse_and_keys() {
  // A window too narrow for three columns has two, and scrolls.
  const bool is_wide = rest_of_row() > px(890);
  const float left = ImGui::GetCursorPosX();
  const auto next_column = [&](float x) {
    ImGui::EndGroup();
    ImGui::SameLine(left + px(x));
    ImGui::BeginGroup();
  };
  ImGui::BeginGroup();
  draw_gestures("In the picture", picture_gestures, 116);
  draw_gestures("On a slice", slice_gestures, 116);
  next_column(338);
  draw_gestures("In the side panel", panel_gestures, 94);
  draw_shortcuts("View", Shortcut::Group::view);
  draw_row("Ctrl+1", "From behind; also 3, 7, 9", px(keys_width));
  if (is_wide) next_column(654);
  draw_shortcuts("Edit and play", Shortcut::Group::edit);
  draw_shortcuts("Files and more", Shortcut::Group::file);
  ImGui::EndGroup();
}

void draw_help(bool& is_open, bool& shows_keys) {
  if (!begin_dialog("Help", is_open, {px(950), 0})) return;
  const bool is_pressed_again =
      ImGui::IsKeyPressed(ImGuiKey_H, false) || ImGui::IsKeyPressed(ImGuiKey_F1, false);
  const bool is_clicked_outside = ImGui::IsMouseClicked(ImGuiMouseButton_Left) &&
                                  !ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem);
  constexpr std::array pages{"How to start", "Mouse and keys"};
  if (const auto page = segmented(pages, shows_keys ? 1 : 0, {}, px(280))) shows_keys = *page == 1;
  align_right(px(64));
  if (button("Close", px(64)) || ((is_pressed_again || is_clicked_outside) && !ImGui::IsWindowAppearing())) {
    is_open = false;
  }
  (shows_keys ? draw_mouse_and_keys : draw_usual_jobs)();
  report_value("hidden help", std::to_string(std::lround(ImGui::GetScrollMaxY())));
  ImGui::EndPopup();
}

class Help {
 public:
  void open(const Workspace& /*workspace*/) {
    is_open_ = true;
    // Whoever asks with a key is likely to want the other keys.
    shows_keys_ = !ImGui::IsMouseReleased(ImGuiMouseButton_Left);
  }
  void draw(const Workspace& /*workspace*/) { draw_help(is_open_, shows_keys_); }

 private:
  bool is_open_ = false;
  bool shows_keys_ = false;
};

}  // namespace

Panel help_dialog() { return make_dialog<Help>({.name = "Help", .is_available = always}); }

}  // namespace isolens::gui
