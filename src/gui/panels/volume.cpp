#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <glm/geometric.hpp>

#include "gui/actions/opening.h"
#include "gui/common/text.h"
#include "gui/dialogs/parts/read_dialog.h"
#include "gui/panel.h"
#include "gui/widgets/dialogs.h"
#include "gui/widgets/dropdowns.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"
#include "gui/window/progress_card.h"
#include "gui/workspace.h"
#include "io/open/file_names.h"
#include "io/open/read_flags.h"
#include "scene/fields/scene_fields.h"
#include "scene/scene_volumes.h"
#include "volume/type_name.h"
#include "volume/unit_symbol.h"

namespace isolens::gui {
namespace {

std::string spacing_along(const Volume& volume, int axis) {
  return format_number(glm::length(glm::dvec3(volume.index_to_world[axis])), 4);
}

std::string spacing_of(const Volume& volume) {
  if (!volume.has_geometry) return "unknown";
  const auto along = [&](int axis) { return spacing_along(volume, axis); };
  if (along(0) == along(1) && along(1) == along(2)) return along(0) + " " + printable(unit_symbol(volume));
  return fmt::format("{} × {} × {} {}", along(0), along(1), along(2), printable(unit_symbol(volume)));
}

void draw_fact(std::string_view label, const std::string& value, std::string_view help = {}) {
  row_label(label, help);
  single_line(value);
}

/// Draws a fact with a link at the row's end, and returns whether that was clicked.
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
  const bool is_converted = volume.read_options.contains("convert-units");
  if (is_converted)
    question.explanation += fmt::format(" They are in the unit chosen here, and are then converted to {}.",
                                        printable(unit_symbol(volume)));
  for (int axis = 0; axis < 3; ++axis) {
    question.own_spacing[axis] =
        is_converted || volume.read_options.contains("spacing") ? "as stored" : spacing_along(volume, axis);
  }
  if (is_raw && !has_gzip_extension(volume.source)) {
    std::error_code error;
    const uint64_t size = std::filesystem::file_size(volume.source, error);
    question.file_size = error ? 0 : size;
  }
  return question;
}

/// Returns the options to read the volume with, when another alternative was picked.
std::optional<ReadOptions> draw_choice(const Volume& volume, const ReadChoice& choice) {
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
  if (!chosen || *chosen == choice.chosen) return std::nullopt;
  return with_read_option(volume.read_options, choice.flag, choice.alternatives[*chosen].value);
}

/// Returns the volume's own warnings, and those about how it lines up with the others.
std::vector<std::string> warnings_of(const Scene& scene, int index) {
  std::vector<std::string> warnings = scene.volumes[index]->warnings;
  for (int other = 1; other < std::ssize(scene.volumes); ++other) {
    if (index != 0 && index != other) continue;
    std::string mismatch = describe_mismatch(scene, other);
    if (!mismatch.empty()) warnings.push_back(std::move(mismatch));
  }
  return warnings;
}

void draw_warnings_dialog(const Volume& volume, const std::vector<std::string>& warnings, bool& is_open) {
  if (!begin_dialog("Warnings", is_open, {px(640), 0})) return;
  std::string all;
  for (const std::string& warning : warnings) all += printable(warning) + "\n";
  strong_text("Warnings", text_size::title);
  align_right(2 * px(64) + ImGui::GetStyle().ItemSpacing.x);
  if (button("Copy", px(64))) ImGui::SetClipboardText(all.c_str());
  ImGui::SameLine();
  if (button("Close", px(64))) is_open = false;
  single_line(printable(volume.name), colours::muted);
  ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, ImGui::GetIO().DisplaySize.y * 0.6F});
  ImGui::BeginChild("warnings", {0, 0}, ImGuiChildFlags_AutoResizeY);
  for (size_t i = 0; i < warnings.size(); ++i) {
    ImGui::Spacing();
    text("•", colours::warning);
    ImGui::SameLine();
    paragraph(printable(warnings[i]));
    report_value(fmt::format("warning {}", i + 1), printable(warnings[i]));
  }
  ImGui::EndChild();
  ImGui::EndPopup();
}

