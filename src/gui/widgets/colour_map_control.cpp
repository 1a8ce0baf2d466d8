#include "gui/widgets/colour_map_control.h"

#include "gui/widgets/choices.h"
#include "gui/widgets/widgets.h"

namespace isolens::gui {

namespace {

void draw_ramp(ColourMap map) {
  constexpr int steps = 32;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(rest_of_row(), ImGui::GetFrameHeight());
  ImGui::Dummy(size);
  for (int step = 0; step < steps; ++step) {
    const auto share = [&](int edge) { return static_cast<float>(step + edge) / steps; };
    const ImU32 left = to_imgui(map_swatch(map, share(0)));
    const ImU32 right = to_imgui(map_swatch(map, share(1)));
    ImGui::GetWindowDrawList()->AddRectFilledMultiColor(corner + ImVec2(size.x * share(0), px(4)),
                                                        corner + ImVec2(size.x * share(1), size.y - px(4)),
                                                        left, right, right, left);
  }
}

}  // namespace

void colour_map_control(const char* name, ColourMap& map, std::string_view help) {
  const auto& maps = enum_table<ColourMap>;
  const auto label_of = [&](size_t row) { return std::string(maps[row].label); };
  if (const auto chosen =
          choice_list(name, enum_entry(map).label, maps.size(), label_of, row_of(maps, map), px(104), help))
    map = maps[*chosen].value;
  ImGui::SameLine();
  draw_ramp(map);
}

}  // namespace isolens::gui
