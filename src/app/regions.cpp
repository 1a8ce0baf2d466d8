#include "app/regions.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "scene/fields/field_values.h"
#include "scene/labels/label_maps.h"
#include "scene/sources.h"

namespace isolens::app {
namespace {

std::shared_ptr<const Volume> open_intensities(const Scene& scene, const VolumeInput& input,
                                               Progress& progress) {
  const Volume& labels = *scene.first_volume();
  ReadOptions options = in_units_of(scene, {{"values", "intensities"}});
  std::shared_ptr<const Volume> volume = input.open(options, progress);
  // Flags that corrected the labels' grid also apply to intensities of the same format and size.
  const ReadOptions plain = options;
  for (const char* flag : {"axes", "index-to-world", "spacing", "units"}) {
    if (labels.read_options.contains(flag) && volume->format == labels.format &&
        volume->voxels_per_frame() == labels.voxels_per_frame())
      options[flag] = labels.read_options.at(flag);
  }
  return options == plain ? volume : input.open(options, progress);
}

}  // namespace

bool needs_reading_as_labels(const Scene& scene) {
  const Volume& volume = *scene.first_volume();
  return !volume.segments.empty() && !volume.holds_labels();
}

Notes give_label_map(Scene& scene, bool is_stored) {
  if (!scene.label_maps().empty()) return {};
  const auto labelled = std::ranges::find_if(scene.surfaces(), [&](const Surface& surface) {
    return surface.inside == Inside::label || scene.volume(surface.source)->holds_labels(surface.frame) ||
           is_mask(*scene.volume(surface.source));
  });
  const bool is_cleaned = std::ranges::any_of(scene.surfaces(), [](const Surface& surface) {
    return surface.smoothing > 0 || surface.pieces.hides_pieces();
  });
  if (labelled == scene.surfaces().end() && is_stored) return {};
  if (labelled == scene.surfaces().end()) {
    throw SettingError({scene.first_volume()->name + " does not look like a label map. Give ",
                        SettingName{"level"}, " to list the pieces of a surface, or ", SettingName{"values"},
                        " labels if it is one"});
  }
  LabelMap map = new_label_map(scene, labelled->source, labelled->frame, Defaults::command_line);
  map.crop = labelled->crop;
  std::set<LabelKey> visible;
  map.looks.edit([&](LabelLooks& looks) {
    for (const Surface& surface : scene.surfaces()) {
      if (surface.source != map.source || surface.inside != Inside::label) continue;
      const LabelKey label{scene.volume(map.source)->has_label_layers ? surface.frame : 0,
                           static_cast<int64_t>(surface.level)};
      looks[label] = {surface.name, surface.colour};
      if (surface.visible) visible.insert(label);
    }
  });
  if (labelled->inside == Inside::label) map.shown = SharedValue(ShownLabels{std::move(visible), {}});
  scene.items.add(std::move(map));
  if (!is_cleaned) return {};
  return {Note{"labels are measured whole, so smoothing and hidden pieces have no effect; ",
               SettingName{"level"}, " lists the pieces of a surface"}};
}

IntensitySource add_intensity(Scene& scene, const VolumeInput& input, const std::optional<FieldValue>& frame,
                              Notes& notes, Progress& progress) {
  const std::shared_ptr<const Volume> volume = open_intensities(scene, input, progress);
  std::ranges::move(notes_on_volume(*volume), std::back_inserter(notes));
  const std::string mismatch = describe_mismatch(scene, add_source(scene, volume));
  if (!mismatch.empty() && are_paired_by_voxel(*scene.first_volume(), *volume)) {
    notes.push_back({fmt::format("{} and {} have one size, and are paired voxel by voxel",
                                 scene.first_volume()->name, volume->name)});
  } else if (!mismatch.empty()) {
    notes.push_back({mismatch});
  }
  if (!frame && volume->frames > 1) {
    notes.push_back(
        {fmt::format("{} has {} frames, and the first is measured; ", volume->name, volume->frames),
         SettingName{"intensity-frame"}, " picks another"});
  }
  return {volume, to_whole_number({.name = "intensity-frame", .min = 0, .max = volume->frames - 1.0},
                                  frame.value_or(0.0))};
}

}  // namespace isolens::app
