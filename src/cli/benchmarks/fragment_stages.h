#pragma once

#include <functional>
#include <string_view>

#include "kernels/rendering.h"
#include "scene/scene.h"

namespace isolens {

/// The benchmark's stages that start from a finished mesh.
class FragmentStages {
 public:
  FragmentStages(kernels::Backend& backend, const Scene& scene, const kernels::DeviceMesh& mesh)
      : backend_(backend), scene_(scene), mesh_(mesh) {}

  /// Sets the stage's inputs up, and returns what queues one repeat of it.
  std::function<void(int repeat)> prepare(std::string_view stage);

 private:
  kernels::Batch batch(bool has_points, bool is_soft, int repeat) const;
  std::function<void(int)> prepare_composite(bool is_backward);

  kernels::Backend& backend_;
  const Scene& scene_;
  const kernels::DeviceMesh& mesh_;
  kernels::Viewport viewport_;
  kernels::Buffer<int32_t> index_{backend_.memory()};
  kernels::Buffer<kernels::Float3> bary_{backend_.memory()};
  kernels::Buffer<float> zbuf_{backend_.memory()}, dists_{backend_.memory()};
  kernels::Buffer<float> image_{backend_.memory()}, of_features_{backend_.memory()};
  kernels::Buffer<kernels::ProjectedGradient> of_projected_{backend_.memory()};
};

}  // namespace isolens
