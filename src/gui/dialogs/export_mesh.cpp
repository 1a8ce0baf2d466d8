#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>

#include "export/large/reading_cost.h"
#include "gui/common/text.h"
#include "gui/dialogs/parts/file_dialog.h"
#include "gui/jobs/mesh_export.h"
#include "gui/jobs/print_size.h"
#include "gui/panel.h"
#include "gui/widgets/choices.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/value_controls.h"
#include "gui/widgets/widgets.h"
#include "gui/window/progress_card.h"
#include "gui/workspace.h"
#include "io/decode/units.h"

namespace isolens::gui {
namespace {

constexpr std::string_view topic = "export";
constexpr float choices_width = 430;
constexpr auto smoothing_passes =
    std::to_array<Choice<int>>({{0, "None"}, {5, "Light"}, {20, "Medium"}, {60, "Strong"}});
constexpr auto kept_shares =
    std::to_array<Choice<double>>({{1, "100%"}, {0.5, "50%"}, {0.25, "25%"}, {0.1, "10%"}, {0.02, "2%"}});

bool can_split(const Scene& scene) { return scene.surfaces().size() > 1 || !scene.label_maps().empty(); }

class ExportMesh {
 public:
  void open(Workspace& workspace) {
    // What is saved is the frame that was up when it was asked for.
    workspace.session.is_playing = false;
    if (!dialog_.is_open()) ask(workspace);
  }

  void draw(Workspace& workspace) {
    if (!workspace.session.has_volume()) return;
    const auto path = dialog_.draw([&] { draw_options(workspace); });
    if (!dialog_.is_open()) sides_.reset();
    if (path) start(workspace, *path);
    if (running_) follow(workspace);
  }

 private:
  void ask(Workspace& workspace) {
    if (running_) {
      workspace.chrome.notices.post(Notice::Kind::hint, topic, "An export is under way",
                                    "Wait for it, or cancel it.");
      return;
    }
    FileFilter filter{.is_saving = true};
    for (const MeshFormat& format : mesh_formats()) filter.extensions.emplace_back(format.extension);
    if (workspace.session.scene.cap) cap_.reset();
    // A scale that was left from another print would be easy to overlook.
    options_.scale = 1;
    dialog_.show({.title = "Export the mesh",
                  .verb = "Export",
                  .filter = filter,
                  .folder = folder_,
                  .name = screenshot_stem(workspace.session.scene.first_volume()->name) + extension_,
                  .scene = &workspace.session.scene});
  }

  /// Returns what was chosen, less what the volume or the format has no use for.
  MeshOptions options_for(const Volume& volume, const MeshFormat& format) const {
    return {.space = volume.is_lps ? options_.space : AnatomicalSpace::lps,
            .points = options_.points && format.holds_points,
            .keep_units = options_.keep_units,
            .scale = is_for_printing(format) ? options_.scale : 1};
  }

  bool is_capped(const Scene& scene, const MeshFormat& format) const {
    return cap_.value_or(scene.cap || is_for_printing(format));
  }

  Scene exported_scene(Scene scene, const MeshFormat& format) const {
    scene.cap = is_capped(scene, format);
    if (has_labels_only_ && !scene.label_maps().empty()) {
      scene.surfaces().clear();
      forget_removed_items(scene);
    }
    return scene;
  }

  void draw_options(Workspace& workspace) {
    const Scene& scene = workspace.session.scene;
    const Volume& volume = *scene.first_volume();
    ImGui::Dummy(px(0, 2));
    const std::filesystem::path example = "mesh" + dialog_.extension();
    const MeshFormat& format = mesh_format_for(example);
    draw_formats(format);
    start_row("Options");
    if (bool cap = is_capped(scene, format);
        checkbox("Close at the borders", cap,
                 "Caps the surface where it meets the volume's borders or a cut, as 3D printing needs."))
      cap_ = cap;
    ImGui::SameLine(0, px(20));
    ImGui::BeginDisabled(!format.holds_points);
    bool points = options_for(volume, format).points;
    if (checkbox("Points only", points, "The vertices alone, as a point cloud.")) options_.points = points;
    ImGui::EndDisabled();
    const auto unit = find_length_unit(volume.units);
    if (unit && !format.assumed_unit.empty() && unit->symbol != format.assumed_unit) {
      ImGui::SameLine(0, px(20));
      checkbox("Keep the units", options_.keep_units,
               fmt::format("Writes {} and not the {} that {} assumes.", unit->symbol, format.assumed_unit,
                           format.name));
    }

    if (volume.is_lps) draw_space();
    draw_finish();
    if (is_for_printing(format)) draw_scale(workspace, format);
    if (can_split(scene)) draw_parts(scene);
    if (const size_t size = daunting_gibibytes(scene); size > 0)
      paragraph(fmt::format("This goes through {} GiB of voxels. Crop the volume, or choose a Resolution "
                            "under Volume, to take fewer.",
                            size),
                colours::warning);
  }

  /// A large volume is not read through just for this.
  std::optional<glm::dvec3> printed_sides(Workspace& workspace, const MeshFormat& format) {
    const Scene scene = exported_scene(workspace.session.scene, format);
    if (has_volume_that_follows_view(scene) || daunting_gibibytes(scene) > 0) return std::nullopt;
    if (!sides_ || !sides_->is_of(scene))
      sides_.emplace(scene, workspace.picture.worker(), workspace.jobs.running.start());
    const std::optional<glm::dvec3> sides = sides_->sides();
    if (!sides) return std::nullopt;
    return *sides * printed_per_unit(*scene.first_volume(), options_);
  }

