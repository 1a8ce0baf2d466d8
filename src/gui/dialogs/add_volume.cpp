// Adds another volume to the open scene, for its surfaces or for its colours.
#include <filesystem>
#include <memory>

#include "gui/actions/late_edits.h"
#include "gui/common/text.h"
#include "gui/dialogs/parts/file_dialog.h"
#include "gui/dialogs/parts/read_dialog.h"
#include "gui/panel.h"
#include "gui/session/files.h"
#include "gui/session/surface_edits.h"
#include "gui/window/progress_card.h"
#include "gui/workspace.h"
#include "io/open/read_flags.h"
#include "scene/sources.h"

namespace isolens::gui {
namespace {

enum class VolumeRole : uint8_t { surfaces, colours };

/// Selects the first surface of the source that was just added, and says what else has changed.
void announce_addition(Workspace& workspace, const Scene& before, const std::string& title,
                       const std::string& missing_colours) {
  const Scene& scene = workspace.session.scene;
  const auto& [source, volume] = scene.sources.back();
  std::string remarks;
  if (volume->read_options.contains("convert-units"))
    remarks = "Its coordinates were converted to " + volume->units + ". ";
  const auto added = std::ranges::find(scene.surfaces(), source, &Surface::source);
  if (added == scene.surfaces().end()) {
    remarks += "The colour map and its range are in the Look section.";
  } else {
    workspace.session.selected_surface = added->id;
    const auto translucent_in = [](const Scene& state) {
      return std::ranges::count_if(state.surfaces(),
                                   [](const Surface& surface) { return surface.opacity < 1; });
    };
    if (translucent_in(scene) > translucent_in(before)) remarks += "The outer surface is now translucent.";
  }
  std::string warning = describe_mismatch(scene, source);
  if (warning.empty() && !volume->warnings.empty()) warning = volume->warnings.back();
  if (warning.empty()) warning = missing_colours;
  if (!warning.empty()) {
    workspace.chrome.notices.post(Notice::Kind::hint, "add", title + " with a warning", warning);
  } else if (!remarks.empty()) {
    workspace.chrome.notices.post(Notice::Kind::success, "add", title, remarks);
  } else {
    workspace.chrome.notices.dismiss("add");
  }
}

class AddVolume {
 public:
  void open(Workspace& workspace, VolumeRole role) {
    if (loader_) loader_->cancel();
    role_ = role;
    files_.show(
        {.title = role == VolumeRole::colours ? "Colour by another volume" : "Add a volume to the scene",
         .verb = "Add volume",
         .folder = folder_beside(workspace.session.scene.sources.back().volume->source),
         .takes_folders = true,
         .recent = &workspace.files.recent});
  }

  void draw(Workspace& workspace) {
    if (!loader_) loader_.emplace(workspace.jobs.wake);
    if (const auto chosen = files_.draw()) {
      input_ = chosen->string();
      load(workspace, {});
    }
    if (const auto options = raw_dialog_.draw()) load(workspace, *options);
    if (const auto outcome = loader_->take_outcome()) take(workspace, *outcome);

    const auto status = loader_->status();
    token_ = status ? workspace.jobs.running.start() : JobToken();
    if (status && progress_card(workspace, "adding", "Adding " + name(), status->fraction, 120))
      loader_->cancel();
  }

 private:
  std::string name() const { return printable(std::filesystem::path(input_).filename().string()); }

  void load(const Workspace& workspace, const ReadOptions& options) {
    first_source_ = workspace.session.scene.first_volume()->source;
    loader_->open({input_, in_units_of(workspace.session.scene, options)});
  }

  void refuse(Workspace& workspace, std::string_view cause) const {
    workspace.chrome.notices.post(Notice::Kind::error, "add", "Could not add " + name(), cause);
  }

  void explain(Workspace& workspace, const VolumeLoader::Outcome& outcome) {
    try {
      std::rethrow_exception(outcome.failure);
    } catch (const ReadFlagsNeeded& needed) {
      raw_dialog_.show({.title = "Describe the voxels",
                        .explanation = name() + " has no known header.",
                        .verb = "Add volume",
                        .form = ReadForm::from(needed.need().guesses, true),
                        .file_size = needed.need().file_size});
    } catch (const std::exception&) {
      refuse(workspace, outcome.error);
    }
  }

  void take(Workspace& workspace, const VolumeLoader::Outcome& outcome) {
    const Scene& scene = workspace.session.scene;
    if (!outcome.opened) return explain(workspace, outcome);
    if (outcome.opened->is_stored) return refuse(workspace, "It is a scene, and not a volume.");
    if (scene.first_volume()->source != first_source_)
      return refuse(workspace, "Another scene was opened meanwhile.");

    const std::shared_ptr<const Volume> volume = outcome.opened->scene.first_volume();
    // This is worked out along with the change, since it reads voxels too.
    const auto missing = std::make_shared<std::string>();
    const auto change = [volume, missing, role = role_](Scene& changed) {
      if (role == VolumeRole::colours) {
        add_volume_for_colours(changed, volume);
        if (const auto note = app::note_on_missing_colours(changed)) *missing = note->worded(Spelling::flag);
      } else {
        uncover_added_source(changed, add_volume_with_surfaces(changed, volume, Defaults::window));
      }
    };
    edit_with_voxels(workspace, {change, volume,
                                 [title = "Added " + name(), missing](Workspace& later, const Scene& before) {
                                   announce_addition(later, before, title, *missing);
                                 }});
  }

  FileDialog files_;
  ReadDialog raw_dialog_;
  std::optional<VolumeLoader> loader_;
  JobToken token_;
  VolumeRole role_ = VolumeRole::surfaces;
  std::string input_;
  /// The first volume's file identifies the scene that the new volume is meant for.
  std::string first_source_;
};

}  // namespace

Panel add_volume_dialog() {
  const auto dialog = std::make_shared<AddVolume>();
  const auto opener = [&](const char* name, VolumeRole role) {
    return Command{.name = name,
                   .run = [dialog, role](Workspace& workspace) { dialog->open(workspace, role); }};
  };
  return {.place = Place::overlay,
          .title = "Add a volume",
          .draw = [dialog](Workspace& workspace) { dialog->draw(workspace); },
          .commands = {opener("Add a volume", VolumeRole::surfaces),
                       opener("Colour by a volume", VolumeRole::colours)}};
}

}  // namespace isolens::gui
