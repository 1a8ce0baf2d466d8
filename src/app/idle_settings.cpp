// The notes on settings that have no effect, or not the one that was likely meant.
#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <iterator>
#include <set>

#include "app/notes.h"
#include "scene/labels/label_maps.h"
#include "scene/labels/label_text.h"

namespace isolens::app {
namespace {

using Name = SettingName;

/// Gathers the notes on the settings that were given.
struct Review {
  const SceneSettings& settings;
  Notes notes;

  /// Unless `is_used`, it says that each of `names` that was given has no effect without what is `needed`.
  void require(bool is_used, std::initializer_list<const char*> names,
               std::initializer_list<Note::Part> needed) {
    for (const char* name : names) {
      if (is_used || !settings.contains(name)) continue;
      Note& note = notes.emplace_back(Note{Name{name}, " has no effect without "});
      for (const Note::Part& part : needed) note += part;
    }
  }
};

Notes notes_on_missing_labels(const Scene& scene) {
  if (scene.label_maps().empty()) return {};
  const LabelMap& map = scene.label_maps().front();
  const Volume& volume = *scene.volume(map.source);
  if (volume.is_large()) return {};
  std::set<LabelKey> missing = map.shown->only.value_or(std::set<LabelKey>());
  std::erase_if(missing, [&](const LabelKey& label) {
    return volume.label_index(frame_of_layer(volume, map, label.layer))->find(label.id) != nullptr;
  });
  if (missing.empty()) return {};
  return {Note{SettingName{"labels"},
               fmt::format(": {} has no label {}", volume.name, label_list_text(scene, map, missing))}};
}

void review_colours(Review& review, const Scene& scene) {
  review.require(scene.colouring.by != ColourBy::none,
                 {"colour-map", "colour-range", "colour-log", "colour-threshold", "colour-title",
                  "colour-unit", "colour-place"},
                 {Name{"colour-by"}});
  review.require(scene.colouring.by == ColourBy::volume, {"colour-volume", "colour-frame"},
                 {Name{"colour-by"}, " volume"});
}

void review_slices(Review& review, const Scene& scene) {
  const SlicePanel& panel = scene.view().slices;
  review.require(panel.shown,
                 {"slice-zoom", "slice-pan", "slice-mip", "neurological", "dividers", "slice-axis",
                  "slice-on-clip", "crosshair", "window-numbers"},
                 {Name{"slices"}});
  review.require(panel.shown && panel.layout == SliceLayout::mosaic, {"mosaic-slices", "mosaic-span"},
                 {Name{"layout"}, " mosaic"});
  review.require(!panel.follows_clip || scene.clip_plane, {"slice-on-clip"}, {Name{"clip"}});
  review.require(shows_slices(scene),
                 {"label-overlay", "slice-volume", "slice-frame", "slice-cursor", "slice-window"},
                 {Name{"slices"}, " or ", Name{"slice-planes"}});
  if (!scene.heat_maps().empty() && !shows_slices(scene))
    review.notes.push_back({"a heat map lies over slices, so it does not show without ", Name{"slices"},
                            " or ", Name{"slice-planes"}});
  if (review.settings.contains("slice-frame") && sliced_frame(scene) != scene.slices().frame)
    review.notes.push_back(
        {Name{"slice-frame"}, " has no effect while the sliced volume has a surface; use ", Name{"frame"}});
}

void review_cleaning(Review& review, const Scene& scene) {
  const auto keeps_nearest = [](const Surface& surface) { return surface.pieces.keep == Keep::nearest; };
  review.require(std::ranges::any_of(scene.surfaces(), keeps_nearest), {"keep-point"},
                 {Name{"keep"}, " nearest"});
  review.require(!scene.cap_voxels || scene.cap, {"cap-voxels"}, {Name{"cap"}});
  review.require(!scene.lassos().empty(), {"lasso-eye", "lasso-keeps"}, {Name{"lasso"}});
  const auto is_cleaned_wire = [&](const Surface& surface) {
    return is_wire(scene, surface) && (surface.smoothing > 0 || surface.pieces.hides_pieces());
  };
  review.require(std::ranges::none_of(scene.surfaces(), is_cleaned_wire), {"smooth", "min-piece", "keep"},
                 {Name{"surface-style"}, " solid"});
  const auto smooths_unevenly = [&](const Surface& surface) {
    return surface.smoothing > 0 && scene.volume(surface.source)->stretch;
  };
  if (review.settings.contains("smooth") && std::ranges::any_of(scene.surfaces(), smooths_unevenly))
    review.notes.push_back(
        {Name{"smooth"}, " counts voxels, so on a stretched grid it blurs more where they are larger"});
}

void review_drawing(Review& review, const Scene& scene) {
  review.require(scene.inspection != Inspection::none, {"inspect-layer"}, {Name{"inspect"}});
  const auto draws_points = [&](const View& view) {
    return view.mode.value_or(scene.mode) != DrawMode::surface;
  };
  review.require(std::ranges::any_of(scene.views, draws_points), {"point-radius"},
                 {Name{"mode"}, " points or both"});
  const auto is_blended = [](const VolumeRendering& rendering) {
    return rendering.mode == VolumeMode::composite;
  };
  review.require(std::ranges::any_of(scene.renderings(), is_blended), {"volume-light"},
                 {Name{"volume-render"}, " composite"});
  review.require(scene.renderings().empty(), {"compositor"}, {"a scene that renders no volume"});
}

void review_marks(Review& review, const Scene& scene) {
  review.require(!scene.measurements().empty(), {"measure-name"}, {Name{"measure"}});
  review.require(scene.sources.empty() || scene.first_volume()->is_lps, {"coordinates", "neurological"},
                 {"a volume that says where the patient's left and right are"});
  review.require(!scene.annotations().empty(), {"text-point", "text-place"}, {Name{"text"}});
  review.require(scene.figure.has_time_stamp, {"times", "time-place"}, {Name{"time-stamp"}});
  review.require(scene.figure.times.has_value(), {"time-unit"}, {Name{"times"}});
}

void review_models(Review& review, const Scene& scene) {
  const auto has_source = [&](auto suits) {
    return std::ranges::any_of(scene.sources,
                               [&](const SceneSource& source) { return suits(*source.volume); });
  };
  review.require(scene.model().visible, {"atoms-volume"}, {Name{"atoms"}});
  review.require(!scene.model().residues.empty(), {"residue-context", "residue-zone"}, {Name{"residue"}});
  review.require(has_source([](const Volume& volume) { return volume.structure != nullptr; }),
                 {"model-style", "model-colours"}, {Name{"model"}});
  review.require(
      !scene.model().shows_cell || has_source([](const Volume& volume) { return volume.is_periodic; }),
      {"cell"}, {"a periodic grid"});
}

/// An MTZ file opens with two maps, so a second level is not one more of the first map.
void review_second_level(Review& review, const Scene& scene) {
  const auto levels = review.settings.find("level");
  if (levels == review.settings.end() || levels->second.size() < 2 || review.settings.contains("frame") ||
      scene.sources.empty() || scene.surfaces().size() < 2)
    return;
  const Surface& second = scene.surfaces()[1];
  const Volume& volume = *scene.volume(second.source);
  if (volume.format == "MTZ" && second.frame != scene.surfaces()[0].frame)
    review.notes.push_back({"the second ", Name{"level"},
                            " is for the map " + volume.frame_names[second.frame] + "; ", Name{"frame"},
                            " picks another"});
}

}  // namespace

Notes notes_on_idle_settings(const SceneSettings& settings, const Scene& scene) {
  Review review{settings, {}};
  review_cleaning(review, scene);
  review_colours(review, scene);
  review_slices(review, scene);
  if (settings.contains("labels"))
    std::ranges::move(notes_on_missing_labels(scene), std::back_inserter(review.notes));
  review_drawing(review, scene);
  review_marks(review, scene);
  review_models(review, scene);
  review_second_level(review, scene);
  return std::move(review.notes);
}

}  // namespace isolens::app
