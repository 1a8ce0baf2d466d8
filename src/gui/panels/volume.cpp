#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <glm/geometric.hpp>

#include "core/type_name.h"
#include "gui/actions.h"
#include "gui/model/text.h"
#include "gui/panel_list.h"
#include "gui/ui/read_dialog.h"
#include "gui/ui/ui_report.h"
#include "gui/ui/widgets.h"
#include "io/file_names.h"
#include "io/read_flags.h"

namespace isolens::gui {
namespace {

std::string symbol_of(const std::string& units) {
  if (units == "angstrom") return "Å";
  return units == "um" ? "µm" : printable(units);
}

std::string spacing_along(const Volume& volume, int axis) {
  return format_number(glm::length(glm::dvec3(volume.index_to_world[axis])), 4);
}

std::string spacing_of(const Volume& volume) {
  if (!volume.has_geometry) return "unknown";
  const auto along = [&](int axis) { return spacing_along(volume, axis); };
  if (along(0) == along(1) && along(1) == along(2)) return along(0) + " " + symbol_of(volume.units);
  return fmt::format("{} × {} × {} {}", along(0), along(1), along(2), symbol_of(volume.units));
}

void draw_fact(std::string_view label, const std::string& value, std::string_view help = {}) {
  row_label(label, help);
  single_line(value);
}

/// With a link at the row's end. Returns whether that was clicked.
bool draw_linked_fact(std::string_view label, const std::string& value, ImU32 colour, const char* link,
                      std::string_view help) {
  row_label(label);
  const std::string shown = elided(value, ImGui::GetContentRegionAvail().x - text_width(link) - px(10));
  text(shown, colour);
  if (shown != value) tooltip(value);
  report_value(label, value);
  align_right(text_width(link));
  return text_link(link, fmt::format("{} {}", link, label), help);
}

ReadQuestion question_about(const Volume& volume) {
  const bool is_raw = volume.read_options.contains("dims");
  ReadQuestion question{.title = is_raw ? "Describe the voxels" : "Spacing",
                        .explanation = is_raw ? "The file is read again as raw voxels."
                                              : "The volume is read again with these in place of its own. "
                                                "Empty fields restore the file's spacing.",
                        .verb = "Apply",
                        .form = ReadForm::from(volume.read_options, is_raw)};
  for (int axis = 0; axis < 3; ++axis) {
    question.own_spacing[axis] =
        volume.read_options.contains("spacing") ? "as stored" : spacing_along(volume, axis);
  }
  if (is_raw && !has_gzip_extension(volume.source)) {
    std::error_code error;
    const uint64_t size = std::filesystem::file_size(volume.source, error);
    question.file_size = error ? 0 : size;
  }
  return question;
}

void draw_choice(Workspace& workspace, const Volume& volume, const ReadChoice& choice) {
  const auto text_of = [&](size_t row) {
    const auto& [value, description] = choice.alternatives[row];
    if (value.empty() || value == "all") return printable(description);
    return printable(description.empty() ? value : value + ": " + description);
  };
  const auto flag = std::ranges::find(read_flags(), choice.flag, &Flag::name);
  const std::string_view help =
      flag == read_flags().end() ? "" : flag->help.substr(0, flag->help.find(" 'isolens"));
  std::string label = choice.flag == "component"  ? "Values"
                      : choice.flag == "sequence" ? "Files"
                                                  : choice.flag;
  label[0] = static_cast<char>(std::toupper(label[0]));
  ImGui::AlignTextToFramePadding();
  row_label(label, help);
  const auto chosen = choice_list(label.c_str(), text_of(choice.chosen), choice.alternatives.size(), text_of,
                                  choice.chosen, ImGui::GetContentRegionAvail().x, help);
  if (!chosen || *chosen == choice.chosen) return;
  open_input(workspace, volume.source,
             with_read_option(volume.read_options, choice.flag, choice.alternatives[*chosen].value));
}

void draw_warnings_dialog(const Volume& volume, bool& is_open) {
  if (!begin_dialog("Warnings", is_open, {px(640), 0})) return;
  std::string all;
  for (const std::string& warning : volume.warnings) all += printable(warning) + "\n";
  strong_text("Warnings", text_size::title);
  align_right(2 * px(64) + ImGui::GetStyle().ItemSpacing.x);
  if (button("Copy", px(64))) ImGui::SetClipboardText(all.c_str());
  ImGui::SameLine();
  if (button("Close", px(64))) is_open = false;
  single_line(printable(volume.name), colours::muted);
  ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, ImGui::GetIO().DisplaySize.y * 0.6F});
  ImGui::BeginChild("warnings", {0, 0}, ImGuiChildFlags_AutoResizeY);
  for (size_t i = 0; i < volume.warnings.size(); ++i) {
    ImGui::Spacing();
    text("•", colours::warning);
    ImGui::SameLine();
    paragraph(printable(volume.warnings[i]));
    report_value(fmt::format("warning {}", i + 1), printable(volume.warnings[i]));
  }
  ImGui::EndChild();
  ImGui::EndPopup();
}

class VolumePanel {
 public:
  void operator()(Workspace& workspace) {
    const Volume& volume = *workspace.scene.volumes.front();
    draw_facts(volume);
    for (const ReadChoice& choice : volume.read_choices) {
      if (choice.alternatives.size() > 1) draw_choice(workspace, volume, choice);
    }

    draw_warnings_dialog(volume, is_showing_warnings_);
    if (const auto options = dialog_.draw()) open_input(workspace, edited_source_, *options);
  }

 private:
  void draw_facts(const Volume& volume) {
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(4));
    draw_fact("Name", printable(volume.name), printable(volume.source + " (" + volume.format + ")"));
    draw_fact("Voxels", fmt::format("{} × {} × {}, {}", volume.dims.x, volume.dims.y, volume.dims.z,
                                    type_name(volume.type)));
    if (draw_linked_fact("Spacing", spacing_of(volume), colours::text, "Edit",
                         "Give another spacing, or other units.")) {
      edited_source_ = volume.source;
      dialog_.show(question_about(volume));
    }
    draw_fact("Range", format_range(volume.statistics), "Of the finite values in the first frame.");
    if (const size_t count = volume.warnings.size(); count > 0) {
      const std::string summary =
          count == 1 ? printable(volume.warnings.front()) : fmt::format("{} warnings", count);
      is_showing_warnings_ |= draw_linked_fact("Warning", summary, colours::warning, "Read", {});
    }
    ImGui::PopStyleVar();
  }

  ReadDialog dialog_;
  std::string edited_source_;
  bool is_showing_warnings_ = false;
};

}  // namespace

Panel volume_panel() { return {Place::section, "Volume", VolumePanel(), false}; }

}  // namespace isolens::gui
