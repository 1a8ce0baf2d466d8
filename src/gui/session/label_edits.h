// What the window does to a scene's label maps.
#pragma once

#include <span>
#include <string>

#include "scene/scene.h"

namespace isolens::gui {

void show_labels(LabelMap& map, std::span<const LabelKey> labels, bool is_shown);
void show_only(LabelMap& map, std::span<const LabelKey> labels);

/// An empty name gives the label the file's name again.
void rename_label(LabelMap& map, const LabelKey& label, std::string name);

/// Gives the labels the names and colours of a table, and returns how many of those that the shown frame
/// holds it names. It reads voxels.
size_t take_label_table(Scene& scene, ItemId map, const LabelLooks& table);

/// Shows a source as a label map, in place of its surfaces. Throws InputError unless its values are whole
/// numbers.
ItemId show_as_labels(Scene& scene, SourceId source);

/// The label's name with its number, or the number alone.
std::string label_title(const VolumeInfo& volume, const LabelMap& map, const LabelKey& label);

}  // namespace isolens::gui
