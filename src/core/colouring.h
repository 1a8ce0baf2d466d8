#pragma once

#include "core/scene.h"

namespace isolens {

/// Sets the colouring's range to the values on the mapped surfaces, less outliers. A range across zero is
/// made symmetric, and gets the map for signed values.
void fit_colouring(Scene& scene);

}  // namespace isolens
