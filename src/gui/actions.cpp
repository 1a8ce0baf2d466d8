#include "gui/actions.h"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <array>
#include <iostream>

#include "core/errors.h"
#include "core/os/user_folders.h"
#include "export/command_line.h"
#include "gui/model/last_view.h"
#include "gui/model/text.h"
#include "io/read_flags.h"

namespace isolens::gui {
namespace {

/// How the picture is made outlasts a volume. What belongs to the data starts afresh.
Scene scene_for(std::shared_ptr<const Volume> volume, const Scene& earlier) {
  Scene scene = make_scene(std::move(volume));
  scene.width = earlier.width;
  scene.height = earlier.height;
  scene.samples = earlier.samples;
  scene.mode = earlier.mode;
  scene.point_radius = earlier.point_radius;
  scene.background = earlier.background;
  scene.layers = earlier.layers;
  scene.compositor = earlier.compositor;
  scene.softness = earlier.softness;
  scene.gizmo = earlier.gizmo;
  scene.scale_bar = earlier.scale_bar;
  scene.camera.orthographic = earlier.camera.orthographic;
  scene.camera.field_of_view = earlier.camera.field_of_view;
  return scene;
}

/// The same file, read in another way. Its surfaces stay where their levels still lie within the data.
Scene scene_reread(const std::shared_ptr<const Volume>& volume, Scene scene) {
  const Volume& earlier = *scene.volumes.front();
  if (volume->dims != earlier.dims || volume->index_to_world != earlier.index_to_world) {
    scene.camera.pan = {};
    scene.clip_plane.reset();
  }
  bool levels_suit = true;
  for (Surface& surface : scene.surfaces) {
    if (surface.volume != 0) continue;
    if (volume->dims != earlier.dims) surface.crop = {};
    surface.frame = std::min(surface.frame, volume->frames - 1);
    levels_suit &= surface.level >= volume->statistics.min && surface.level <= volume->statistics.max;
  }
  if (!levels_suit) scene.surfaces = make_scene(volume).surfaces;
  scene.volumes.front() = volume;
  return scene;
}

Scene scene_after(OpenedScene opened, const Workspace& workspace) {
  if (opened.is_stored) return std::move(opened.scene);
  const std::shared_ptr<const Volume>& volume = opened.scene.volumes.front();
  const bool is_reread = workspace.has_volume() &&
                         workspace.scene.volumes.front()->source == volume->source &&
                         workspace.scene.volumes.front()->read_options != volume->read_options;
  return is_reread ? scene_reread(volume, workspace.scene) : scene_for(volume, workspace.scene);
}

/// One at a time, so that a flag that does not suit the volume costs only itself.
void apply_first_settings(Workspace& workspace) {
  const SceneSettings settings = std::exchange(workspace.first_settings, {});
  for (const SceneField& field : scene_fields()) {
    const auto setting = settings.find(field.name);
    if (setting == settings.end()) continue;
    try {
      Scene scene = workspace.scene;
      apply_settings({*setting}, scene);
      workspace.scene = std::move(scene);
    } catch (const UsageError& error) {
      workspace.notices.post(Notice::Kind::error, field.name, fmt::format("--{} was left out", field.name),
                             error.what());
    }
  }
}

void take_loaded(Workspace& workspace, VolumeLoader::Outcome outcome) {
  if (!outcome.opened) {
    workspace.failed_open = FailedOpen{outcome.input, outcome.options, outcome.failure};
    std::cerr << fmt::format("isolens: {}\n", printable(outcome.error));
    const std::string name = std::filesystem::path(outcome.input).filename().string();
    workspace.notices.post(Notice::Kind::error, "open",
                           "Could not open " + (name.empty() ? outcome.input : name), outcome.error);
    return;
  }
  workspace.notices.dismiss("open");
  std::vector<std::string> warnings = outcome.opened->notes;
  for (const auto& volume : outcome.opened->scene.volumes) {
    warnings.insert(warnings.end(), volume->warnings.begin(), volume->warnings.end());
  }
  if (!warnings.empty()) {
    workspace.notices.post(Notice::Kind::hint, "open",
                           warnings.size() == 1 ? "Opened with a warning"
                                                : fmt::format("Opened with {} warnings", warnings.size()),
                           warnings.front());
  }
  workspace.new_centre = {};
  if (const Scene& scene = outcome.opened->scene; outcome.opened->is_stored) {
    workspace.fit_window = scene.width == workspace.viewport.width() &&
                           scene.height == workspace.viewport.height() &&
                           !workspace.first_settings.contains("size");
  }
  workspace.scene = scene_after(std::move(*outcome.opened), workspace);
  apply_first_settings(workspace);

  std::error_code error;
  const auto file = std::filesystem::absolute(outcome.input, error);
  if (!error && std::filesystem::exists(file, error) && file.parent_path() != os::state_folder())
    workspace.recent_files.add(file);
}

void take_new_centre(Workspace& workspace) {
  try {
    if (const auto point = workspace.new_centre.get()) {
      workspace.scene.camera.pan = *point - bounding_sphere(workspace.scene).centre;
    }
  } catch (const std::exception& error) {
    workspace.notices.post(Notice::Kind::error, "recentre", "Could not recentre the view", cause_of(error));
  }
}

}  // namespace

void open_input(Workspace& workspace, const std::string& input, const ReadOptions& options) {
  // The command line's levels and camera were meant for its own input.
  if (!workspace.failed_open || workspace.failed_open->input != input) workspace.first_settings.clear();
  workspace.loader.open(input, options);
  workspace.failed_open.reset();
}

void open_dropped(Workspace& workspace, std::span<const std::string> paths) {
  if (paths.empty()) return;
  workspace.is_browsing = false;
  try {
    ReadOptions options;
    const std::string input = combine_inputs({paths.begin(), paths.end()}, options);
    open_input(workspace, input, options);
  } catch (const UsageError& error) {
    workspace.notices.post(Notice::Kind::error, "open", "Could not open these files", error.what());
  }
}

void save_screenshot(Workspace& workspace) {
  if (workspace.has_volume()) {
    workspace.screenshots.save(workspace.scene, workspace.picture.worker());
  } else {
    workspace.notices.post(Notice::Kind::hint, "screenshot", "There is nothing to save yet",
                           "Open a volume first.");
  }
}

void restore_last_view(Workspace& workspace) {
  open_input(workspace, earlier_view_file(os::state_folder()).string());
}

void copy_as_command(Workspace& workspace, const Scene& scene) {
  if (scene.volumes.empty()) return;
  if (const auto line = render_command_line(scene, screenshot_stem(scene.volumes.front()->name) + ".png")) {
    ImGui::SetClipboardText(line->c_str());
    workspace.notices.post(Notice::Kind::success, "command", "Copied the command", *line);
  } else {
    workspace.notices.post(Notice::Kind::hint, "command", "Flags cannot describe several volumes",
                           "Save the scene, and give that file to isolens render.");
  }
}

void look_from(Camera& camera, StandardView view, bool opposite) {
  struct Angles {
    double azimuth, elevation;
  };
  constexpr double along_diagonal = 35.264;
  constexpr std::array<Angles, 4> usual{{{0, 0}, {90, 0}, {0, 90}, {45, along_diagonal}}};
  constexpr std::array<Angles, 4> opposed{{{180, 0}, {-90, 0}, {0, -90}, {-135, -along_diagonal}}};
  const Angles angles = (opposite ? opposed : usual)[static_cast<size_t>(view)];
  camera.azimuth = angles.azimuth;
  camera.elevation = angles.elevation;
  camera.roll = 0;
}

void reset_view(Scene& scene) {
  if (!scene.volumes.empty()) scene.camera = scene_for(scene.volumes.front(), scene).camera;
}

void recentre(Workspace& workspace, glm::ivec2 pixel) {
  const auto& shown = workspace.picture.shown();
  if (!shown || shown->scene.volumes != workspace.scene.volumes) return;
  workspace.new_centre = workspace.picture.worker().submit(
      [scene = shown->scene, pixel](Pipeline& pipeline) { return pipeline.pick(scene, pixel); });
}

void collect_finished_work(Workspace& workspace) {
  // A scene's size is held against the viewport's, which the first frame gives.
  if (workspace.viewport.width() == 0) return;
  if (auto outcome = workspace.loader.take_outcome()) take_loaded(workspace, std::move(*outcome));
  if (is_ready(workspace.new_centre)) take_new_centre(workspace);
  workspace.screenshots.report(workspace.notices);
}

bool has_unfinished_work(const Workspace& workspace) {
  return workspace.loader.status() || workspace.new_centre.valid() || workspace.screenshots.is_busy() ||
         workspace.picture.is_busy() || workspace.background_jobs > 0;
}

}  // namespace isolens::gui
