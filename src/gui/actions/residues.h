#pragma once

#include <glm/vec3.hpp>
#include <string>

namespace isolens::gui {

struct Workspace;

/// Centres on them, or with an empty text shows the whole model. A text that matches nothing leaves a notice.
void choose_residues(Workspace& workspace, const std::string& text);
/// Chooses the residue of the atom that is nearest to a point.
void choose_residue_at(Workspace& workspace, const glm::dvec3& point);

}  // namespace isolens::gui
