// Fills in the maps of crystals by their symmetry, as far as a scene needs them. These throw InputError.
#pragma once

#include "base/progress.h"
#include "scene/scene.h"

namespace isolens {

/// Each crystal's map becomes a box around the scene's atomic model, if it has one.
void cover_model(Scene& scene, const Progress& progress);

/// Each map that holds a part of its crystal's cell becomes the whole cell, which can then wrap.
void fill_cells(Scene& scene, const Progress& progress);

/// Refuses a model that is added for its values.
void check_added_model(const Volume& added, bool is_subject);

}  // namespace isolens
