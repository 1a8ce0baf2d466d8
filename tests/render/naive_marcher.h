// A ray marcher with doubles, tiny steps, and no skipping. It draws no
// surfaces.
#pragma once

#include "scene/scene.h"

namespace isolens::testing {

/// Each step is `step` smallest spacings long. It casts no shadows, lights no cut as a face, and needs
/// an opaque background.
Image march_naively(const Scene& scene, double step);

/// The peak signal-to-noise ratio of the colours, in decibels.
double psnr(const Image& one, const Image& other);

}  // namespace isolens::testing
