// What a user should be told about a result that is right, but may not be what was meant.
#pragma once

#include <optional>
#include <vector>

#include "base/setting_error.h"
#include "render/frame.h"
#include "scene/fields/settings.h"

namespace isolens::app {

using Note = SettingMessage;
using Notes = std::vector<Note>;

/// Tells of the flaws in its file.
Notes notes_on_volume(const Volume& volume);
/// Tells of marks that will not come out as they were asked for.
Notes notes_on_figure(const Scene& scene);

/// A setting that only refines another would otherwise be ignored in silence.
Notes notes_on_idle_settings(const SceneSettings& settings, const Scene& scene);

/// Names the surfaces that are empty or inside out, and says when layers, detail or memory ran short. It adds
/// the notes on the figure and on missing colours.
Notes notes_on_picture(const Frame& frame, const Scene& scene);

/// Warns if the colouring's volume misses most of the surfaces. It reads voxels.
std::optional<Note> note_on_missing_colours(const Scene& scene);

/// Whether the surface encloses all that lies around it, and so faces inward. It looks at the border of the
/// frame, if that is at hand, and never waits.
bool is_inside_out(const Scene& scene, const Surface& surface);
Note note_on_inside_out(const Surface& surface);

/// Says so if a surface of signed distances encloses the lower values.
Notes notes_on_distances(const Scene& scene);

/// Says that the surface is empty, and which values the data holds.
Note note_on_empty_surface(const Scene& scene, const Surface& surface);

}  // namespace isolens::app
