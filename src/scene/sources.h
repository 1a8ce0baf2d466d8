// Changes to a scene's sources, and to the items that are made from them.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "scene/scene.h"
#include "volume/levels/opening_levels.h"

namespace isolens {

/// Appends the volume as a source that nothing shows yet.
SourceId add_source(Scene& scene, std::shared_ptr<const Volume> volume);
/// Replaces all surfaces with those that a frame of the first source opens with, or with its label map.
void set_first_surfaces(Scene& scene, int frame = 0, Defaults defaults = Defaults::command_line);
/// Appends the surfaces that a source opens with, in colours that the scene does not use yet, or its label
/// map.
void add_suggested_surfaces(Scene& scene, SourceId source, Defaults defaults);

/// The surfaces of a statistic or of a ± pair are findings, where those of a scan are surroundings.
bool shows_findings(const Scene& scene, SourceId source);

SourceId add_volume_with_surfaces(Scene& scene, std::shared_ptr<const Volume> volume,
                                  Defaults defaults = Defaults::command_line);
/// Appends the volume with no surface, and colours the surfaces by its values.
SourceId add_volume_for_colours(Scene& scene, std::shared_ptr<const Volume> volume);

/// Appends the volume with no surface, and lays it over the slices.
SourceId add_volume_as_heat_map(Scene& scene, std::shared_ptr<const Volume> volume);

/// The frame of a source that is at the same time as the first mapped surface, if both are series of one
/// length. Otherwise there is none.
std::optional<int> frame_in_step(const Scene& scene, SourceId source, int channel = 0);

/// Removes a source and the items that are made from it. The scene must have another source, which gets its
/// suggested surfaces if the last surface goes. Each camera goes on looking at the same point.
void remove_source(Scene& scene, SourceId source);

/// Moves whatever shows a frame that the source does not have to its last one.
void limit_frames(Scene& scene, SourceId source);

/// Puts the same file, read in another way, in the place of a source's volume.
void reread_source(Scene& scene, SourceId source, std::shared_ptr<const Volume> volume);

/// Why a source may not line up with the first. Empty when there is no sign of that.
std::string describe_mismatch(const Scene& scene, SourceId source);

/// Hands out colours that no surface of the scene has, each as unlike the others as can be.
class UnusedColours {
 public:
  /// `wanted` is how many will be taken.
  UnusedColours(const Scene& scene, size_t wanted);

  /// Gives `preferred` if that is free.
  Colour take(std::optional<Colour> preferred = std::nullopt);

 private:
  std::unordered_set<uint32_t> used_;
  std::vector<Colour> palette_;
  size_t next_ = 0;
};

inline Colour unused_surface_colour(const Scene& scene) { return UnusedColours(scene, 1).take(); }

/// Where a scene has only labels, one surface around them all takes the place of the first label map.
void give_labels_a_level(Scene& scene);

/// If the surfaces are the labels that the first source opened with, this adds one for each label that comes
/// in a later frame, or makes a label map of them if a frame has too many.
void add_later_labels(Scene& scene);

}  // namespace isolens
