#pragma once

#include <numbers>

#include "io/open/open_volume.h"
#include "scene/scene.h"

namespace isolens::testing {

inline Volume& volume_of(const Scene& scene) {
  return *std::const_pointer_cast<Volume>(scene.first_volume());
}

inline Colour pixel_at(const Image& image, glm::ivec2 pixel) {
  return image.pixels.at(pixel.y * image.width + pixel.x);
}

inline double ball_volume(double radius) { return 4 * std::numbers::pi / 3 * radius * radius * radius; }

// Both scenes have the plain look.

inline Scene sample_scene(const std::string& name) {
  Progress progress;
  Scene scene = make_scene(open_volume(name, progress));
  scene.width = 320;
  scene.height = 201;
  scene.look = {};
  return scene;
}

/// A volume of floats, given as a function of the voxel's index, with one surface at level 0.
template <class ValueAt>
Scene scene_of_field(glm::ivec3 dims, const glm::dmat4& index_to_world, ValueAt value_at) {
  const auto volume = std::make_shared<Volume>();
  volume->dims = dims;
  volume->index_to_world = index_to_world;
  auto* values = reinterpret_cast<float*>(volume->allocate_voxels());
  for (int i = 0; i < dims.x * dims.y * dims.z; ++i) {
    values[i] =
        static_cast<float>(value_at(glm::ivec3(i % dims.x, i / dims.x % dims.y, i / (dims.x * dims.y))));
  }
  volume->preset_surfaces = {{.level = 0}};
  Scene scene = make_scene(volume);
  scene.width = 161;
  scene.height = 121;
  scene.look = {};
  return scene;
}

}  // namespace isolens::testing
