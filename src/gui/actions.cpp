#include "gui/actions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui.h>

#include <algorithm>
#include <array>
#include <iostream>

#include "base/errors.h"
#include "base/os/user_folders.h"
#include "export/command_line.h"
#include "gui/jobs/reloader.h"
#include "gui/jobs/shown_points.h"
#include "gui/session/history.h"
#include "gui/session/last_view.h"
#include "gui/session/next_scene.h"
#include "gui/session/playback.h"
#include "gui/tools/picture_points.h"
#include "gui/widgets/text.h"
#include "gui/window/layout.h"
#include "io/open/read_flags.h"
#include "scene/colouring.h"
#include "scene/surface_points.h"
#include "scene/views/slice_navigation.h"

namespace isolens::gui {
namespace {

Scene scene_after(OpenedScene opened, const Workspace& workspace) {
  if (opened.is_stored || opened.scene.volumes.size() > 1) return std::move(opened.scene);
  const std::shared_ptr<const Volume>& volume = opened.scene.volumes.front();
  const bool is_reread = workspace.has_volume() &&
                         workspace.scene.volumes.front()->source == volume->source &&
                         workspace.scene.volumes.front()->read_options != volume->read_options;
  return is_reread ? scene_reread(volume, workspace.scene) : scene_for(volume, workspace.scene);
}

/// A flag that does not suit the volume costs only itself.
void apply_first_settings(Workspace& workspace, size_t added_surfaces) {
  const auto leave_out = [&](std::string_view flag, std::string_view error) {
    workspace.notices.post(Notice::Kind::error, flag, fmt::format("--{} was left out", flag), error);
  };
  apply_settings(std::exchange(workspace.first_settings, {}), workspace.scene, {added_surfaces, leave_out});
}

void go(Workspace& workspace, History::Direction direction) {
  History::State state{workspace.scene, workspace.fit_window};
  if (const auto closed = workspace.history.go(direction, state)) {
    workspace.loader.open(closed->source, closed->read_options);
    return;
  }
  workspace.scene = std::move(state.scene);
  workspace.fit_window = state.fit_window;
  workspace.late_edit = {};
}

void go_if_free(Workspace& workspace, History::Direction direction) {
  if (!workspace.is_edit_unfinished && !ImGui::IsAnyMouseDown()) go(workspace, direction);
}

/// A volume that a step of the history needs.
void take_reopened(Workspace& workspace, const VolumeLoader::Outcome& outcome) {
  if (!outcome.opened) {
    workspace.notices.post(Notice::Kind::error, "open",
                           "Could not go back to " + workspace.history.awaited()->name, outcome.error);
    workspace.history.stop_waiting();
  } else if (const auto direction = workspace.history.supply(outcome.opened->scene.volumes.front())) {
    go(workspace, *direction);
  }
}

std::string size_in_words(const Volume& volume) {
  const std::string voxels = fmt::format("{} × {} × {}", volume.dims.x, volume.dims.y, volume.dims.z);
  return volume.frames == 1 ? voxels : fmt::format("{} frames of {}", volume.frames, voxels);
}

void take_reloaded(Workspace& workspace, const Reloader::Reload& reload) {
  const Volume& fresh = *reload.fresh;
  std::vector<std::string> cautions;
  if (reload.may_be_partial)
    cautions.emplace_back("It was still being written, so this may not be all of it.");
  // Half a stack of slices is a volume too.
  if (const std::string earlier = size_in_words(*reload.stale); earlier != size_in_words(fresh))
    cautions.push_back(fmt::format("It was {}, and is now {}.", earlier, size_in_words(fresh)));
  if (!fresh.warnings.empty()) cautions.push_back(fresh.warnings.front());
  workspace.notices.post(cautions.empty() ? Notice::Kind::success : Notice::Kind::hint, "reload",
                         "Reloaded " + fresh.name,
                         cautions.empty() ? "It changed on disk." : fmt::to_string(fmt::join(cautions, " ")));
  replace_volume(workspace.scene, reload.stale.get(), reload.fresh);
  workspace.history.replace_volume(reload.stale.get(), reload.fresh);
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
  workspace.late_edit = {};
  workspace.is_playing = false;
  if (const Scene& scene = outcome.opened->scene; outcome.opened->is_stored) {
    workspace.fit_window = scene.width == workspace.viewport.width() &&
                           scene.height == viewport_height_for(scene) &&
                           !workspace.first_settings.contains("size");
  }
  workspace.selected_surface = 0;
  const size_t added_surfaces = outcome.opened->added_surfaces;
  workspace.scene = scene_after(std::move(*outcome.opened), workspace);
  apply_first_settings(workspace, added_surfaces);

  std::error_code error;
  const auto file = std::filesystem::absolute(outcome.input, error);
  if (!error && std::filesystem::exists(file, error) && file.parent_path() != os::state_folder())
    workspace.recent_files.add(file);
}

using SceneEdit = std::function<void(Scene&)>;

void centre_on(Scene& scene, const glm::dvec3& point) {
  scene.camera.pan = point - bounding_sphere(scene).centre;
  if (!scene.slices.views && scene.slices.in_3d == Axes::none) return;
  const Volume& volume = *scene.volumes[scene.slices.volume];
  scene.slices.cursor = nearest_voxel(volume, voxel_position(volume, point));
  centre_slices_on_cursor(scene);
}

void take_late_edit(Workspace& workspace) {
  try {
    if (const SceneEdit edit = workspace.late_edit.get()) edit(workspace.scene);
  } catch (const std::exception& error) {
    workspace.notices.post(Notice::Kind::error, "late edit", "Could not make that change", cause_of(error));
  }
}

}  // namespace

void open_input(Workspace& workspace, const std::string& input, const ReadOptions& options) {
  // The command line's levels and camera were meant for its own input.
  if (!workspace.failed_open || workspace.failed_open->input != input) workspace.first_settings.clear();
  workspace.history.stop_waiting();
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

void copy_as_command(Workspace& workspace, const Scene& scene, std::string_view more_flags) {
  if (scene.volumes.empty()) return;
  // The slices' settings lag behind a reloaded volume's own, and would be stated to no effect.
  Scene stated = scene;
  if (!scene.slices.views && scene.slices.in_3d == Axes::none) stated.slices = first_slices(scene, 0);
  const std::string line =
      render_command_line(stated, screenshot_stem(scene.volumes.front()->name) + ".png").append(more_flags);
  ImGui::SetClipboardText(line.c_str());
  workspace.notices.post(Notice::Kind::success, "command", "Copied the command", line);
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
  if (scene.volumes.empty()) return;
  scene.camera = scene_for(scene.volumes.front(), scene).camera;
  fit_slices(scene.slices);
}

void fill_view(Workspace& workspace) {
  Scene& scene = workspace.scene;
  const Placement placement = picture_placement(workspace);
  if (!placement.whole.empty() && is_within(slice_column(scene), pointer_in_image(placement))) {
    fit_slices(scene.slices);
  } else if (needs_meshes_for_points(scene)) {
    workspace.late_edit = workspace.picture.worker().submit([scene](Pipeline& pipeline) -> SceneEdit {
      return [points = shown_points(pipeline, scene)](Scene& later) { frame_points(later, points); };
    });
  } else {
    frame_surfaces(scene);
  }
}

void colour_to_fit(Workspace& workspace, const Colouring& colouring) {
  Scene scene = workspace.scene;
  scene.colouring = colouring;
  if (colouring.by == ColourBy::none || !needs_meshes_for_points(scene)) {
    fit_colouring(scene);
    workspace.scene.colouring = scene.colouring;
    workspace.late_edit = {};
    return;
  }
  workspace.late_edit = workspace.picture.worker().submit([scene](Pipeline& pipeline) mutable -> SceneEdit {
    fit_colouring(scene, shown_points(pipeline, scene, true));
    return [scene](Scene& later) {
      if (later.volumes == scene.volumes) later.colouring = scene.colouring;
    };
  });
}

void recentre(Workspace& workspace, glm::ivec2 pixel) {
  const auto& shown = workspace.picture.shown();
  if (!shown || shown->scene.volumes != workspace.scene.volumes) return;
  workspace.late_edit =
      workspace.picture.worker().submit([scene = shown->scene, pixel](Pipeline& pipeline) -> SceneEdit {
        const std::optional<glm::dvec3> point = pipeline.pick(scene, pixel);
        if (!point) return {};
        return [centre = *point](Scene& later) { centre_on(later, centre); };
      });
}

void step_series(Workspace& workspace, int steps) {
  workspace.is_playing = false;
  if (const auto series = find_series(workspace.scene, workspace.selected_surface))
    step_frames(workspace.scene, *series, steps);
}

void undo(Workspace& workspace) { go_if_free(workspace, History::Direction::undo); }

void redo(Workspace& workspace) { go_if_free(workspace, History::Direction::redo); }

void record_edits(Workspace& workspace, double now) {
  const bool is_stepping =
      ImGui::IsKeyPressed(ImGuiKey_LeftArrow) || ImGui::IsKeyPressed(ImGuiKey_RightArrow);
  workspace.history.follow({workspace.scene, workspace.fit_window},
                           {.is_unfinished = workspace.is_edit_unfinished || ImGui::IsAnyMouseDown(),
                            .is_repeated = ImGui::GetIO().MouseWheel != 0 || is_stepping,
                            .is_playing = workspace.is_playing,
                            .now = now});
}

void collect_finished_work(Workspace& workspace) {
  // A scene's size is held against the viewport's, which the first frame gives.
  if (workspace.viewport.width() == 0) return;
  auto load_start = std::chrono::system_clock::now();
  if (auto outcome = workspace.loader.take_outcome()) {
    load_start = outcome->start;
    if (const auto& awaited = workspace.history.awaited(); awaited && awaited->source == outcome->input) {
      take_reopened(workspace, *outcome);
    } else {
      take_loaded(workspace, std::move(*outcome));
    }
  }
  if (!workspace.loader.status()) workspace.history.stop_waiting();
  workspace.reloader.follow(workspace.scene.volumes, load_start);
  // A fit would lose its volume.
  if (!workspace.is_edit_unfinished) {
    for (const Reloader::Reload& reload : workspace.reloader.take()) take_reloaded(workspace, reload);
  }
  if (is_ready(workspace.late_edit)) take_late_edit(workspace);
  workspace.screenshots.report(workspace.notices);
}

bool has_unfinished_work(const Workspace& workspace) {
  return workspace.loader.status() || workspace.late_edit.valid() || workspace.screenshots.is_busy() ||
         workspace.picture.is_busy() || !workspace.jobs.is_zero();
}

}  // namespace isolens::gui
