// The compositors and the soft blends: against PyTorch3D, against their formulas in doubles, and their
// gradients.
#include <algorithm>

#include "tests/kernels/drawing.h"
#include "tests/kernels/finite_differences.h"
#include "tests/kernels/reference_files.h"
#include "tests/support/backends.h"

using namespace isolens::testing;

namespace {

using Floats = std::vector<float>;

struct Stack {
  std::vector<int32_t> index;
  int layers;

  size_t pixels() const { return index.size() / layers; }
};

Stack random_stack(Random& random, int feature_count) {
  Stack stack{.layers = random.between(1, 14)};
  stack.index.resize(static_cast<size_t>(random.between(20, 60)) * stack.layers);
  for (int32_t& index : stack.index)
    index = std::max(random.between(-feature_count / 3, feature_count - 1), -1);
  return stack;
}

struct Composited {
  Floats image, of_alphas, of_features;
};

template <class Feature = float>
Composited run_compositor(Backend& backend, Compositor compositor, const Stack& stack, const Floats& alphas,
                          const Floats& features, const Floats& of_image) {
  const auto narrowed = [](const Floats& values) {
    std::vector<Feature> result(values.size());
    for (size_t i = 0; i < values.size(); ++i) store(result[i], values[i]);
    return result;
  };
  const auto widened = [](const OnDevice<Feature>& values) {
    Floats result;
    for (const Feature value : values.read()) result.push_back(to_real(value));
    return result;
  };
  const size_t channels = of_image.size() / stack.pixels();
  const OnDevice index(backend, stack.index);
  const OnDevice device_alphas(backend, alphas);
  const OnDevice device_features(backend, narrowed(features));
  const OnDevice device_of_image(backend, narrowed(of_image));
  const OnDevice<Feature> image(backend, of_image.size());
  const OnDevice<float> of_alphas(backend, alphas.size());
  const OnDevice<Feature> of_features(backend, features.size());
  const CompositeInputs<Feature> inputs{{index.data(), stack.pixels(), stack.layers},
                                        device_alphas.data(),
                                        device_features.data(),
                                        features.size() / channels,
                                        static_cast<int>(channels),
                                        compositor};
  backend.run([&] {
    composite(backend, inputs, image.data());
    composite_backward(backend, inputs, device_of_image.data(), of_alphas.data(), of_features.data());
  });
  return {widened(image), of_alphas.read(), widened(of_features)};
}

struct Blended {
  Floats silhouette, silhouette_of_dists;
  std::vector<Float3> image, of_colours;
  Floats of_dists, of_zbuf;
};

/// `of_image` serves as the silhouette's gradient too.
Blended run_blends(Backend& backend, SoftmaxInputs inputs, const Stack& stack, const Floats& dists,
                   const Floats& zbuf, const Floats& colours, const Floats& of_image) {
  const OnDevice index(backend, stack.index);
  const OnDevice device_dists(backend, dists);
  const OnDevice device_zbuf(backend, zbuf);
  const OnDevice device_colours(backend, colours);
  const OnDevice device_of_image(backend, of_image);
  inputs.silhouette.layers = {index.data(), stack.pixels(), stack.layers};
  inputs.silhouette.dists = device_dists.data();
  inputs.zbuf = device_zbuf.data();
  inputs.colours = reinterpret_cast<const Float3*>(device_colours.data());
  const OnDevice<float> silhouette(backend, stack.pixels());
  const OnDevice<float> silhouette_of_dists(backend, dists.size());
  const OnDevice<Float3> image(backend, stack.pixels());
  const OnDevice<Float3> of_colours(backend, dists.size());
  const OnDevice<float> of_dists(backend, dists.size());
  const OnDevice<float> of_zbuf(backend, dists.size());
  backend.run([&] {
    blend_silhouette(backend, inputs.silhouette, silhouette.data());
    blend_silhouette_backward(backend, inputs.silhouette, device_of_image.data(), silhouette_of_dists.data());
    blend_softmax(backend, inputs, image.data());
    blend_softmax_backward(backend, inputs, reinterpret_cast<const Float3*>(device_of_image.data()),
                           {of_dists.data(), of_zbuf.data(), of_colours.data()});
  });
  return {silhouette.read(), silhouette_of_dists.read(), image.read(), of_colours.read(), of_dists.read(),
          of_zbuf.read()};
}

/// Returns a pixel's silhouette, and the red of its softmax blend.
std::pair<double, double> naive_blends(const SoftmaxInputs& inputs, const Stack& stack, const Floats& dists,
                                       const Floats& zbuf, const Floats& colours, size_t pixel) {
  const auto nearness = [&](size_t slot) {
    return stack.index[slot] < 0
               ? 0
               : (double{inputs.far_depth} - zbuf[slot]) / (inputs.far_depth - inputs.near_depth);
  };
  double largest = 1e-10;
  for (size_t slot = pixel * stack.layers; slot < (pixel + 1) * stack.layers; ++slot)
    largest = std::max(largest, nearness(slot));
  double total = std::max(std::exp((1e-10 - largest) / inputs.gamma), 1e-10);
  double red = total * inputs.background.x;
  double absent = 1;
  for (size_t slot = pixel * stack.layers; slot < (pixel + 1) * stack.layers; ++slot) {
    const double present =
        stack.index[slot] < 0 ? 0 : 1 / (1 + std::exp(double{dists[slot]} / inputs.silhouette.sigma));
    const double weight = present * std::exp((nearness(slot) - largest) / inputs.gamma);
    absent *= 1 - present;
    total += weight;
    red += weight * colours[3 * slot];
  }
  return {1 - absent, red / total};
}

}  // namespace

