// Differentiable rendering over the caller's own arrays. docs/reference/library.md is the manual.
//
// Each function queues work on the back end; Backend::run waits for it. Outputs are overwritten, gradients
// too. An argument out of range throws std::invalid_argument, which gives the limit.
#pragma once

#include <span>

#include "kernels/backend.h"
#include "kernels/device_mesh.h"
#include "kernels/device_volume.h"
#include "kernels/rendering_arrays.h"

namespace isolens::kernels {

/// Draws each range of the batch's faces or points into an image of its own. Indices count from the mesh's
/// start.
void rasterize(Backend& backend, const Batch& batch, std::span<const IndexRange> images,
               const Viewport& viewport, const FragmentArrays& arrays);

/// `index` and `gradients` hold `image_count` images. The output has one entry for each of
/// mesh.capacity.vertices.
void rasterize_backward(Backend& backend, const Batch& batch, size_t image_count, const Viewport& viewport,
                        const int32_t* index, const FragmentGradients& gradients,
                        ProjectedGradient* of_projected);

/// Takes rasterize_backward's output on to the positions and to the projection. Either may be null.
void project_backward(Backend& backend, const Batch& batch, const ProjectedGradient* of_projected,
                      Float3* of_positions, ProjectionGradient* of_projection);

/// Takes the gradient of a mesh's positions to its level and to its volume's values (x fastest). Either may
/// be null. The mesh was extracted with these options, `edge_ids` among them, and finished.
void extract_backward(Backend& backend, const DeviceVolume& volume, const SurfaceOptions& options,
                      const DeviceMesh& mesh, const Float3* of_positions, double* of_level, float* of_values);

/// The image is (pixels, channels).
template <class Feature>
void composite(Backend& backend, const CompositeInputs<Feature>& inputs, Feature* image);
/// With Half it also waits, since it sums in an array of floats of its own.
template <class Feature>
void composite_backward(Backend& backend, const CompositeInputs<Feature>& inputs, const Feature* of_image,
                        float* of_alphas, Feature* of_features);

void blend_silhouette(Backend& backend, const SilhouetteInputs& inputs, float* image);
void blend_silhouette_backward(Backend& backend, const SilhouetteInputs& inputs, const float* of_image,
                               float* of_dists);

void blend_softmax(Backend& backend, const SoftmaxInputs& inputs, Float3* image);
void blend_softmax_backward(Backend& backend, const SoftmaxInputs& inputs, const Float3* of_image,
                            const SoftmaxGradients& gradients);

/// Applies the viewer's lights to each fragment, as on a front face, in linear light. Unused slots get zero.
void light_fragments(Backend& backend, const LightingInputs& inputs, Float3* colours);
/// `of_normals` has one entry for each of mesh.capacity.vertices.
void light_fragments_backward(Backend& backend, const LightingInputs& inputs, const Float3* of_colours,
                              Float3* of_bary, Float3* of_normals);

}  // namespace isolens::kernels
