#include "gui/actions.h"

#include <array>
#include <format>
#include <iostream>

#include "core/errors.h"
#include "gui/model/text.h"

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
  scene.camera.orthographic = earlier.camera.orthographic;
  scene.camera.field_of_view = earlier.camera.field_of_view;
  return scene;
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
      workspace.notices.post(Notice::Kind::error, field.name, std::format("--{} was left out", field.name),
                             error.what());
    }
  }
}

void take_loaded(Workspace& workspace, VolumeLoader::Outcome outcome) {
  if (!outcome.volume) {
    std::cerr << std::format("isolens: {}\n", printable(outcome.error));
    const std::string name = std::filesystem::path(outcome.input).filename().string();
    workspace.notices.post(Notice::Kind::error, "open",
                           "Could not open " + (name.empty() ? outcome.input : name), outcome.error);
    return;
  }
  workspace.notices.dismiss("open");
  if (const auto& warnings = outcome.volume->warnings; !warnings.empty()) {
    workspace.notices.post(Notice::Kind::hint, "open",
                           warnings.size() == 1 ? "Opened with a warning"
                                                : std::format("Opened with {} warnings", warnings.size()),
                           warnings.front());
  }
  workspace.new_centre = {};
  workspace.scene = scene_for(std::move(outcome.volume), workspace.scene);
  apply_first_settings(workspace);

  std::error_code error;
  const auto file = std::filesystem::absolute(outcome.input, error);
  if (!error && std::filesystem::exists(file, error)) workspace.recent_files.add(file);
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

void open_input(Workspace& workspace, const std::string& input) {
  // The command line's levels and camera were meant for its own input.
  workspace.first_settings.clear();
  workspace.loader.open(input);
}

void open_dropped(Workspace& workspace, std::span<const std::string> paths) {
  if (paths.empty()) return;
  workspace.is_browsing = false;
  open_input(workspace, paths.front());
  if (paths.size() > 1) {
    workspace.notices.post(Notice::Kind::hint, "drop",
                           std::format("Opening the first of {} files", paths.size()), paths.front());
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
  if (auto outcome = workspace.loader.take_outcome()) take_loaded(workspace, std::move(*outcome));
  if (is_ready(workspace.new_centre)) take_new_centre(workspace);
  workspace.screenshots.report(workspace.notices);
}

bool has_unfinished_work(const Workspace& workspace) {
  return workspace.loader.status() || workspace.new_centre.valid() || workspace.screenshots.is_busy() ||
         workspace.picture.is_busy();
}

}  // namespace isolens::gui
