#pragma once

#include <span>

#include "scene/scene.h"

namespace isolens {

/// Sets the colouring's range to the values on the mapped surfaces, less outliers. A range across zero is
/// made symmetric, and gets the map for signed values.
void fit_colouring(Scene& scene);
/// The same for the values at `points`, in world coordinates.
void fit_colouring(Scene& scene, std::span<const glm::dvec3> points);

/// Estimates the share of the mapped surfaces at which the colouring's volume has no value.
double uncoloured_share(const Scene& scene);

}  // namespace isolens