TEST_ON_BOTH_BACKENDS("The compositors and their gradients are PyTorch3D's", "[compositors][reference]") {
  for (const auto& path : reference_files("composite_")) {
    const auto arrays = read_reference(path);
    const auto floats = [&](const std::string& name) { return arrays.at(name).as<float>(); };
    const Stack stack{arrays.at("idx").as<int32_t>(), arrays.at("idx").shape.at(2)};
    for (const auto& [compositor, name] : {std::pair<Compositor, std::string>(Compositor::alpha, "alpha"),
                                           {Compositor::sum, "sum"},
                                           {Compositor::norm, "norm"}}) {
      CAPTURE(path, name);
      const Composited found = run_compositor(*backend, compositor, stack, floats("alphas"),
                                              floats("features"), floats("grad_image"));
      CHECK(relative_error(found.image, floats(name + "_image")) <= 1e-4);
      CHECK(relative_error(found.of_alphas, floats(name + "_grad_alphas")) <= 1e-3);
      CHECK(relative_error(found.of_features, floats(name + "_grad_features")) <= 1e-3);
    }
  }
}

TEST_ON_BOTH_BACKENDS(
    "The compositors' gradients match finite differences, at alpha one and in half precision too",
    "[compositors]") {
  for (int seed = 0; seed < 18; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const auto compositor = static_cast<Compositor>(seed % 3);
    const Stack stack = random_stack(random, 30);
    const size_t channels = random.between(1, 8);
    Floats alphas = random_floats(random, stack.index.size(), 0.1F, 1.3F);
    for (float& alpha : alphas) alpha = std::min(alpha, 1.0F);
    const Floats features = random_floats(random, 30 * channels);
    const Floats of_image = random_floats(random, stack.pixels() * channels);
    const auto loss = [&](const Floats& with_alphas, const Floats& with_features) {
      return weighted_sum(
          run_compositor(*backend, compositor, stack, with_alphas, with_features, of_image).image, of_image);
    };
    const Composited found = run_compositor(*backend, compositor, stack, alphas, features, of_image);
    check_gradient(random, alphas, found.of_alphas, 1e-3F,
                   [&](const Floats& moved) { return loss(moved, features); });
    check_gradient(random, features, found.of_features, 1e-3F,
                   [&](const Floats& moved) { return loss(alphas, moved); });
    CHECK((found.image ==
           run_compositor(*make_cpu_backend(), compositor, stack, alphas, features, of_image).image));

    const Composited half = run_compositor<Half>(*backend, compositor, stack, alphas, features, of_image);
    CHECK(relative_error(half.image, found.image) < 2e-3);
    CHECK(relative_error(half.of_alphas, found.of_alphas) < 3e-3);
    CHECK(relative_error(half.of_features, found.of_features) < 2e-3);
  }
}

TEST_ON_BOTH_BACKENDS("Half-precision gradients are summed in floats", "[compositors]") {
  // A sum kept in halves would stop at 2048.
  const Floats ones(5000, 1);
  CHECK(run_compositor<Half>(*backend, Compositor::sum, {std::vector<int32_t>(5000, 0), 1}, ones, {1}, ones)
            .of_features == Floats{5000});
}

TEST_ON_BOTH_BACKENDS("The soft blends follow their formulas, and their gradients match finite differences",
                      "[compositors]") {
  for (int seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Stack stack = random_stack(random, 3);
    // In the second half the background's weight is at its floor, and the faces are as faint.
    const bool is_faint = seed >= 6;
    const SoftmaxInputs inputs{.silhouette = {.sigma = 0.5F},
                               .gamma = is_faint ? 0.02F : 0.4F,
                               .far_depth = 11,
                               .background = {0.2F, 0.5F, 0.9F}};
    const Floats dists = random_floats(random, stack.index.size(), is_faint ? 11 : -1, is_faint ? 13 : 2);
    const Floats zbuf = random_floats(random, dists.size(), 2, 3);
    const Floats colours = random_floats(random, 3 * dists.size(), 0, 1);
    const Floats of_image = random_floats(random, 3 * stack.pixels());
    const auto run = [&](const Floats& with_dists, const Floats& with_zbuf, const Floats& with_colours) {
      return run_blends(*backend, inputs, stack, with_dists, with_zbuf, with_colours, of_image);
    };
    const Blended found = run(dists, zbuf, colours);
    for (size_t pixel = 0; pixel < stack.pixels(); ++pixel) {
      const auto [silhouette, red] = naive_blends(inputs, stack, dists, zbuf, colours, pixel);
      REQUIRE(std::abs(found.silhouette[pixel] - silhouette) < 1e-5);
      REQUIRE(std::abs(found.image[pixel].x - red) < 1e-5);
    }
    const Blended on_cpu = run_blends(*make_cpu_backend(), inputs, stack, dists, zbuf, colours, of_image);
    CHECK(hash_bytes(found.image, found.silhouette) == hash_bytes(on_cpu.image, on_cpu.silhouette));

    const auto loss = [&](const Blended& blended) {
      return weighted_sum(as_floats(blended.image), of_image);
    };
    check_gradient(random, dists, found.of_dists, 1e-2F,
                   [&](const Floats& moved) { return loss(run(moved, zbuf, colours)); });
    check_gradient(random, zbuf, found.of_zbuf, 1e-3F,
                   [&](const Floats& moved) { return loss(run(dists, moved, colours)); });
    check_gradient(random, colours, as_floats(found.of_colours), 1e-2F,
                   [&](const Floats& moved) { return loss(run(dists, zbuf, moved)); });
    if (is_faint) continue;
    check_gradient(random, dists, found.silhouette_of_dists, 1e-2F, [&](const Floats& moved) {
      return weighted_sum(run(moved, zbuf, colours).silhouette, std::span(of_image).first(stack.pixels()));
    });
  }
}
