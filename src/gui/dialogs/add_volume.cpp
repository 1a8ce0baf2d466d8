// Adds another volume to the open scene.
#include <filesystem>
#include <memory>
#include <utility>

#include "gui/actions/adding.h"
#include "gui/common/text.h"
#include "gui/dialogs/parts/file_dialog.h"
#include "gui/dialogs/parts/read_dialog.h"
#include "gui/panel.h"
#include "gui/session/files.h"
#include "gui/window/progress_card.h"
#include "gui/workspace.h"
#include "io/open/read_flags.h"
#include "io/scene/open_scene.h"

namespace isolens::gui {
namespace {

const char* title_for(Purpose purpose) {
  constexpr std::array titles{"Add a volume to the scene", "Colour by another volume",
                              "Lay a heat map over the slices", "Add the scan or the stack of the labels"};
  return titles.at(static_cast<size_t>(purpose));
}

class AddVolume {
 public:
  void open(Workspace& workspace, Purpose purpose) {
    if (loader_) loader_->cancel();
    purpose_ = purpose;
    files_.show({.title = title_for(purpose),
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
    if (!status) awaits_labels_.reset();
    token_ = status ? workspace.jobs.running.start() : JobToken();
    if (status && progress_card(workspace, "adding", "Adding " + name(), status->fraction, 120))
      loader_->cancel();
  }

 private:
  std::string name() const { return printable(std::filesystem::path(input_).filename().string()); }

  void load(const Workspace& workspace, const ReadOptions& options) {
    awaits_labels_.reset();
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
    if (awaits_labels_)
      return add_to_scene(
          workspace,
          {.volume = std::exchange(awaits_labels_, nullptr), .purpose = purpose_, .respaced_labels = volume});
    if (const auto options = options_for_same_grid(scene, *volume)) return load(workspace, *options);
    if (const auto options = options_for_first_labels(scene, volume)) {
      awaits_labels_ = volume;
      return loader_->open({first_source_, *options});
    }
    add_to_scene(workspace, {.volume = volume, .purpose = purpose_});
  }

  FileDialog files_;
  ReadDialog raw_dialog_;
  std::optional<VolumeLoader> loader_;
  JobToken token_;
  Purpose purpose_ = Purpose::subject;
  std::string input_;
  /// The first volume's file identifies the scene that the new volume is meant for.
  std::string first_source_;
  /// This has been loaded, and waits while the scene's labels are read again with its spacing.
  std::shared_ptr<const Volume> awaits_labels_;
};

}  // namespace

Panel add_volume_dialog() {
  const auto dialog = std::make_shared<AddVolume>();
  const auto opener = [&](const char* name, Purpose purpose) {
    return Command{.name = name,
                   .run = [dialog, purpose](Workspace& workspace) { dialog->open(workspace, purpose); }};
  };
  return {.place = Place::overlay,
          .title = "Add a volume",
          .draw = [dialog](Workspace& workspace) { dialog->draw(workspace); },
          .commands = {
              opener("Add a volume", Purpose::subject), opener("Colour by a volume", Purpose::colours),
              opener("Add a heat map", Purpose::heat_map), opener("Add a volume to slice", Purpose::slices)}};
}

}  // namespace isolens::gui
