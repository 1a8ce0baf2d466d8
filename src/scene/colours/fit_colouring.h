#pragma once

#include <span>

#include "scene/scene.h"

namespace isolens {

/// Sets the colouring's range to the values on the mapped surfaces, less outliers. A range across zero is
/// made symmetric, and gets the map for signed values.
void fit_colouring(Scene& scene);
/// The same for the values at `points`, in world coordinates.
void fit_colouring(Scene& scene, std::span<const glm::dvec3> points);

/// The same for the colouring that one surface has of its own.
void fit_own_colouring(Scene& scene, size_t surface);

/// Returns the value that a colouring takes at each point, or NaN where it has none.
std::vector<double> colouring_values(const Scene& scene, const Colouring& colouring,
                                     std::span<const glm::dvec3> points);
/// Returns the colour that a surface has at a value, before it is lit.
Colour mapped_colour(const Colouring& colouring, double value, Colour own);
/// Between these two values, a surface keeps its own colour.
glm::dvec2 unmapped_values(const Colouring& colouring);

/// Estimates the share of the mapped surfaces at which the colouring's volume has no value.
double uncoloured_share(const Scene& scene);

}  // namespace isolens
