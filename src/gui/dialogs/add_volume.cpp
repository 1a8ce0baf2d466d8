// Adds another volume to the open scene.
#include <filesystem>
#include <memory>

#include "gui/actions/late_edits.h"
#include "gui/common/text.h"
#include "gui/dialogs/parts/file_dialog.h"
#include "gui/dialogs/parts/read_dialog.h"
#include "gui/panel.h"
#include "gui/session/files.h"
#include "gui/session/slice_edits.h"
#include "gui/session/surface_edits.h"
#include "gui/window/progress_card.h"
#include "gui/workspace.h"
#include "io/open/read_flags.h"
#include "io/scene/model_maps.h"
#include "scene/sources.h"

namespace isolens::gui {
namespace {

enum class Purpose : uint8_t { subject, colours, heat_map, slices };

const char* title_for(Purpose purpose) {
  constexpr std::array titles{"Add a volume to the scene", "Colour by another volume",
                              "Lay a heat map over the slices", "Add the scan or the stack of the labels"};
  return titles.at(static_cast<size_t>(purpose));
}

/// Returns a warning, if there is one. It reads voxels.
std::string add_for(Purpose purpose, Scene& scene, const std::shared_ptr<const Volume>& volume) {
  check_added_model(*volume, purpose == Purpose::subject);
  if (purpose == Purpose::colours) {
    add_volume_for_colours(scene, volume);
    const auto note = app::note_on_missing_colours(scene);
    return note ? note->worded(Spelling::flag) : "";
  }
  if (purpose == Purpose::subject) {
    uncover_added_source(scene, add_volume_with_surfaces(scene, volume, Defaults::window));
    cover_model(scene, Progress());
    return {};
  }
  if (purpose == Purpose::heat_map) {
    add_volume_as_heat_map(scene, volume);
    // The many contours of a scan would hide it.
    scene.view().slices.shows_contours = false;
  } else {
    slice_instead(scene, add_source(scene, volume));
  }
  if (!shows_slices(scene)) scene.view().slices.shown = true;
  return {};
}

/// Selects the first surface of the source that was just added, and says what else has changed.
void announce_addition(Workspace& workspace, const Scene& before, const std::string& title,
                       const std::string& missing_colours) {
  const Scene& scene = workspace.session.scene;
  const auto& [source, volume] = scene.sources.back();
  std::string remarks;
  if (volume->read_options.contains("convert-units"))
    remarks = "Its coordinates were converted to " + volume->units + ". ";
  const auto added = std::ranges::find(scene.surfaces(), source, &Surface::source);
  if (added != scene.surfaces().end()) workspace.session.selected_surface = added->id;
  if (has_label_map_of(scene, source)) workspace.session.selected_label = {scene.label_maps().back().id};
  if (scene.colouring.by == ColourBy::volume && scene.colouring.source == source) {
    remarks += "The colour map and its range are in the Look section.";
  } else {
    const auto translucent_in = [](const Scene& state) {
      return std::ranges::count_if(state.surfaces(), [&](const Surface& surface) {
        return surface.opacity < 1 && !is_wire(state, surface);
      });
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
    if (const auto options = options_for_same_grid(scene, *volume)) return load(workspace, *options);
    // This is worked out along with the change, since it reads voxels too.
    const auto missing = std::make_shared<std::string>();
    const auto change = [volume, missing, purpose = purpose_](Scene& changed) {
      *missing = add_for(purpose, changed, volume);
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
  Purpose purpose_ = Purpose::subject;
  std::string input_;
  /// The first volume's file identifies the scene that the new volume is meant for.
  std::string first_source_;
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
