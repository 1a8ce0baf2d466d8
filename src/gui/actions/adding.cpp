#include "gui/actions/adding.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/notes.h"
#include "gui/actions/late_edits.h"
#include "gui/common/text.h"
#include "gui/session/next_scene.h"
#include "gui/session/slice_edits.h"
#include "gui/session/surface_edits.h"
#include "gui/session/view_edits.h"
#include "gui/workspace.h"
#include "io/scene/model_maps.h"
#include "scene/fields/field_values.h"
#include "scene/first_picture.h"
#include "scene/map_zone.h"
#include "scene/renderings.h"
#include "scene/sources.h"

namespace isolens::gui {
namespace {

/// A crystal's map starts at a level in sigmas, whose many digits mean nothing.
void cover_model_at_round_levels(Scene& scene) {
  const std::vector<Surface> earlier = scene.surfaces();
  cover_model(scene, Progress());
  for (size_t index = 0; index < earlier.size(); ++index) {
    double& level = scene.surfaces()[index].level;
    if (level != earlier[index].level) level = to_number({}, fmt::format("{:.3g}", level));
  }
}

/// Channels glow just beyond the labels that were drawn on them, as a ragged fringe, so they move to the
/// slices.
void put_channels_on_slices(Scene& scene) {
  for (VolumeRendering& rendering : scene.renderings()) {
    if (!rendering.visible || !has_channels_to_blend(*scene.volume(rendering.source))) continue;
    rendering.visible = false;
    if (!shows_slices(scene)) scene.view().slices.shown = true;
  }
}

void add_subject(Scene& scene, const std::shared_ptr<const Volume>& volume) {
  const bool gets_view = has_view_for_each_source(scene) && scene.views.size() < most_panels &&
                         !volume->structure && !volume->holds_labels();
  const bool had_zone = !scene.model().residues.empty();
  const SourceId source = add_volume_with_surfaces(scene, volume, Defaults::window);
  if (has_label_map_of(scene, source)) put_channels_on_slices(scene);
  if (gets_view) {
    give_own_view(scene, source);
    match_sign_pairs(scene, MatchedLevels::near);
  } else {
    uncover_added_source(scene, source);
  }
  cover_model_at_round_levels(scene);
  if (!had_zone && scene.model().residues == all_residues) {
    scene.camera().zoom = 1;
    scene.camera().pan = {};
    frame_subject(scene);
  }
}

std::string remarks_on_model(const Scene& scene, const Scene& before) {
  std::string remarks;
  for (const Surface& surface : scene.surfaces()) {
    const std::optional<size_t> earlier = find_surface(before, surface.id);
    const std::vector<Spread>& spreads = scene.volume(surface.source)->cell_spreads;
    if (!earlier || before.surfaces()[*earlier].level == surface.level || spreads.empty()) continue;
    const Spread& spread = spreads.at(surface.frame);
    remarks = fmt::format("The level is now {}, which is {:.1f} σ. ", surface.level,
                          (surface.level - spread.mean) / spread.deviation);
  }
  if (scene.model().residues == all_residues && scene.model().zone > 0)
    remarks += fmt::format("Maps are shown within {} Å of the model. ", scene.model().zone);
  return remarks;
}

std::string remarks_on_surfaces(const Scene& scene, const Scene& before, SourceId source) {
  if (scene.colouring.by == ColourBy::volume && scene.colouring.source == source)
    return "The colour map and its range are in the Look section. ";
  if (scene.views.size() > before.views.size()) {
    const bool is_matched =
        !scene.surfaces().empty() && !twins_of(scene, scene.surfaces().size() - 1).empty();
    return is_matched ? "It has a view of its own, at the level of the first ± pair. "
                      : "It has a view of its own. ";
  }
  const auto translucent_in = [](const Scene& state) {
    return std::ranges::count_if(state.surfaces(), [&](const Surface& surface) {
      return surface.opacity < 1 && !is_wire(state, surface);
    });
  };
  return translucent_in(scene) > translucent_in(before) ? "The outer surface is now translucent. " : "";
}

std::string remarks_on_labels(const Scene& scene, const Scene& before) {
  const auto translucent_in = [](const Scene& state) {
    return std::ranges::count_if(state.label_maps(), [](const LabelMap& map) { return map.opacity < 1; });
  };
  const auto rendered_in = [](const Scene& state) {
    return std::ranges::count(state.renderings(), true, &VolumeRendering::visible);
  };
  if (translucent_in(scene) > translucent_in(before))
    return "The labels are translucent, so that the map shows within them. ";
  return rendered_in(scene) < rendered_in(before)
             ? "The stack is on the slices. To see it in 3D too, choose Together. "
             : "";
}

std::string remarks_on(const Addition& addition, const Scene& scene, const Scene& before) {
  const auto& [source, volume] = scene.sources.back();
  std::string remarks;
  if (addition.respaced_labels)
    remarks = printable(scene.first_volume()->name) + " states no spacing, so it took this one's. ";
  if (addition.respaced_labels &&
      (before.clip_plane || !before.lassos().empty() || !before.rulers().empty() ||
       !before.measurements().empty() || !before.annotations().empty()))
    remarks += "The cuts, measurements and pinned texts no longer fitted, and were removed. ";
  if (volume->read_options.contains("convert-units"))
    remarks += "Its coordinates were converted to " + volume->units + ". ";
  remarks += remarks_on_model(scene, before) + remarks_on_surfaces(scene, before, source);
  remarks += remarks_on_labels(scene, before);
  if (addition.was_opened) remarks += "To see this file alone, remove the other in the Volume section. ";
  if (!remarks.empty()) remarks.pop_back();
  return remarks;
}

/// Selects the first surface of the source that was just added, and says what else has changed.
void announce_addition(Workspace& workspace, const Scene& before, const Addition& addition,
                       const std::string& missing_colours) {
  const Scene& scene = workspace.session.scene;
  const auto& [source, volume] = scene.sources.back();
  const auto added = std::ranges::find(scene.surfaces(), source, &Surface::source);
  if (added != scene.surfaces().end()) workspace.session.selected_surface = added->id;
  if (has_label_map_of(scene, source)) workspace.session.selected_label = {scene.label_maps().back().id};
  if (scene.views.size() > before.views.size()) workspace.chrome.selected_view = scene.views.size() - 1;
  const std::string title = "Added " + printable(addition.volume->name);
  const std::string remarks = remarks_on(addition, scene, before);
  std::string warning = describe_mismatch(scene, source);
  if (warning.empty() && !volume->warnings.empty()) warning = volume->warnings.back();
  if (warning.empty()) warning = missing_colours;
  const std::string_view offer = shares_only_view(scene, source) ? side_by_side_command : "";
  if (!warning.empty()) {
    workspace.chrome.notices.post(Notice::Kind::hint, "add", title + " with a warning", warning, offer);
  } else if (!remarks.empty() || !offer.empty()) {
    workspace.chrome.notices.post(Notice::Kind::success, "add", title,
                                  remarks.empty() ? "The volumes share one view." : remarks, offer);
  } else {
    workspace.chrome.notices.dismiss("add");
  }
}

}  // namespace

std::string apply_addition(Scene& scene, const Addition& addition) {
  const std::shared_ptr<const Volume>& volume = addition.volume;
  check_added_model(*volume, addition.purpose == Purpose::subject);
  if (addition.respaced_labels) {
    reread_volume(scene, scene.sources.front().id, addition.respaced_labels);
    scene.camera().zoom = 1;
    frame_subject(scene);
  }
  if (addition.purpose == Purpose::colours) {
    add_volume_for_colours(scene, volume);
    const auto note = app::note_on_missing_colours(scene);
    return note ? note->worded(Spelling::flag) : "";
  }
  if (addition.purpose == Purpose::subject) {
    add_subject(scene, volume);
    return {};
  }
  if (addition.purpose == Purpose::heat_map) {
    add_volume_as_heat_map(scene, volume);
    // The many contours of a scan would hide it.
    scene.view().slices.shows_contours = false;
  } else {
    slice_instead(scene, add_source(scene, volume));
  }
  if (!shows_slices(scene)) scene.view().slices.shown = true;
  if (addition.purpose == Purpose::heat_map) slice_through_heat(scene, scene.heat_maps().back());
  return {};
}

void add_to_scene(Workspace& workspace, const Addition& addition) {
  // This is worked out along with the change, since it reads voxels too.
  const auto missing = std::make_shared<std::string>();
  const auto change = [addition, missing](Scene& scene) { *missing = apply_addition(scene, addition); };
  const auto announce = [addition, missing](Workspace& later, const Scene& before) {
    announce_addition(later, before, addition, *missing);
  };
  edit_with_voxels(workspace, {change, addition.volume, announce});
}

bool completes_scene(const Scene& scene, const std::shared_ptr<const Volume>& volume) {
  if (scene.sources.empty()) return false;
  const auto is_model = [](const Volume& any) { return any.structure != nullptr; };
  const auto is_map = [](const Volume& any) { return any.atoms.empty(); };
  const bool is_missing_half = std::ranges::all_of(scene.sources, [&](const SceneSource& source) {
    return is_model(*volume) ? is_map(*source.volume) : is_map(*volume) && is_model(*source.volume);
  });
  Scene both{.sources = scene.sources};
  return is_missing_half && volume->units == scene.first_volume()->units &&
         describe_mismatch(both, add_source(both, volume)).empty();
}

}  // namespace isolens::gui
