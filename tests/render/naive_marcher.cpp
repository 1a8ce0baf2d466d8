#include "tests/render/naive_marcher.h"

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <numeric>

#include "kernels/shared/filters/sample_voxels.h"
#include "kernels/shared/march/light_sample.h"
#include "render/to_kernel.h"
#include "scene/views/framing.h"
#include "volume/positions.h"
#include "volume/slice_plane.h"

namespace isolens::testing {
namespace {

glm::dvec3 to_linear(glm::dvec3 colour) {
  for (int part = 0; part < 3; ++part)
    colour[part] =
        colour[part] <= 0.04045 ? colour[part] / 12.92 : std::pow((colour[part] + 0.055) / 1.055, 2.4);
  return colour;
}

uint8_t to_code(double linear) {
  linear = std::min(linear, 1.0);
  return static_cast<uint8_t>(
      std::lround(255 * (linear <= 0.0031308 ? linear * 12.92 : 1.055 * std::pow(linear, 1 / 2.4) - 0.055)));
}

/// It is NaN wherever nothing is drawn.
double value_at(const Scene& scene, const VolumeRendering& rendering, const kernels::Voxels& voxels,
                const glm::dvec3& world) {
  if (scene.clip_plane && glm::dot(*scene.clip_plane, glm::dvec4(world, 1)) < 0) return NAN;
  const Volume& volume = *scene.volume(rendering.source);
  const glm::dvec3 place = voxel_position(volume, world);
  glm::ivec3 first{};
  for (int axis = 0; axis < 3; ++axis) {
    const int last = std::min(component(rendering.crop.last, axis), volume.dims[axis] - 1);
    if (place[axis] < component(rendering.crop.first, axis) || place[axis] > last) return NAN;
    first[axis] = std::min(static_cast<int>(place[axis]), volume.dims[axis] - 2);
  }
  double sum = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::ivec3 voxel = first + glm::ivec3(corner & 1, corner >> 1 & 1, corner >> 2);
    const glm::dvec3 weights = 1.0 - glm::abs(place - glm::dvec3(voxel));
    sum += weights.x * weights.y * weights.z * kernels::voxel_value(voxels, {voxel.x, voxel.y, voxel.z});
  }
  return sum;
}

/// From three to six voxels behind the face of the grid that a ray came in by, its normal gives way.
glm::dvec3 with_entry_face(const Volume& volume, const glm::dvec3& point, const glm::dvec3& direction,
                           const glm::dvec3& normal) {
  const glm::dmat3 to_voxels = glm::inverse(glm::dmat3(volume.index_to_world));
  const glm::dvec3 step = glm::normalize(to_voxels * direction);
  const glm::dvec3 place = voxel_position(volume, point);
  double depth = HUGE_VAL;
  glm::dvec3 face(0);
  for (int axis = 0; axis < 3; ++axis) {
    const double behind = (place[axis] - (step[axis] > 0 ? 0 : volume.dims[axis] - 1)) / step[axis];
    const bool is_nearer = behind >= 0 && behind < depth;
    if (!is_nearer) continue;
    depth = behind;
    face = glm::normalize(glm::transpose(to_voxels)[axis] * -step[axis]);
  }
  return glm::mix(face, normal, std::clamp(depth / 3 - 1, 0.0, 1.0));
}

struct Light {
  glm::dvec3 colour{0};
  double clear = 1;
};

class Marcher {
 public:
  Marcher(const Scene& scene, double step) : scene_(scene), bounds_(bounding_sphere(scene)) {
    for (const VolumeRendering& rendering : scene.renderings()) {
      const Volume& volume = *scene.volume(rendering.source);
      frames_.push_back(volume.load_frame(rendering.frame));
      spacings_.push_back(smallest_spacing(volume));
      const glm::dvec2 window = first_window(volume, rendering.frame);
      full_slopes_.push_back(0.012 * (window.y - window.x) / spacings_.back());
      length_ = std::min(length_, step * spacings_.back());
    }
  }

  Light along(const Ray& ray) const {
    const double middle = glm::dot(bounds_.centre - ray.origin, ray.direction);
    const double start =
        scene_.camera().orthographic ? middle - bounds_.radius : std::max(middle - bounds_.radius, 0.0);
    const VolumeRendering& first = scene_.renderings().front();
    Light light;
    std::vector<double> values;
    for (int step = 0; start + step * length_ < middle + bounds_.radius; ++step) {
      const glm::dvec3 point = ray.origin + ray.direction * (start + (step + 0.5) * length_);
      if (first.mode == VolumeMode::composite) {
        add_step(point, ray.direction, light);
      } else if (const double value = value_at(scene_, first, frames_[0].voxels(), point);
                 !std::isnan(value)) {
        values.push_back(value);
      }
    }
    if (values.empty()) return light;
    double value = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
    if (first.mode != VolumeMode::mean)
      value = first.mode == VolumeMode::maximum ? std::ranges::max(values) : std::ranges::min(values);
    const TransferValue found = transfer_at(first.transfer, value);
    return {to_linear(found.colour) * found.opacity, 1 - found.opacity};
  }

