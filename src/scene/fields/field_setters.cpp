#include "scene/fields/field_setters.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <climits>
#include <glm/common.hpp>
#include <utility>

#include "scene/colouring.h"
#include "scene/fields/field_access.h"
#include "scene/looks.h"
#include "scene/scene_volumes.h"
#include "scene/views/slice_layout.h"
#include "volume/label_map.h"
#include "volume/levels/typed_level.h"

namespace isolens::field_setters {
namespace {

/// Null while the settings are checked with no volume loaded.
const Volume* volume_or_null(const Scene& scene, int index) {
  return scene.volumes.empty() ? nullptr : scene.volumes[index].get();
}

int parse_volume(const SceneField& field, std::string_view text, const Scene& scene) {
  const int index = parse_whole_number(field, text);
  if (!scene.volumes.empty() && index >= std::ssize(scene.volumes))
    reject_value(field, text, fmt::format("a volume of the scene, from 0 to {}", scene.volumes.size() - 1));
  return index;
}

int parse_frame(const SceneField& field, std::string_view text, const Volume* volume) {
  const int frame = parse_whole_number(field, text);
  if (volume != nullptr && frame >= volume->frames)
    reject_value(field, text, fmt::format("a frame of {}, from 0 to {}", volume->name, volume->frames - 1));
  return frame;
}

}  // namespace

void set_levels(const SceneField& field, Values values, Scene& scene) {
  scene.surfaces.resize(std::min(scene.surfaces.size(), values.size()));
  while (scene.surfaces.size() < values.size()) {
    scene.surfaces.push_back({.colour = default_surface_colour(scene.surfaces.size())});
  }
  for (size_t i = 0; i < values.size(); ++i) {
    const std::optional<TypedLevel> typed = parse_level(values[i]);
    if (!typed) reject_value(field, values[i], level_forms);
    if (typed->unit == LevelUnit::value) scene.surfaces[i].level = typed->number;
    scene.surfaces[i].inside = Inside::above;
  }
}

void resolve_level(std::string_view text, Scene& scene, size_t surface, bool keeps_inside) {
  const std::optional<TypedLevel> typed = parse_level(text);
  if (!typed || scene.volumes.empty() || surface >= scene.surfaces.size()) return;
  Surface& changed = scene.surfaces[surface];
  try {
    Progress progress;
    const Isolevel resolved = isolens::resolve_level(*typed, changed.inside, *scene.volumes[changed.volume],
                                                     changed.frame, progress);
    changed.level = resolved.level;
    if (!keeps_inside) changed.inside = resolved.inside;
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("--level: '{}' cannot be used: {}", text, error.what()));
  }
}

void set_surface_volumes(const SceneField& field, Values values, Scene& scene) {
  for (const std::string& value : values) parse_volume(field, value, scene);
  if (scene.volumes.empty()) return;
  check_one_for_each(field, values, scene);
  for (size_t i = 0; i < scene.surfaces.size(); ++i) {
    Surface& surface = scene.surfaces[i];
    const int volume = parse_volume(field, values[values.size() == 1 ? 0 : i], scene);
    if (std::exchange(surface.volume, volume) == volume) continue;
    surface.frame = 0;
    surface.crop = {};
  }
}

void set_frame(const SceneField& field, std::string_view text, const Volume* volume, Surface& surface) {
  surface.frame = parse_frame(field, text, volume);
}

void set_crop(const SceneField& field, std::string_view text, const Volume* volume, Surface& surface) {
  surface.crop = {};
  if (text == "none") return;
  const auto parts = split_value(field, text, ",", 6);
  const auto index = [&](size_t part) { return parse_whole_number(field, parts[part]); };
  surface.crop = {{index(0), index(1), index(2)}, {index(3), index(4), index(5)}};
  const auto& [first, last] = surface.crop;
  if (smallest(last - first) < 1) reject_value(field, text, "a last voxel beyond the first on each axis");
  if (volume != nullptr && largest(first - volume->grid()) > -2) {
    const glm::ivec3 dims = volume->dims;
    reject_value(field, text, fmt::format("a box that overlaps the {}x{}x{} voxels", dims.x, dims.y, dims.z));
  }
}

FieldValue crop_value(const SceneField& /*field*/, const Scene& scene, size_t surface) {
  const kernels::CropBox& crop = scene.surfaces[surface].crop;
  if (crop == kernels::CropBox{}) return {};
  const std::array indices{crop.first.x, crop.first.y, crop.first.z, crop.last.x, crop.last.y, crop.last.z};
  return std::vector<double>(indices.begin(), indices.end());
}

