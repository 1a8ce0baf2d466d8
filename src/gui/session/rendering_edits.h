// How the window goes between surfaces and volume renderings.
#pragma once

#include "scene/scene.h"

namespace isolens::gui {

struct Session;

enum class Shown : uint8_t { surfaces, volume, both };

/// A scene that shows neither counts as showing surfaces.
Shown what_is_shown(const Scene& scene);

/// The place of the selected surface, unless there is none or only voxels are shown.
std::optional<size_t> surface_to_edit(const Session& session);
/// Hides or shows what is there, and adds what is missing, for which it reads voxels.
void show(Scene& scene, Shown shown);

/// Adds a rendering of the source, or one for each of its channels.
void add_renderings(Scene& scene, SourceId source);

/// Sets the mode of all renderings. Each gets the function that suits it, so this reads voxels.
void set_mode(Scene& scene, VolumeMode mode);

}  // namespace isolens::gui