 private:
  /// Only the formula of the light is the kernels' own. The normal is the gradient of the interpolated
  /// values.
  glm::dvec3 lit(size_t index, const glm::dvec3& point, const glm::dvec3& direction,
                 const glm::dvec3& colour) const {
    const VolumeRendering& rendering = scene_.renderings()[index];
    if (rendering.light == VolumeLight::none) return colour;
    const glm::dmat3 axes(scene_.volume(rendering.source)->index_to_world);
    const auto value_beside = [&](const glm::dvec3& step) {
      return value_at(scene_, rendering, frames_[index].voxels(), point + step);
    };
    glm::dvec3 gradient(0);
    for (int axis = 0; axis < 3; ++axis) {
      const double own = value_beside(glm::dvec3(0));
      const double before = value_beside(-axes[axis]);
      const double after = value_beside(axes[axis]);
      gradient[axis] =
          std::isnan(before) ? after - own : (std::isnan(after) ? own - before : (after - before) / 2);
    }
    glm::dvec3 normal = gradient * glm::inverse(axes) / -full_slopes_[index];
    normal /= std::max(glm::length(normal), 1.0);
    normal = with_entry_face(*scene_.volume(rendering.source), point, direction, normal);
    const CameraPose pose = place_camera(scene_.camera(), bounds_);
    const kernels::Float3 in_view = to_kernel(normal * glm::dmat3(-pose.right, pose.up, pose.forward));
    const kernels::Float3 key = kernels::toward_key_light;
    const kernels::Float3 eye{0, 0, -1};
    const auto [red, green, blue] =
        kernels::light_sample({}, {key, eye, normalised(key + eye)}, {to_kernel(colour), 1}, {}, in_view);
    return {red, green, blue};
  }

  void add_step(const glm::dvec3& point, const glm::dvec3& direction, Light& light) const {
    glm::dvec3 emission(0);
    double depth = 0;
    for (size_t index = 0; index < frames_.size(); ++index) {
      const VolumeRendering& rendering = scene_.renderings()[index];
      const double value = value_at(scene_, rendering, frames_[index].voxels(), point);
      if (std::isnan(value)) continue;
      const TransferValue found = transfer_at(rendering.transfer, value);
      const double own = -std::log1p(-found.opacity) * length_ / spacings_[index];
      if (own > 0) emission += lit(index, point, direction, to_linear(found.colour)) * own;
      depth += own;
    }
    if (depth == 0) return;
    light.colour += emission / depth * -std::expm1(-depth) * light.clear;
    light.clear *= std::exp(-depth);
  }

  const Scene& scene_;
  BoundingSphere bounds_;
  std::vector<FrameVoxels> frames_;
  std::vector<double> spacings_, full_slopes_;
  double length_ = HUGE_VAL;
};

}  // namespace

Image march_naively(const Scene& scene, double step) {
  const Marcher marcher(scene, step);
  const Framing framing(scene);
  const Colour behind = scene.background;
  const glm::dvec3 backdrop = to_linear(glm::dvec3(behind.red, behind.green, behind.blue) / 255.0);
  Image image{scene.width, scene.height, {}};
  for (int row = 0; row < scene.height; ++row) {
    for (int column = 0; column < scene.width; ++column) {
      const Light light = marcher.along(framing.ray_through({column + 0.5, row + 0.5}));
      const glm::dvec3 colour = light.colour + backdrop * light.clear;
      image.pixels.push_back({to_code(colour.x), to_code(colour.y), to_code(colour.z)});
    }
  }
  return image;
}

double psnr(const Image& one, const Image& other) {
  double squares = 0;
  for (size_t pixel = 0; pixel < one.pixels.size(); ++pixel) {
    const Colour a = one.pixels[pixel];
    const Colour b = other.pixels.at(pixel);
    for (const int difference : {a.red - b.red, a.green - b.green, a.blue - b.blue})
      squares += difference * difference;
  }
  return 10 * std::log10(255.0 * 255 * 3 * static_cast<double>(one.pixels.size()) / squares);
}

}  // namespace isolens::testing
