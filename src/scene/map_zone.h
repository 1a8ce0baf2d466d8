// Maps are shown only near the chosen residues, or near the whole model.
#pragma once

#include <string_view>
#include <vector>

#include "scene/scene.h"

namespace isolens {

/// As a model's residues, this singles none out, but still keeps the maps near its atoms.
inline constexpr std::string_view all_residues = "all";

inline bool is_whole_model(std::string_view residues) { return residues.empty() || residues == all_residues; }

/// The atoms near which the maps are shown. With none they are shown whole.
std::vector<glm::dvec3> atoms_of_zone(const Scene& scene);

/// The residues with which the window shows the whole model. A crystal's map is kept near it, since the
/// density of its neighbours in the crystal would bury it.
std::string_view usual_whole_model(const Scene& scene);

}  // namespace isolens
