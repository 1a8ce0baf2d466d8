// What a label map's labels are called, how they look, and where they are.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "scene/scene.h"
#include "volume/labels/label_index.h"
#include "volume/levels/opening_levels.h"

namespace isolens {

inline int label_layers(const VolumeInfo& volume) { return volume.has_label_layers ? volume.frames : 1; }

inline int frame_of_layer(const VolumeInfo& volume, const LabelMap& map, int layer) {
  return volume.has_label_layers ? layer : map.frame;
}

/// Whether the first frame holds just zero and one other whole number.
bool is_mask(const Volume& volume);

/// It has the names of a table beside the file. For the window it has that table's colours too, and is
/// smooth.
LabelMap new_label_map(const Scene& scene, SourceId source, int frame, Defaults defaults);

/// Empty for a label that has none.
std::string_view label_name(const VolumeInfo& volume, const LabelMap& map, const LabelKey& label);

/// Labels whose numbers lie this far apart take the same colour. With a prime, those of a regular grid do not
/// line up in stripes.
inline constexpr uint32_t label_colour_cycle = 251;

/// Gives each label the colour that was chosen for it, or the file's, or else one of a palette.
class LabelColours {
 public:
  /// It reads the voxels, unless their index is at hand, and refers to both arguments.
  LabelColours(const Volume& volume, const LabelMap& map);

  Colour operator()(const LabelKey& label) const;
  /// This leaves out the opacity of the map as a whole.
  double opacity(const LabelKey& label) const;

 private:
  const Volume& volume_;
  const LabelMap& map_;
  /// A few labels take the palette's colours in their order, as surfaces do. Otherwise this is null, and a
  /// label's number decides, so that it keeps its colour through a series.
  std::shared_ptr<const LabelIndex> ranked_;
  /// In a series, those of its first frame still do.
  std::map<int64_t, Colour> of_first_frame_;
};

/// A label of a scene.
struct SceneLabel {
  size_t map = 0;
  LabelKey key;

  bool operator==(const SceneLabel&) const = default;
};

/// Makes a surface for each shown label of a layer, in the order of their numbers. It reads the voxels.
std::vector<Surface> label_surfaces(const Scene& scene, const LabelMap& map, int layer);
/// The same for those of `regions`.
std::vector<Surface> label_surfaces(const Scene& scene, const LabelMap& map, int layer,
                                    std::span<const LabelRegion> regions);
/// The same, but of a large volume it gives only the labels of the stand-in.
std::vector<Surface> known_label_surfaces(const Scene& scene, const LabelMap& map, int layer);

/// Puts such surfaces in the place of the label maps, behind the scene's own.
void turn_labels_into_surfaces(Scene& scene);

/// Finds the shown label at a point, or else the nearest within `reach` voxels. The uppermost map or layer
/// comes first. It never waits, and so passes over a map whose index is not at hand.
std::optional<SceneLabel> label_at(const Scene& scene, const glm::dvec3& world, int reach = 0);

}  // namespace isolens
