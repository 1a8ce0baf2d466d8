#pragma once

#include "app/open.h"

namespace isolens::python {

/// Edits as `app::edit` does. But new numbers for all the levels only move the surfaces, as a slider would,
/// so each goes on enclosing the same side.
app::Notes edit_keeping_insides(Scene& scene, SceneSettings settings);

/// A PNG holds its scene only if this is true, since no path leads to an array.
bool is_in_files(const Scene& scene);

/// A picture or a mesh keeps this to be saved with, so that a list of them does not hold all their volumes.
Scene without_voxels(Scene scene);

}  // namespace isolens::python
