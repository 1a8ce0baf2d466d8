#include "cli/benchmarks/fragment_stages.h"

#include <algorithm>
#include <vector>

#include "render/draw/lens.h"

namespace isolens {

std::function<void(int repeat)> FragmentStages::prepare(std::string_view stage) {
  const bool has_points = stage == "points" || stage.starts_with("composite");
  viewport_ = kernels::Viewport::whole(scene_.width, scene_.height, 1, stage == "raster" ? 1 : 8);
  const size_t slots = viewport_.fragment_count();
  const kernels::FragmentArrays arrays{index_.reserve(slots), zbuf_.reserve(slots),
                                       bary_.reserve(has_points ? 0 : slots), dists_.reserve(slots)};
  const auto rasterize = [=, this](int repeat) {
    backend_.rasterize(batch(has_points, stage == "raster_soft", repeat), viewport_, arrays);
  };
  if (stage != "raster_backward" && !stage.starts_with("composite")) return rasterize;

  // The fragments' own values stand in for gradients, and the normals for features.
  backend_.run([&] { rasterize(0); });
  if (has_points) return prepare_composite(stage == "composite_backward");
  of_projected_.reserve(mesh_.view().capacity.vertices);
  return [=, this](int /*repeat*/) {
    kernels::rasterize_backward(backend_, batch(false, false, 0), 1, viewport_, arrays.index,
                                {arrays.zbuf, arrays.bary, arrays.dists}, of_projected_.data());
  };
}

kernels::Batch FragmentStages::batch(bool has_points, bool is_soft, int repeat) const {
  Scene moved = scene_;
  moved.camera().azimuth += 0.001 * (repeat % 16);
  kernels::Batch batch =
      Lens(moved).batch(moved.volume(moved.surfaces()[0].source)->index_to_world,
                        has_points ? kernels::Primitive::points : kernels::Primitive::triangles);
  batch.mesh = mesh_.view();
  const float pixel = 2 / static_cast<float>(std::min(moved.width, moved.height));
  batch.blur_radius = is_soft ? pixel * pixel : 0;
  batch.clip_barycentric = is_soft;
  return batch;
}

std::function<void(int)> FragmentStages::prepare_composite(bool is_backward) {
  const float radius = batch(true, false, 0).point_radius;
  std::vector<float> alphas = dists_.download(viewport_.fragment_count());
  for (float& alpha : alphas) alpha = 1 - alpha / (radius * radius);
  dists_.upload(alphas);
  const kernels::CompositeInputs<float> inputs{{index_.data(), viewport_.rect.area(), viewport_.layers},
                                               dists_.data(),
                                               reinterpret_cast<const float*>(mesh_.normals.data()),
                                               mesh_.size.vertices};
  image_.reserve(3 * viewport_.rect.area());
  of_features_.reserve(3 * inputs.feature_count);
  const auto composite = [=, this](int /*repeat*/) { kernels::composite(backend_, inputs, image_.data()); };
  if (!is_backward) return composite;
  composite(0);
  return [=, this](int /*repeat*/) {
    kernels::composite_backward(backend_, inputs, image_.data(), zbuf_.data(), of_features_.data());
  };
}

}  // namespace isolens
