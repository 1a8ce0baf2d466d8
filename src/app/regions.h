// Prepares a scene for `Engine::measure_regions`.
#pragma once

#include <optional>

#include "app/notes.h"
#include "export/labels/region_table.h"
#include "io/scene/open_scene.h"

namespace isolens::app {

/// Whether the scene's input is a fractional segment, which gives a label once it is opened with the option
/// `values` set to labels.
bool needs_reading_as_labels(const Scene& scene);

/// Gives a scene that shows its labels as surfaces a label map of them. Throws SettingError if it has no
/// labels, unless it is a stored scene, whose surfaces' pieces are then meant.
Notes give_label_map(Scene& scene, bool is_stored);

/// Opens the volume whose values are measured within each region, and adds it to the scene's sources.
IntensitySource add_intensity(Scene& scene, const VolumeInput& input, const std::optional<FieldValue>& frame,
                              Notes& notes, Progress& progress);

}  // namespace isolens::app
