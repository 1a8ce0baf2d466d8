#include <fmt/format.h>

#include <algorithm>
#include <glm/geometric.hpp>

#include "gui/actions/late_edits.h"
#include "gui/actions/opening.h"
#include "gui/common/text.h"
#include "gui/dialogs/parts/read_dialog.h"
#include "gui/jobs/loading/volume_loader.h"
#include "gui/jobs/studies/study.h"
#include "gui/panel.h"
#include "gui/panels/volume/read_choice.h"
#include "gui/panels/volume/volume_steps.h"
#include "gui/session/next_scene.h"
#include "gui/widgets/dialogs.h"
#include "gui/widgets/dropdowns.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"
#include "gui/window/progress_card.h"
#include "gui/workspace.h"
#include "io/open/file_names.h"
#include "io/open/read_flags.h"
#include "scene/fields/field_table.h"
#include "scene/sources.h"
#include "volume/type_name.h"
#include "volume/unit_symbol.h"

namespace isolens::gui {
namespace {

std::string spacing_along(const Volume& volume, int axis) {
  return format_number(glm::length(glm::dvec3(volume.index_to_world[axis])), 4);
}

std::string spacing_of(const Volume& volume) {
  if (!volume.has_geometry) return "unknown";
  if (volume.stretch) return "uneven";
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
  const std::string shown = elided(value, rest_of_row() - text_width(link) - px(10));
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
    question.own_spacing[axis] = is_converted || volume.read_options.contains("spacing") ||
                                         volume.read_options.contains("index-to-world")
                                     ? "as stored"
                                     : spacing_along(volume, axis);
  }
  if (is_raw && !has_gzip_extension(volume.source)) {
    std::error_code error;
    const uint64_t size = std::filesystem::file_size(volume.source, error);
    question.file_size = error ? 0 : size;
  }
  return question;
}

/// Returns the volume's own warnings, and those about how it lines up with the others.
std::vector<std::string> warnings_of(const Scene& scene, SourceId source) {
  std::vector<std::string> warnings = scene.volume(source)->warnings;
  const SourceId first = scene.sources.front().id;
  for (const SceneSource& other : scene.sources) {
    if (other.id == first || (source != first && source != other.id)) continue;
    std::string mismatch = describe_mismatch(scene, other.id);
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

void draw_detail(Scene& scene) {
  constexpr std::array sizes{128, 256, 512, 1024, 2048, 4096, 8192};
  const auto text_of = [&](size_t row) { return fmt::format("{} MiB", sizes.at(row)); };
  constexpr std::string_view help =
      "The most voxels that a picture reads. More makes it sharper, and takes more time and memory.";
  start_row("Detail", help);
  const auto shown = static_cast<size_t>(std::ranges::find(sizes, scene.detail) - sizes.begin());
  if (const auto chosen = choice_list("Detail", fmt::format("{} MiB", scene.detail), sizes.size(), text_of,
                                      shown, rest_of_row(), help))
    scene.detail = sizes.at(*chosen);
}

Statistics study_range(const Volume& volume, const int& frame, const Statistics* /*earlier*/,
                       Progress& progress) {
  return volume.statistics(frame, progress);
}

class VolumePanel {
 public:
  void draw(Workspace& workspace) {
    Scene& scene = workspace.session.scene;
    if (scene.sources.size() > 1) draw_volume_choice(workspace);
    const SceneSource source = described_in(scene);
    const std::shared_ptr<const Volume>& volume = source.volume;
    range_.follow(source, 0, workspace.jobs);
    draw_facts(scene, source);
    for (const ReadChoice& choice : volume->read_choices) {
      // The first volume's array is chosen beside its surfaces, where it is always in sight.
      if (choice.alternatives.size() < 2 || (choice.flag == "array" && volume == scene.first_volume()))
        continue;
      if (const auto options = draw_read_choice(*volume, choice)) reread(workspace, volume, *options);
    }
    if (volume->follows_view) draw_detail(scene);
    if (const auto options = draw_volume_steps(workspace, source)) reread(workspace, volume, *options);

    draw_warnings_dialog(*volume, warnings_of(scene, source.id), is_showing_warnings_);
    // Another file may have been dropped on the window while the dialog was open.
    if (const auto options = dialog_.draw(); options && volume->source == edited_input_)
      reread(workspace, volume, *options);
  }

  void follow_jobs(Workspace& workspace) {
    if (!loader_) return;
    const auto outcome = loader_->take_outcome();
    const auto status = loader_->status();
    if (!status) token_.reset();
    if (status && progress_card(workspace, "rereading", "Reading it again", status->fraction, 120))
      loader_->cancel();
    if (!outcome) return;
    if (!outcome->opened)
      return workspace.chrome.notices.post(Notice::Kind::error, "add", "Could not read it again",
                                           outcome->error);
    const std::shared_ptr<const Volume> volume = outcome->opened->scene.first_volume();
    const auto change = [volume, replaced = replaced_](Scene& scene) {
      const auto source = std::ranges::find(scene.sources, replaced.lock(), &SceneSource::volume);
      if (source != scene.sources.end()) reread_volume(scene, source->id, volume);
    };
    edit_with_voxels(workspace, {change, volume});
  }

 private:
  const SceneSource& described_in(const Scene& scene) const {
    return source_ && has_source(scene, *source_) ? source_of(scene, *source_) : scene.sources.front();
  }

  void draw_volume_choice(Workspace& workspace) {
    const Scene& scene = workspace.session.scene;
    const auto name_of = [&](size_t index) {
      return fmt::format("{}: {}", index + 1, printable(scene.sources[index].volume->name));
    };
    const size_t shown = scene.source_index(described_in(scene).id);
    const float width = rest_of_row() - px(74) - ImGui::GetStyle().ItemSpacing.x;
    if (const auto chosen = choice_list("Volumes", name_of(shown), scene.sources.size(), name_of, shown,
                                        width, "The volume that this section describes."))
      source_ = scene.sources[*chosen].id;
    ImGui::SameLine();
    if (!button("Remove", px(74), "Take this volume and its surfaces out of the scene.")) return;
    edit_with_voxels(workspace, {[source = described_in(scene).id](Scene& changed) {
                       if (changed.sources.size() > 1 && has_source(changed, source))
                         remove_source(changed, source);
                     }});
  }

  void reread(Workspace& workspace, const std::shared_ptr<const Volume>& volume, const ReadOptions& options) {
    const Scene& scene = workspace.session.scene;
    if (volume == scene.first_volume()) return open_input(workspace, volume->source, options);
    if (!loader_) loader_.emplace(workspace.jobs.wake);
    replaced_ = volume;
    loader_->open({volume->source, in_units_of(scene, options)});
    token_ = workspace.jobs.running.start();
  }

  void draw_facts(const Scene& scene, const SceneSource& source) {
    const Volume& volume = *source.volume;
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(4));
    draw_fact("Name", printable(volume.name), printable(volume.source + " (" + volume.format + ")"));
    if (volume.structure) {
      draw_fact("Atoms", std::to_string(volume.atoms.size()));
      ImGui::PopStyleVar();
      return;
    }
    draw_fact("Voxels", fmt::format("{} × {} × {}, {}", volume.dims.x, volume.dims.y, volume.dims.z,
                                    type_name(volume.type)));
    if (volume.source.empty()) {
      draw_fact("Spacing", spacing_of(volume));
    } else if (draw_linked_fact("Spacing", spacing_of(volume), colours::text, "Edit",
                                "Give another spacing, or other units.")) {
      edited_input_ = volume.source;
      dialog_.show(question_about(volume));
    }
    const Statistics* const values = range_.findings();
    draw_fact(
        "Range", values != nullptr ? (volume.is_large() ? "about " : "") + format_range(*values) : "…",
        volume.is_large() ? "Of a sample of the first frame." : "Of the finite values in the first frame.");
    const std::vector<std::string> warnings = warnings_of(scene, source.id);
    if (const size_t count = warnings.size(); count > 0) {
      const std::string summary =
          count == 1 ? printable(warnings.front()) : fmt::format("{} warnings", count);
      is_showing_warnings_ |= draw_linked_fact("Warning", summary, colours::warning, "Read", {});
    }
    ImGui::PopStyleVar();
  }

  /// The source that was chosen to be described.
  std::optional<SourceId> source_;
  Study<int, Statistics> range_{study_range};
  /// This rereads every volume but the first, which goes through the session's loader.
  std::optional<VolumeLoader> loader_;
  std::weak_ptr<const Volume> replaced_;
  JobToken token_;
  ReadDialog dialog_;
  std::string edited_input_;
  bool is_showing_warnings_ = false;
};

}  // namespace

Panel volume_panel() { return make_panel<VolumePanel>(Place::section, "Volume", false); }

}  // namespace isolens::gui
