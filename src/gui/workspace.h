#pragma once

#include <algorithm>
#include <exception>
#include <functional>
#include <future>
#include <optional>
#include <string>

#include "gui/jobs/job_count.h"
#include "gui/jobs/screenshots.h"
#include "gui/jobs/volume_loader.h"
#include "gui/session/recent_files.h"
#include "gui/window/live_picture.h"
#include "render/backend_choice.h"
#include "scene/scene.h"

namespace isolens::gui {

class History;
class Preferences;
class Reloader;

struct BackendInfo {
  std::string name;
  std::string device;
  std::string why_not_cuda;
  /// Opens another like it.
  BackendChoice choice;
};

struct FailedOpen {
  std::string input;
  ReadOptions options;
  std::exception_ptr error;
};

/// What a click or a handle in the viewport does, beside moving the camera.
enum class Tool : uint8_t { none, crop, clip, pick_piece, ruler };

enum class VolumeRole : uint8_t { surfaces, colours };

/// What the panels show and edit. Changing `scene` is all that it takes to change the picture.
struct Workspace {
  /// It has no volume until the first has loaded.
  Scene scene;
  /// The image's size follows the viewport's.
  bool fit_window = true;
  /// An image of another size is shown pixel for pixel, and not scaled to fit.
  bool actual_size = false;
  bool is_browsing = false;
  bool is_showing_help = false;
  bool is_exporting_image = false;
  bool is_exporting_mesh = false;
  bool is_choosing_target = false;
  bool is_saving_scene = false;
  bool is_saving_test = false;
  bool should_quit = false;
  bool is_playing = false;
  /// A panel is editing the scene by itself. All that it does meanwhile is one step to undo.
  bool is_edit_unfinished = false;
  /// Asks for a file to add to the scene.
  std::optional<VolumeRole> adding_volume;
  Tool tool = Tool::none;
  /// The one that the panels edit. Read it through `selected`.
  size_t selected_surface = 0;

  /// In framebuffer pixels.
  PixelRect viewport;
  /// From the command line, for the first volume.
  SceneSettings first_settings;
  BackendInfo backend;

  Notices notices;
  RedrawSchedule redraws;
  RecentFiles recent_files;
  /// For a panel's background jobs.
  Wake wake;
  /// Each of those holds a token of this until its result has been taken.
  JobCount jobs;
  VolumeLoader& loader;
  Reloader& reloader;
  /// It follows `scene` by itself.
  History& history;
  Preferences& preferences;
  /// Until something else is opened, or a panel takes it. Its notice has the topic "open".
  std::optional<FailedOpen> failed_open;
  /// An edit of the scene that the render thread is working out.
  std::future<std::function<void(Scene&)>> late_edit;
  /// Before `picture`, whose worker must finish their images before they can be waited for.
  Screenshots screenshots;
  LivePicture picture;

  bool has_volume() const { return !scene.volumes.empty(); }
  /// Only while a volume is open.
  size_t selected() const { return std::min(selected_surface, scene.surfaces.size() - 1); }
};

}  // namespace isolens::gui
