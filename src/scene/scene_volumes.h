// Changes to a scene's lists of volumes and surfaces, which keep every index in the scene right.
#pragma once

#include <string>

#include "scene/scene.h"

namespace isolens {

/// Those that it opens with, as a scene's first volume.
std::vector<Surface> first_surfaces(const Volume& volume);
/// The slices start over in the middle of that volume, and stay shown as they are.
void slice_afresh(Scene& scene, int volume);

/// Appends the volume and its suggested surfaces, in colours that the scene does not use yet.
void add_volume_with_surfaces(Scene& scene, std::shared_ptr<const Volume> volume);
/// Appends the volume with no surface, and colours the surfaces by its values.
void add_volume_for_colours(Scene& scene, std::shared_ptr<const Volume> volume);
/// With its surfaces. The scene must have another volume, and is never left with no surface. The camera goes
/// on looking at the same point.
void remove_volume(Scene& scene, int index);
/// Puts the same file, read in another way, in the place of one of the scene's volumes.
void reread_volume(Scene& scene, int index, std::shared_ptr<const Volume> volume);

Colour unused_surface_colour(const Scene& scene);

/// Why one of the scene's volumes may not line up with the first; empty when there is no sign of that.
std::string describe_mismatch(const Scene& scene, int index);

}  // namespace isolens
