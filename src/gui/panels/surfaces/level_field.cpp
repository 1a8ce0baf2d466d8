#include "gui/panels/surfaces/level_field.h"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "gui/common/text.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"
#include "io/decode/text.h"

namespace isolens::gui {
namespace {

struct UnitChoice {
  LevelUnit unit;
  const char* name;
  std::string_view suffix;
  std::string_view help;
};

constexpr auto units = std::to_array<UnitChoice>({
    {LevelUnit::value, "As value", "", "Show and type the level in the data's own units."},
    {LevelUnit::sigma, "In sigmas", " σ",
     "Standard deviations from the mean. Click to type the level so, or type such as 3sigma."},
    {LevelUnit::percentile, "As percentile", "%",
     "The percentile: the share of the voxels that lie outside the surface. Click to type the level so, or "
     "type such as 99%."},
    {LevelUnit::enclosed, "As share enclosed", "% enclosed",
     "The share of the density that the surface encloses. Click to type the level so, or type such as "
     "80%enclosed. For a wave function, whose density is its square, type 80%squared."},
});

/// Returns nothing while the level in that unit is not known.
std::string text_in(LevelUnit unit, const Surface& surface, const LevelFindings* findings) {
  if (unit == LevelUnit::value) return format_number(surface.level, 7);
  const auto number =
      findings != nullptr ? findings->level_as(unit, surface.level, surface.inside) : std::nullopt;
  if (!number) return {};
  const bool is_coarse = unit == LevelUnit::enclosed && *number > 1 && *number < 99;
  const double digits = is_coarse ? 1 : unit == LevelUnit::sigma || *number > 99 ? 100 : 10;
  return format_number(std::round(*number * digits) / digits + 0.0, 4)
      .append(std::ranges::find(units, unit, &UnitChoice::unit)->suffix);
}

std::optional<TypedLevel> parse_typed(const std::string& typed, LevelUnit unit, Inside inside) {
  const std::string words(trimmed(typed));
  const std::optional<double> number = parse_typed_number(words);
  if (inside == Inside::label)
    return number && *number == std::floor(*number) ? std::optional(TypedLevel{*number}) : std::nullopt;
  if (number && unit == LevelUnit::value) return TypedLevel{*number};
  return parse_level(number ? words + std::string(std::ranges::find(units, unit, &UnitChoice::unit)->suffix)
                            : words);
}

}  // namespace

std::optional<TypedLevel> LevelField::draw(const Surface& surface, const LevelFindings* findings, float width,
                                           Notices& notices) const {
  const bool is_label = surface.inside == Inside::label;
  const std::string shown = text_in(is_label ? LevelUnit::value : unit_, surface, findings);
  std::string typed = shown;
  ImGui::SetNextItemWidth(width);
  ImGui::InputText("##Level", &typed, ImGuiInputTextFlags_AutoSelectAll);
  report_control("Level field");
  report_value("Level", fmt::format("{}", surface.level));
  const bool is_entered = ImGui::IsItemDeactivatedAfterEdit() && typed != shown;
  const std::string_view forms = is_label ? "a whole number" : level_forms;
  tooltip(fmt::format("The level: {}.", forms));
  if (!is_entered) return std::nullopt;

  const std::optional<TypedLevel> level = parse_typed(typed, unit_, surface.inside);
  if (level) {
    notices.dismiss("typed value");
  } else {
    notices.post(Notice::Kind::hint, "typed value", fmt::format("Level cannot be “{}”", typed),
                 fmt::format("It takes {}.", forms));
  }
  return level;
}

void LevelField::draw_units(const Surface& surface, const LevelFindings* findings) {
  // Each keeps its place while the numbers change.
  constexpr std::array<float, units.size()> shares{0.24F, 0.21F, 0.21F, 0.34F};
  const float width = std::max(rest_of_row(), px(60));
  ImGui::PushFont(nullptr, text_size::caption);
  for (size_t i = 0; i < units.size(); ++i) {
    const UnitChoice& choice = units[i];
    if (i > 0) ImGui::SameLine(0, 0);
    if (ImGui::InvisibleButton(choice.name, {std::floor(width * shares[i]), ImGui::GetFontSize()}))
      unit_ = choice.unit;
    report_control(choice.name);
    std::string label = i == 0 ? format_number(surface.level, 5) : text_in(choice.unit, surface, findings);
    if (label.empty()) label = "–";
    report_value(choice.name, label);
    const float slack = ImGui::GetItemRectSize().x - text_width(label);
    const float indent = i == 0 ? 0 : i + 1 == units.size() ? slack : slack / 2;
    text_over_item(ImGui::GetItemRectMin().x + indent, label,
                   choice.unit == unit_     ? colours::accent
                   : ImGui::IsItemHovered() ? colours::text
                                            : colours::muted);
    tooltip(choice.help);
  }
  ImGui::PopFont();
}

}  // namespace isolens::gui