class VolumePanel {
 public:
  void operator()(Workspace& workspace) {
    Scene& scene = workspace.session.scene;
    follow_rereading(workspace);
    if (scene.volumes.size() > 1) draw_volume_choice(workspace);
    index_ = std::min(index_, static_cast<int>(scene.volumes.size()) - 1);
    const std::shared_ptr<const Volume> volume = scene.volumes[index_];
    draw_facts(scene, *volume);
    for (const ReadChoice& choice : volume->read_choices) {
      if (choice.alternatives.size() < 2) continue;
      if (const auto options = draw_choice(*volume, choice)) reread(workspace, volume->source, *options);
    }
    if (volume->is_periodic) checkbox("Wrap the cell", scene.wrap, scene_field("wrap").help);

    draw_warnings_dialog(*volume, warnings_of(scene, index_), is_showing_warnings_);
    if (const auto options = dialog_.draw()) reread(workspace, edited_source_, *options);
  }

 private:
  void draw_volume_choice(Workspace& workspace) {
    Scene& scene = workspace.session.scene;
    const auto name_of = [&](size_t index) {
      return fmt::format("{}: {}", index + 1, printable(scene.volumes[index]->name));
    };
    const size_t shown = std::min<size_t>(index_, scene.volumes.size() - 1);
    const float width = ImGui::GetContentRegionAvail().x - px(74) - ImGui::GetStyle().ItemSpacing.x;
    index_ = static_cast<int>(choice_list("Volumes", name_of(shown), scene.volumes.size(), name_of, shown,
                                          width, "The volume that this section describes.")
                                  .value_or(shown));
    ImGui::SameLine();
    if (!button("Remove", px(74), "Take this volume and its surfaces out of the scene.")) return;
    remove_volume(scene, index_);
    workspace.session.selected_surface = 0;
  }

  void reread(Workspace& workspace, const std::string& source, const ReadOptions& options) {
    if (index_ == 0) return open_input(workspace, source, options);
    if (!loader_) loader_ = std::make_shared<VolumeLoader>(workspace.jobs.wake);
    replaced_ = workspace.session.scene.volumes[index_];
    loader_->open(source, in_units_of(workspace.session.scene, options));
    token_ = workspace.jobs.running.start();
  }

  void follow_rereading(Workspace& workspace) {
    if (!loader_) return;
    const auto outcome = loader_->take_outcome();
    const auto status = loader_->status();
    if (!status) token_.reset();
    if (status && progress_card(workspace, "rereading", "Reading it again", status->fraction, 120))
      loader_->cancel();
    if (!outcome) return;
    const auto& volumes = workspace.session.scene.volumes;
    const auto replaced = std::ranges::find(volumes, replaced_.lock());
    if (!outcome->opened) {
      workspace.chrome.notices.post(Notice::Kind::error, "add", "Could not read it again", outcome->error);
    } else if (replaced != volumes.end()) {
      reread_volume(workspace.session.scene, static_cast<int>(replaced - volumes.begin()),
                    outcome->opened->scene.volumes.front());
    }
  }

  void draw_facts(const Scene& scene, const Volume& volume) {
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(4));
    draw_fact("Name", printable(volume.name), printable(volume.source + " (" + volume.format + ")"));
    draw_fact("Voxels", fmt::format("{} × {} × {}, {}", volume.dims.x, volume.dims.y, volume.dims.z,
                                    type_name(volume.type)));
    if (volume.source.empty()) {
      draw_fact("Spacing", spacing_of(volume));
    } else if (draw_linked_fact("Spacing", spacing_of(volume), colours::text, "Edit",
                                "Give another spacing, or other units.")) {
      edited_source_ = volume.source;
      dialog_.show(question_about(volume));
    }
    draw_fact("Range", format_range(volume.statistics()), "Of the finite values in the first frame.");
    const std::vector<std::string> warnings = warnings_of(scene, index_);
    if (const size_t count = warnings.size(); count > 0) {
      const std::string summary =
          count == 1 ? printable(warnings.front()) : fmt::format("{} warnings", count);
      is_showing_warnings_ |= draw_linked_fact("Warning", summary, colours::warning, "Read", {});
    }
    ImGui::PopStyleVar();
  }

  /// The volume that the section describes.
  int index_ = 0;
  /// This rereads every volume but the first, which goes through the session's loader.
  std::shared_ptr<VolumeLoader> loader_;
  std::weak_ptr<const Volume> replaced_;
  JobToken token_;
  ReadDialog dialog_;
  std::string edited_source_;
  bool is_showing_warnings_ = false;
};

}  // namespace

Panel volume_panel() { return {Place::section, "Volume", VolumePanel(), false}; }

}  // namespace isolens::gui