void set_clip(const SceneField& field, Values values, Scene& scene) {
  scene.clip_plane.reset();
  if (values.back() == "none") return;
  const auto plane = parse_as<glm::dvec4>(field, values.back());
  if (glm::dvec3(plane) == glm::dvec3(0)) reject_value(field, values.back(), "A, B and C not all zero");
  scene.clip_plane = plane;
}

FieldValue clip_value(const SceneField& field, const Scene& scene, size_t /*surface*/) {
  return scene.clip_plane ? to_field_value(field, *scene.clip_plane) : FieldValue();
}

void set_size(const SceneField& field, Values values, Scene& scene) {
  const auto parts = split_value(field, values.back(), "xX", 2);
  scene.width = parse_whole_number(field, parts[0]);
  scene.height = parse_whole_number(field, parts[1]);
}

FieldValue size_value(const SceneField& field, const Scene& scene, size_t /*surface*/) {
  return to_field_value(field, glm::dvec2(scene.width, scene.height));
}

void set_layers(const SceneField& field, Values values, Scene& scene) {
  scene.layers = parse_whole_number(field, values.back());
}

FieldValue layers_value(const SceneField& field, const Scene& scene, size_t /*surface*/) {
  return to_field_value(field, layer_count(scene));
}

void set_look(const SceneField& field, Values values, Scene& scene) {
  scene.look = named_looks[parse_choice(field, values.back())].look;
}

void set_colour_volume(const SceneField& field, Values values, Scene& scene) {
  scene.colouring.volume = parse_volume(field, values.back(), scene);
  scene.colouring.frame = 0;
}

void set_colour_frame(const SceneField& field, Values values, Scene& scene) {
  scene.colouring.frame = parse_frame(field, values.back(), volume_or_null(scene, scene.colouring.volume));
}

void set_colour_by(const SceneField& field, Values values, Scene& scene) {
  scene.colouring.by = parse_as<ColourBy>(field, values.back());
  if (!scene.volumes.empty()) fit_colouring(scene);
}

void set_slice_volume(const SceneField& field, Values values, Scene& scene) {
  const int volume = parse_volume(field, values.back(), scene);
  if (!scene.volumes.empty() && volume != scene.slices.volume) slice_afresh(scene, volume);
  scene.slices.volume = volume;
}

void set_slice_cursor(const SceneField& field, Values values, Scene& scene) {
  const auto cursor = parse_as<glm::ivec3>(field, values.back());
  const Volume* const volume = volume_or_null(scene, scene.slices.volume);
  // A baseline may be given a smaller volume, which matters only if the slices are shown.
  const glm::ivec3 dims = volume == nullptr ? glm::ivec3(INT_MAX) : volume->dims;
  scene.slices.cursor = glm::min(cursor, dims - 1);
  if (scene.slices.views && scene.slices.cursor != cursor)
    reject_value(field, values.back(), fmt::format("one of the {}x{}x{} voxels", dims.x, dims.y, dims.z));
}

void set_slice_pan(const SceneField& field, Values values, Scene& scene) {
  const auto pan = parse_as<glm::dvec3>(field, values.back());
  scene.slices.pan = pan;
  const Volume* const volume = volume_or_null(scene, scene.slices.volume);
  if (volume == nullptr) return;
  scene.slices.pan = slice_pan(scene);
  if (!scene.slices.views || scene.slices.pan == pan) return;
  const glm::dvec3 reach = glm::dvec3(volume->dims) / 2.0;
  reject_value(field, values.back(),
               fmt::format("at most {},{},{} voxels either way", reach.x, reach.y, reach.z));
}

void set_ruler(const SceneField& field, Values values, Scene& scene) {
  scene.ruler.reset();
  if (values.back() == "none") return;
  const auto parts = split_value(field, values.back(), ",", 6);
  const auto number = [&](size_t part) { return parse_number(field, parts[part]); };
  scene.ruler = {{number(0), number(1), number(2)}, {number(3), number(4), number(5)}};
}

FieldValue ruler_value(const SceneField& /*field*/, const Scene& scene, size_t /*surface*/) {
  if (!scene.ruler) return {};
  const auto& [from, to] = *scene.ruler;
  return std::vector{from.x, from.y, from.z, to.x, to.y, to.z};
}

}  // namespace isolens::field_setters
