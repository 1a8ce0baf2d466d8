// The compositors, the blends, the lights, and every backward pass.
#pragma once

#include "drawing.h"
#include "kernels/rendering.h"
#include "kernels/rendering_arrays.h"

namespace user {

/// Fills a buffer with uneven values between 0 and 1.
template <class Real, class T>
const T* filled(Buffer<T>& buffer, size_t count) {
  std::vector<T> values(count);
  auto* reals = reinterpret_cast<Real*>(values.data());
  for (size_t i = 0; i < count * sizeof(T) / sizeof(Real); ++i)
    store(reals[i], static_cast<float>(1 + i * 5 % 13) / 16);
  buffer.upload(values);
  return buffer.data();
}

template <class Feature>
void use_compositor(const std::string& name, Compositor compositor, Backend& backend, const Layers& layers,
                    size_t feature_count, Results& results) {
  constexpr int channels = 2;
  const auto memory = backend.memory();
  const size_t slots = layers.pixels * layers.layers;
  const size_t image_size = layers.pixels * channels;
  Buffer<float> alphas(memory), of_alphas(memory, slots);
  Buffer<Feature> features(memory), of_features(memory, feature_count * channels);
  Buffer<Feature> image(memory, image_size), of_image(memory);
  const CompositeInputs<Feature> inputs{.layers = layers,
                                        .alphas = filled<float>(alphas, slots),
                                        .features = filled<Feature>(features, feature_count * channels),
                                        .feature_count = feature_count,
                                        .channels = channels,
                                        .compositor = compositor};
  filled<Feature>(of_image, image_size);
  backend.run([&] {
    composite(backend, inputs, image.data());
    composite_backward(backend, inputs, of_image.data(), of_alphas.data(), of_features.data());
  });
  results.bits(name + ".image", image, image_size);
  results.gradient<float>(name + ".of_alphas", of_alphas, slots);
  results.gradient<Feature>(name + ".of_features", of_features, feature_count * channels);
}

inline void use_silhouette(Backend& backend, const SilhouetteInputs& inputs, Results& results) {
  const size_t pixels = inputs.layers.pixels;
  const size_t slots = pixels * inputs.layers.layers;
  Buffer<float> image(backend.memory(), pixels), of_image(backend.memory()),
      of_dists(backend.memory(), slots);
  filled<float>(of_image, pixels);
  backend.run([&] {
    blend_silhouette(backend, inputs, image.data());
    blend_silhouette_backward(backend, inputs, of_image.data(), of_dists.data());
  });
  results.bits("silhouette.image", image, pixels);
  results.gradient<float>("silhouette.of_dists", of_dists, slots);
}

/// From the voxels to a softly blended picture, and all the way back.
inline void use_gradients(Backend& backend, const Subject& subject, Results& results) {
  const auto memory = backend.memory();
  const Viewport viewport = Viewport::whole(32, 24, 1, 4);
  const size_t pixels = viewport.rect.area();
  const size_t slots = viewport.fragment_count();
  Batch batch = subject.batch;
  batch.blur_radius = 2e-3F;
  batch.clip_barycentric = true;
  const size_t room = batch.mesh.capacity.vertices;
  const size_t vertices = subject.mesh.size.vertices;

  const Fragments fragments(memory, slots);
  Buffer<Float3> colours(memory, slots), of_colours(memory, slots), of_bary(memory, slots);
  Buffer<Float3> image(memory, pixels), of_image(memory), of_normals(memory, room),
      of_positions(memory, room);
  Buffer<float> of_dists(memory, slots), of_zbuf(memory, slots), of_values(memory, voxel_count);
  Buffer<ProjectedGradient> of_projected(memory, room);
  Buffer<ProjectionGradient> of_projection(memory, 1);
  Buffer<double> of_level(memory, 1);
  filled<float>(of_image, pixels);

  const Layers layers{.index = fragments.index.data(), .pixels = pixels, .layers = viewport.layers};
  const LightingInputs lighting{.layers = layers,
                                .bary = fragments.bary.data(),
                                .mesh = batch.mesh,
                                .normal_to_view = {{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}},
                                .colour = {0.9F, 0.6F, 0.3F}};
  const SoftmaxInputs softmax{
      .silhouette = {.layers = layers, .dists = fragments.dists.data(), .sigma = 1e-3F},
      .zbuf = fragments.zbuf.data(),
      .colours = colours.data(),
      .gamma = 0.05F,
      .near_depth = 10,
      .far_depth = 30,
      .background = {0.1F, 0.2F, 0.3F}};
  const SoftmaxGradients of_blend{
      .dists = of_dists.data(), .zbuf = of_zbuf.data(), .colours = of_colours.data()};
  const FragmentGradients of_fragments{
      .zbuf = of_zbuf.data(), .bary = of_bary.data(), .dists = of_dists.data()};
  backend.run([&] {
    backend.rasterize(batch, viewport, fragments.arrays());
    light_fragments(backend, lighting, colours.data());
    blend_softmax(backend, softmax, image.data());
    blend_softmax_backward(backend, softmax, of_image.data(), of_blend);
    light_fragments_backward(backend, lighting, of_colours.data(), of_bary.data(), of_normals.data());
    rasterize_backward(backend, batch, 1, viewport, layers.index, of_fragments, of_projected.data());
    project_backward(backend, batch, of_projected.data(), of_positions.data(), of_projection.data());
    extract_backward(backend, subject.volume, subject.options, subject.mesh, of_positions.data(),
                     of_level.data(), of_values.data());
  });
  results.bits("lights.colours", colours, slots);
  results.bits("softmax.image", image, pixels);
  results.gradient<float>("softmax.of_dists", of_dists, slots);
  results.gradient<float>("softmax.of_zbuf", of_zbuf, slots);
  results.gradient<float>("softmax.of_colours", of_colours, slots);
  results.gradient<float>("lights.of_bary", of_bary, slots);
  results.gradient<float>("lights.of_normals", of_normals, vertices);
  results.gradient<float>("of_projected", of_projected, vertices);
  results.gradient<float>("of_positions", of_positions, vertices);
  results.gradient<double>("of_projection", of_projection, 1);
  results.gradient<float>("of_values", of_values, voxel_count);
  results.gradient<double>("of_level", of_level, 1);
  static_assert(ProjectedGradient{.x = 1, .y = 2, .z = 3, .w = 4}.w == 4);
  static_assert(sizeof(ProjectionGradient::rows) == 16 * sizeof(double));

  use_silhouette(backend, softmax.silhouette, results);
  for (const Compositor compositor : {Compositor::alpha, Compositor::sum, Compositor::norm}) {
    const std::string name = "composite." + std::to_string(static_cast<int>(compositor));
    use_compositor<float>(name, compositor, backend, layers, subject.mesh.size.faces, results);
    use_compositor<Half>(name + ".half", compositor, backend, layers, subject.mesh.size.faces, results);
  }
}

/// What a user gets for leaving a member out.
inline void use_defaults(Results& results) {
  const SoftmaxInputs softmax;
  results.exact("default.sigma", softmax.silhouette.sigma);
  results.exact("default.gamma", softmax.gamma);
  results.exact("default.depths", softmax.near_depth * 1000 + softmax.far_depth);
  results.exact("default.colours", dot(softmax.background, LightingInputs{}.colour));
  results.exact("default.channels", CompositeInputs<float>{}.channels * 10 + Layers{}.layers);
  results.exact("default.opacities",
                Material{}.opacity + Backdrop{}.alpha + static_cast<float>(Rgba8{}.alpha));
  results.exact("default.type", Voxels{}.type == ScalarType::f32);
}

}  // namespace user
