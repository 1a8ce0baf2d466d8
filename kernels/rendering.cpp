#include "kernels/rendering.h"

#include <stdexcept>
#include <string>

#include "kernels/shared/gradients/raster_backward.h"
#include "kernels/shared/gradients/vertex_backward.h"
#include "kernels/shared/shade/composite.h"
#include "kernels/shared/shade/light_fragments.h"
#include "kernels/shared/shade/soft_blend.h"

namespace isolens::kernels {
namespace {

void require(bool holds, const std::string& message) {
  if (!holds) throw std::invalid_argument(message);
}

void check(const Layers& layers) { check_viewport(Viewport::whole(1, 1, 1, layers.layers)); }

template <class Feature>
void check(const CompositeInputs<Feature>& inputs) {
  check(inputs.layers);
  require(inputs.channels >= 1, "the number of channels must be 1 or more");
}

void check(const SilhouetteInputs& inputs) {
  check(inputs.layers);
  require(inputs.sigma > 0, "sigma must be above 0");
}

void check(const SoftmaxInputs& inputs) {
  check(inputs.silhouette);
  require(inputs.gamma > 0, "gamma must be above 0");
  require(inputs.far_depth > inputs.near_depth, "the far depth must be above the near one");
}

/// Does nothing with a null array.
template <class T>
void clear(Backend& backend, T* array, size_t count) {
  if (array != nullptr) backend.memory()->clear(array, count * sizeof(T));
}

size_t runs_over(size_t count) { return (count + summed_run - 1) / summed_run; }

}  // namespace

void rasterize(Backend& backend, const Batch& batch, std::span<const IndexRange> images,
               const Viewport& viewport, const FragmentArrays& arrays) {
  Batch one = batch;
  for (size_t image = 0; image < images.size(); ++image) {
    const size_t offset = image * viewport.fragment_count();
    one.range = images[image];
    backend.rasterize(one, viewport,
                      {arrays.index + offset, arrays.zbuf + offset,
                       arrays.bary != nullptr ? arrays.bary + offset : nullptr, arrays.dists + offset});
  }
}

void rasterize_backward(Backend& backend, const Batch& batch, size_t image_count, const Viewport& viewport,
                        const int32_t* index, const FragmentGradients& gradients,
                        ProjectedGradient* of_projected) {
  const RasterBackward job{plan_screen(batch, viewport), index, gradients, of_projected};
  clear(backend, of_projected, batch.mesh.capacity.vertices);
  backend.for_each(image_count * viewport.fragment_count(), job);
}

void project_backward(Backend& backend, const Batch& batch, const ProjectedGradient* of_projected,
                      Float3* of_positions, ProjectionGradient* of_projection) {
  clear(backend, of_projection, 1);
  backend.for_each(runs_over(batch.mesh.capacity.vertices),
                   ProjectBackward{batch.mesh, batch.projection, of_projected, of_positions, of_projection});
}

void extract_backward(Backend& backend, const DeviceVolume& volume, const SurfaceOptions& options,
                      const DeviceMesh& mesh, const Float3* of_positions, double* of_level,
                      float* of_values) {
  require(options.edge_ids && mesh.edge_ids.capacity() >= mesh.size.vertices, "the mesh must have edge ids");
  const ExtractBackward job{plan_extraction(volume.voxels(), options),
                            volume.voxels().slope,
                            mesh.edge_ids.data(),
                            mesh.size.vertices,
                            of_positions,
                            of_level,
                            of_values};
  clear(backend, of_level, 1);
  clear(backend, of_values, volume.grid().offset({0, 0, volume.voxels().dims.z}));
  backend.for_each(runs_over(mesh.size.vertices), job);
}

template <class Feature>
void composite(Backend& backend, const CompositeInputs<Feature>& inputs, Feature* image) {
  check(inputs);
  backend.for_each(inputs.layers.pixels, Composite<Feature>{inputs, image});
}

template <class Feature>
void composite_backward(Backend& backend, const CompositeInputs<Feature>& inputs, const Feature* of_image,
                        float* of_alphas, Feature* of_features) {
  check(inputs);
  const size_t count = inputs.feature_count * inputs.channels;
  const auto sum_into = [&](float* sums) {
    clear(backend, sums, count);
    backend.for_each(inputs.layers.pixels, CompositeBackward<Feature>{inputs, of_image, of_alphas, sums});
  };
  if constexpr (std::is_same_v<Feature, Half>) {
    const Buffer<float> sums(backend.memory(), count);
    sum_into(sums.data());
    backend.for_each(count, NarrowToHalf{sums.data(), of_features});
  } else {
    sum_into(of_features);
  }
}

template void composite(Backend&, const CompositeInputs<float>&, float*);
template void composite(Backend&, const CompositeInputs<Half>&, Half*);
template void composite_backward(Backend&, const CompositeInputs<float>&, const float*, float*, float*);
template void composite_backward(Backend&, const CompositeInputs<Half>&, const Half*, float*, Half*);

void blend_silhouette(Backend& backend, const SilhouetteInputs& inputs, float* image) {
  check(inputs);
  backend.for_each(inputs.layers.pixels, Silhouette{inputs, image});
}

void blend_silhouette_backward(Backend& backend, const SilhouetteInputs& inputs, const float* of_image,
                               float* of_dists) {
  check(inputs);
  backend.for_each(inputs.layers.pixels, SilhouetteBackward{inputs, of_image, of_dists});
}

void blend_softmax(Backend& backend, const SoftmaxInputs& inputs, Float3* image) {
  check(inputs);
  backend.for_each(inputs.silhouette.layers.pixels, Softmax{inputs, image});
}

void blend_softmax_backward(Backend& backend, const SoftmaxInputs& inputs, const Float3* of_image,
                            const SoftmaxGradients& gradients) {
  check(inputs);
  backend.for_each(inputs.silhouette.layers.pixels, SoftmaxBackward{inputs, of_image, gradients});
}

void light_fragments(Backend& backend, const LightingInputs& inputs, Float3* colours) {
  check(inputs.layers);
  backend.for_each(inputs.layers.pixels * inputs.layers.layers, LightFragments{inputs, colours});
}

void light_fragments_backward(Backend& backend, const LightingInputs& inputs, const Float3* of_colours,
                              Float3* of_bary, Float3* of_normals) {
  check(inputs.layers);
  clear(backend, of_normals, inputs.mesh.capacity.vertices);
  backend.for_each(inputs.layers.pixels * inputs.layers.layers,
                   LightFragmentsBackward{inputs, of_colours, of_bary, of_normals});
}

}  // namespace isolens::kernels
