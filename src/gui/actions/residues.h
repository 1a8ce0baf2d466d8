#pragma once

#include <glm/vec3.hpp>
#include <optional>
#include <string>

#include "scene/scene.h"

namespace isolens::gui {

struct Workspace;

/// Centres on them, or with an empty text shows the whole model. A text that matches nothing leaves a notice.
void choose_residues(Workspace& workspace, const std::string& text);

/// Pins its name to each chosen residue that lacks it. Of many, only the first and the last get theirs.
void label_residues(Scene& scene);

struct NamedResidue {
  std::string address, title;
};

/// Finds the residue of the model's atom at a point, if there is one.
std::optional<NamedResidue> residue_at(const Scene& scene, const glm::dvec3& point);

}  // namespace isolens::gui
