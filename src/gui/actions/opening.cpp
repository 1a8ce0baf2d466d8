#include "gui/actions/opening.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>

#include "base/errors.h"
#include "base/os/user_folders.h"
#include "gui/actions/adding.h"
#include "gui/actions/late_edits.h"
#include "gui/actions/undo.h"
#include "gui/common/text.h"
#include "gui/session/files.h"
#include "gui/session/next_scene.h"
#include "gui/window/layout.h"
#include "gui/workspace.h"
#include "io/open/read_flags.h"

namespace isolens::gui {
namespace {

/// Whether the open scene's first file has been read in another way.
bool is_reread(const OpenedScene& opened, const Session& session) {
  if (opened.is_stored || opened.scene.sources.size() > 1 || !session.has_volume()) return false;
  const Volume& earlier = *session.scene.first_volume();
  const Volume& volume = *opened.scene.first_volume();
  return earlier.source == volume.source && earlier.read_options != volume.read_options;
}

void show_opened(Workspace& workspace, OpenedScene opened, const SceneSettings& settings) {
  Session& session = workspace.session;
  workspace.jobs.late_edits.clear();
  session.is_playing = false;
  if (is_reread(opened, session)) {
    const std::shared_ptr<const Volume> volume = opened.scene.first_volume();
    const auto change = [volume](Scene& scene) { reread_volume(scene, scene.sources.front().id, volume); };
    return edit_with_voxels(workspace, {change, volume});
  }
  Scene& scene = opened.scene;
  if (!opened.is_stored && scene.sources.size() == 1 && settings.empty() &&
      completes_scene(session.scene, scene.first_volume()))
    return add_to_scene(workspace, {.volume = scene.first_volume(), .was_opened = true});
  if (opened.is_stored) {
    session.fit_window = scene.width == workspace.chrome.viewport.width() &&
                         scene.height == viewport_height_for(scene) && !settings.contains("size");
  } else if (scene.sources.size() == 1 && settings.empty()) {
    keep_picture_settings(scene, session.scene);
  }
  session.selected_surface = ItemId::none;
  workspace.chrome.movie.still = scene.keyframes().empty() ? StillSettings() : still_settings(scene);
  session.scene = std::move(scene);
}

void report_settings(Notices& notices, const VolumeLoader::Outcome& outcome) {
  for (const SettingMessage& refusal : outcome.refusals) {
    const std::string flag = spell_setting(refusal.setting(), Spelling::flag);
    notices.post(Notice::Kind::error, flag, flag + " was left out", refusal.worded(Spelling::flag));
  }
  std::vector<std::string> notes;
  for (const app::Note& note : outcome.notes) notes.push_back(note.worded(Spelling::flag));
  if (notes.empty()) return;
  notices.post(Notice::Kind::hint, "idle settings",
               notes.size() == 1 ? "A note on a setting" : "Notes on some settings",
               fmt::to_string(fmt::join(notes, "; ")));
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
  workspace.chrome.notices.post(
      cautions.empty() ? Notice::Kind::success : Notice::Kind::hint, "reload", "Reloaded " + fresh.name,
      cautions.empty() ? "It changed on disk." : fmt::to_string(fmt::join(cautions, " ")));
  replace_volume(workspace.session.scene, reload.stale.get(), reload.fresh);
  workspace.session.history.replace_volume(reload.stale.get(), reload.fresh);
}

void take_loaded(Workspace& workspace, VolumeLoader::Outcome outcome) {
  if (!outcome.opened) {
    workspace.files.failed_open = FailedOpen{outcome.input, outcome.options, outcome.failure};
    std::cerr << fmt::format("isolens: {}\n", printable(outcome.error));
    const std::string name = std::filesystem::path(outcome.input).filename().string();
    workspace.chrome.notices.post(Notice::Kind::error, "open",
                                  "Could not open " + (name.empty() ? outcome.input : name), outcome.error);
    return;
  }
  workspace.chrome.notices.dismiss("open");
  std::vector<std::string> warnings = outcome.opened->notes;
  for (const auto& [id, volume] : outcome.opened->scene.sources) {
    warnings.insert(warnings.end(), volume->warnings.begin(), volume->warnings.end());
  }
  if (!warnings.empty()) {
    workspace.chrome.notices.post(Notice::Kind::hint, "open",
                                  warnings.size() == 1
                                      ? "Opened with a warning"
                                      : fmt::format("Opened with {} warnings", warnings.size()),
                                  warnings.front());
  }
  report_settings(workspace.chrome.notices, outcome);
  show_opened(workspace, std::move(*outcome.opened), outcome.settings);

  std::error_code error;
  const auto file = std::filesystem::absolute(outcome.input, error);
  if (!error && std::filesystem::exists(file, error) && file.parent_path() != os::state_folder())
    workspace.files.recent.add(file);
}

}  // namespace

void open_input(Workspace& workspace, const std::string& input, const ReadOptions& options,
                bool allows_network) {
  workspace.session.history.stop_waiting();
  workspace.files.loader.open({.input = input,
                               .read_options = options,
                               .defaults = Defaults::window,
                               .allows_network = allows_network});
  workspace.files.failed_open.reset();
  ++workspace.files.request_count;
}

void open_dropped(Workspace& workspace, std::span<const std::string> paths) {
  if (paths.empty()) return;
  try {
    ReadOptions options;
    const std::string input = combine_inputs({paths.begin(), paths.end()}, options);
    open_input(workspace, input, options);
  } catch (const UsageError& error) {
    workspace.chrome.notices.post(Notice::Kind::error, "open", "Could not open these files", error.what());
  }
}

void take_opened_files(Workspace& workspace) {
  auto load_start = std::chrono::system_clock::now();
  if (auto outcome = workspace.files.loader.take_outcome()) {
    load_start = outcome->start;
    if (const auto& awaited = workspace.session.history.awaited();
        awaited && awaited->source == outcome->input) {
      resume_undo(workspace, *outcome);
    } else {
      take_loaded(workspace, std::move(*outcome));
    }
  }
  if (!workspace.files.loader.status()) workspace.session.history.stop_waiting();
  workspace.files.reloader.follow(workspace.session.scene.sources, load_start);
  // A running fit would lose its volume, so a reload waits for it.
  if (!workspace.session.is_edit_unfinished()) {
    for (const Reloader::Reload& reload : workspace.files.reloader.take()) take_reloaded(workspace, reload);
  }
}

}  // namespace isolens::gui
