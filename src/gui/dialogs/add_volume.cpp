// Answers Workspace::adding_volume.
#include <filesystem>
#include <memory>

#include "gui/dialogs/file_dialog.h"
#include "gui/dialogs/read_dialog.h"
#include "gui/panel_list.h"
#include "gui/session/surface_edits.h"
#include "gui/widgets/progress_card.h"
#include "gui/widgets/text.h"
#include "gui/workspace.h"
#include "io/open/read_flags.h"
#include "scene/scene_volumes.h"

namespace isolens::gui {
namespace {

class AddVolume {
 public:
  void operator()(Workspace& workspace) {
    if (!loader_) loader_ = std::make_shared<VolumeLoader>(workspace.wake);
    if (const auto role = std::exchange(workspace.adding_volume, std::nullopt);
        role && workspace.has_volume())
      ask(workspace, *role);
    if (const auto chosen = files_.draw()) {
      input_ = chosen->string();
      load(workspace, {});
    }
    if (const auto options = raw_dialog_.draw()) load(workspace, *options);
    if (const auto outcome = loader_->take_outcome()) take(workspace, *outcome);

    const auto status = loader_->status();
    token_ = status ? workspace.jobs.start() : JobToken();
    if (status && progress_card(workspace, "adding", "Adding " + name(), status->fraction, 120))
      loader_->cancel();
  }

 private:
  std::string name() const { return printable(std::filesystem::path(input_).filename().string()); }

  void ask(Workspace& workspace, VolumeRole role) {
    loader_->cancel();
    role_ = role;
    files_.show(
        {.title = role == VolumeRole::colours ? "Colour by another volume" : "Add a volume to the scene",
         .verb = "Add volume",
         .folder = folder_beside(workspace.scene.volumes.back()->source),
         .takes_folders = true,
         .recent = &workspace.recent_files});
  }

  void load(const Workspace& workspace, const ReadOptions& options) {
    first_source_ = workspace.scene.volumes.front()->source;
    loader_->open(input_, in_units_of(workspace.scene, options));
  }

  void refuse(Workspace& workspace, std::string_view cause) const {
    workspace.notices.post(Notice::Kind::error, "add", "Could not add " + name(), cause);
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
    Scene& scene = workspace.scene;
    if (!outcome.opened) return explain(workspace, outcome);
    if (outcome.opened->is_stored) return refuse(workspace, "It is a scene, and not a volume.");
    if (scene.volumes.front()->source != first_source_)
      return refuse(workspace, "Another scene was opened meanwhile.");

    const std::shared_ptr<const Volume>& volume = outcome.opened->scene.volumes.front();
    std::string remarks;
    if (volume->read_options.contains("convert-units"))
      remarks = "Its coordinates were converted to " + volume->units + ". ";
    if (role_ == VolumeRole::colours) {
      add_volume_for_colours(scene, volume);
      remarks += "The colour map and its range are in the Look section.";
    } else {
      workspace.selected_surface = scene.surfaces.size();
      add_volume_with_surfaces(scene, volume);
      if (uncover_added_volume(scene)) remarks += "The outer surface is now translucent.";
    }
    std::string warning = describe_mismatch(scene, static_cast<int>(scene.volumes.size()) - 1);
    if (warning.empty() && !volume->warnings.empty()) warning = volume->warnings.back();
    if (!warning.empty()) {
      workspace.notices.post(Notice::Kind::hint, "add", "Added " + name() + " with a warning", warning);
    } else if (!remarks.empty()) {
      workspace.notices.post(Notice::Kind::success, "add", "Added " + name(), remarks);
    } else {
      workspace.notices.dismiss("add");
    }
  }

  FileDialog files_;
  ReadDialog raw_dialog_;
  std::shared_ptr<VolumeLoader> loader_;
  JobToken token_;
  VolumeRole role_ = VolumeRole::surfaces;
  std::string input_;
  /// Of the scene that it is meant for.
  std::string first_source_;
};

}  // namespace

Panel add_volume_panel() { return {Place::overlay, "Add a volume", AddVolume()}; }

}  // namespace isolens::gui
