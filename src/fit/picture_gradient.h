// From the gradient of a picture's pixels, back through the compositor, the lights, the rasterizer, the
// projection and marching cubes, to the camera and the level.
#pragma once

#include "fit/estimate.h"
#include "fit/linear_image.h"
#include "fit/live_surface.h"
#include "kernels/rendering.h"

namespace isolens::fit {

/// A name that starts with of_ is the gradient of the loss with respect to the rest of that name.
///
/// The true picture has no gradient at its edges, so this differentiates a stand-in of two layers: the
/// surface, and over it a soft rim wherever a nearer part of the surface ends within a pixel.
class PictureGradient {
 public:
  PictureGradient(kernels::Backend& backend, Scene scene);

  /// Runs the forward pass.
  void linearise(const Estimate& estimate);
  /// Runs the backward pass, at the estimate that was given last.
  Step pull_back(const LinearImage& of_pixels);

 private:
  void turn_normals();
  double through_normals_to_level(std::span<const kernels::Float3> of_normals) const;
  void stack_layers(const Scene& scene);
  void pull_back_to_slots(const LinearImage& of_pixels);
  Step to_freedoms(const kernels::ProjectionGradient& of_projection,
                   const glm::dmat3& of_normal_to_view) const;
  kernels::LightingInputs lighting() const;
  kernels::SilhouetteInputs rim_edges() const;
  kernels::CompositeInputs<float> layers() const;

  kernels::Backend& backend_;
  std::shared_ptr<kernels::Memory> memory_ = backend_.memory();
  Scene scene_;
  kernels::Viewport viewport_ = kernels::Viewport::whole(scene_.width, scene_.height);
  size_t pixels_ = viewport_.rect.area();
  LiveSurface surface_{backend_, scene_};
  Estimate estimate_;
  kernels::Batch batch_;
  /// These are the mesh's normals, turned to the camera, since a back face is lit as one that faces it.
  std::vector<kernels::Float3> normals_;
  std::vector<kernels::EdgeId> edges_;
  kernels::Buffer<kernels::Float3> lit_normals_{memory_};

  /// These hold the rim's image and then the surface's. The colours end with the background's.
  kernels::Buffer<int32_t> faces_{memory_, 2 * pixels_};
  kernels::Buffer<float> depths_{memory_, 2 * pixels_}, distances_{memory_, 2 * pixels_},
      of_distances_{memory_, 2 * pixels_};
  kernels::Buffer<kernels::Float3> bary_{memory_, 2 * pixels_}, of_bary_{memory_, 2 * pixels_};
  kernels::Buffer<kernels::Float3> colours_{memory_, 2 * pixels_ + 1}, of_colours_{memory_, 2 * pixels_ + 1};
  /// The compositor's two layers of each pixel.
  kernels::Buffer<int32_t> layer_slots_{memory_};
  kernels::Buffer<float> alphas_{memory_}, of_alphas_{memory_, 2 * pixels_};
  kernels::Buffer<float> rim_alphas_{memory_, pixels_};
  kernels::Buffer<glm::vec3> of_pixels_{memory_};

  kernels::Buffer<kernels::ProjectedGradient> of_projected_{memory_};
  kernels::Buffer<kernels::Float3> of_positions_{memory_}, of_normals_{memory_};
  kernels::Buffer<kernels::ProjectionGradient> of_projection_{memory_, 1};
  kernels::Buffer<double> of_level_{memory_, 1};
};

}  // namespace isolens::fit
