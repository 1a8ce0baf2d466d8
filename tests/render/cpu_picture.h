#pragma once

#include "render/pipeline.h"

namespace isolens::testing {

/// Draws with a pipeline that has seen no other scene.
inline Image cpu_picture(const Scene& scene) {
  return Pipeline(kernels::make_cpu_backend()).render(scene).download();
}

}  // namespace isolens::testing