  void draw_scale(Workspace& workspace, const MeshFormat& format) {
    const auto scale_by_field = [&](const char* name, std::string_view help, double value) {
      const ValueControl control{name, help, {.max = 2 * value}, true};
      const std::optional<double> typed = number_field(control, value, px(72), workspace.chrome.notices);
      if (typed && *typed > 0 && value > 0)
        options_.scale =
            std::clamp(options_.scale * *typed / value, MeshOptions::least_scale, MeshOptions::most_scale);
      ImGui::SameLine();
    };
    start_row("Scale");
    scale_by_field("Scale", "The size of the print, in percent of the true size.", 100 * options_.scale);
    text("%", colours::muted);
    const std::optional<glm::dvec3> sides = printed_sides(workspace, format);
    if (!sides) return;
    ImGui::SameLine(0, px(20));
    text("Longest side", colours::muted);
    ImGui::SameLine();
    scale_by_field("Longest side", "Type the length that suits your printer.",
                   std::max({sides->x, sides->y, sides->z}));
    text("mm", colours::muted);
    ImGui::SameLine(0, px(20));
    text(fmt::format("The print will be {} mm.", format_sides(*sides)));
    report_value("print size", format_sides(*sides));
  }

  void draw_parts(const Scene& scene) {
    start_row("Parts");
    checkbox("A file each", is_split_, "Writes each label or surface to a file of its own, named after it.");
    if (scene.label_maps().empty() || scene.surfaces().empty()) return;
    ImGui::SameLine(0, px(20));
    checkbox("Labels only", has_labels_only_,
             "Leaves out the surfaces, such as that of the scan around the labels.");
  }

  void draw_finish() {
    start_row("Smooth");
    finish_.smoothing_passes =
        segmented_choice(smoothing_passes, finish_.smoothing_passes,
                         "Irons out ripples and steps, and hardly changes the volume. Caps stay flat.",
                         px(288))
            .value_or(finish_.smoothing_passes);
    ImGui::SameLine(0, px(20));
    text("Triangles", colours::muted);
    ImGui::SameLine();
    finish_.kept_share =
        segmented_choice(
            kept_shares, finish_.kept_share,
            "Keeps this share of the triangles, for a smaller file. A closed surface stays closed.", px(270))
            .value_or(finish_.kept_share);
  }

  void draw_formats(const MeshFormat& current) {
    std::vector<const char*> labels;
    // Their names are literals, so each ends with a zero.
    for (const MeshFormat& format : mesh_formats()) labels.push_back(&format.name.front());
    start_row("Format");
    const auto chosen = segmented(labels, &current - mesh_formats().data(), {}, px(choices_width));
    if (chosen) dialog_.set_extension(std::string(mesh_formats()[*chosen].extension));
    ImGui::SameLine(0, px(12));
    single_line(current.description, colours::muted);
    report_value("format", current.name);
  }

  void draw_space() {
    const float width = px(112);
    align_right(width + text_width("Space") + ImGui::GetStyle().ItemSpacing.x);
    text("Space", colours::muted);
    ImGui::SameLine();
    const auto chosen = segmented_choice(
        enum_table<AnatomicalSpace>, options_.space,
        "Where x and y point: to the patient's left and back, as in DICOM, or right and front, as in NIfTI.",
        width);
    if (chosen) options_.space = *chosen;
  }

  void start(Workspace& workspace, const std::filesystem::path& path) {
    const MeshFormat& format = mesh_format_for(path);
    folder_ = path.parent_path();
    extension_ = format.extension;
    Scene scene = exported_scene(workspace.session.scene, format);
    const MeshOptions options = options_for(*scene.first_volume(), format);
    workspace.chrome.notices.dismiss(topic);
    running_ = std::make_unique<MeshExport>(path, std::move(scene), options, workspace.picture.worker(),
                                            workspace.jobs.wake, finish_,
                                            is_split_ && can_split(workspace.session.scene));
    token_ = workspace.jobs.running.start();
  }

  void follow(Workspace& workspace) {
    if (running_->report(workspace.chrome.notices, topic)) {
      running_.reset();
      token_.reset();
      return;
    }
    const std::string name = printable(running_->path().filename().string());
    if (progress_card(workspace, "exporting", "Exporting " + name, running_->fraction(), 128))
      running_->cancel();
    report_value("exporting", name);
  }

  FileDialog dialog_;
  std::filesystem::path folder_;
  std::string extension_ = ".ply";
  MeshOptions options_;
  /// This is empty until the user has chosen.
  std::optional<bool> cap_;
  MeshFinish finish_;
  bool is_split_ = false;
  bool has_labels_only_ = true;
  std::optional<MeshSides> sides_;
  std::unique_ptr<MeshExport> running_;
  JobToken token_;
};

}  // namespace

Panel export_mesh_dialog() {
  return make_dialog<ExportMesh>({"Export the mesh…", Command::Menu::scene, "Ctrl+E", can_make_meshes});
}

}  // namespace isolens::gui
