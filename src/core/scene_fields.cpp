#include "core/scene_fields.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <climits>
#include <limits>
#include <stdexcept>

#include "core/errors.h"
#include "core/field_access.h"
#include "kernels/shared/feather.h"

namespace isolens {
namespace {

using Values = std::span<const std::string>;
constexpr double unbounded = std::numeric_limits<double>::infinity();

/// The list replaces the scene's surfaces.
void set_levels(const SceneField& field, Values values, Scene& scene) {
  scene.surfaces.resize(std::min(scene.surfaces.size(), values.size()));
  while (scene.surfaces.size() < values.size()) {
    scene.surfaces.push_back({.colour = default_surface_colour(scene.surfaces.size())});
  }
  for (size_t i = 0; i < values.size(); ++i) {
    scene.surfaces[i].level = parse_number(field, values[i]);
    scene.surfaces[i].inside = Inside::above;
  }
}

void set_frame(const SceneField& field, std::string_view text, const Volume* volume, Surface& surface) {
  surface.frame = parse_whole_number(field, text);
  if (volume != nullptr && surface.frame >= volume->frames) {
    reject_value(field, text, fmt::format("a frame of {}, from 0 to {}", volume->name, volume->frames - 1));
  }
}

void set_crop(const SceneField& field, std::string_view text, const Volume* volume, Surface& surface) {
  surface.crop = {};
  if (text == "none") return;
  const auto parts = split_value(field, text, ",", 6);
  const auto index = [&](size_t part) { return parse_whole_number(field, parts[part]); };
  surface.crop = {{index(0), index(1), index(2)}, {index(3), index(4), index(5)}};
  const auto& [first, last] = surface.crop;
  if (smallest(last - first) < 1) reject_value(field, text, "a last voxel beyond the first on each axis");
  if (volume != nullptr && largest(first - volume->voxels(0).dims) > -2) {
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

using enum FieldScope;
using enum FieldArity;

// clang-format off
constexpr auto fields = std::to_array<SceneField>({
    {"level", "L", "The isolevel, in the data's own units. Repeat it for more surfaces.",
     mesh, one_per_surface, -unbounded, unbounded, {set_levels, surface_value<&Surface::level>}},
    {"inside", "above|below|label", "Enclose the values above the level, those below it, or those equal to it.",
     mesh, one_per_surface, 0, 0, surface_member<&Surface::inside>},
    {"frame", "N", "The time point or channel, counted from 0.",
     mesh, one_per_surface, 0, INT_MAX, {set_each_surface<set_frame>, surface_value<&Surface::frame>}},
    {"crop", "X0,Y0,Z0,X1,Y1,Z1", "Keep the voxels from the first index to the last; or none.",
     mesh, one_per_surface, 0, INT_MAX, {set_each_surface<set_crop>, crop_value}},
    {"clip", "A,B,C,D", "Keep the part of the world where Ax + By + Cz + D >= 0; or none.",
     mesh, one, -unbounded, unbounded, {set_clip, clip_value}},
    {"cap", "", "Close the surface at the volume's borders and at the cuts.",
     mesh, none, 0, 0, scene_member<&Scene::cap>},
    {"drop-nan", "", "Leave out the cells that touch NaN, which otherwise counts as below the level.",
     mesh, none, 0, 0, scene_member<&Scene::drop_nan>},
    {"size", "WxH", "The image size in pixels.",
     picture, one, 1, kernels::max_image_side, {set_size, size_value}},
    {"samples", "N", "Samples for each pixel; more give smoother edges.",
     picture, one, 1, kernels::max_samples, scene_member<&Scene::samples>},
    {"mode", "surface|points|both", "Draw the triangles, their vertices as points, or both.",
     picture, one, 0, 0, scene_member<&Scene::mode>},
    {"point-radius", "PIXELS", "The radius of each point.",
     picture, one, 0.25, 64, scene_member<&Scene::point_radius>},
    {"colour", "COLOUR", "The surface's colour: #rrggbb or a name.",
     mesh, one_per_surface, 0, 0, surface_member<&Surface::colour>},
    {"opacity", "A", "From 0 to 1; below 1, what lies behind the surface shows through.",
     mesh, one_per_surface, 0, 1, surface_member<&Surface::opacity>},
    {"layers", "K", "How many of the nearest fragments a pixel keeps; by default 1 when opaque, else 8.",
     picture, one, 1, kernels::max_layers, {set_layers, layers_value}},
    {"compositor", "alpha|sum|norm", "Let near layers hide far ones, add the layers up, or average them.",
     picture, one, 0, 0, scene_member<&Scene::compositor>},
    {"softness", "PIXELS", "Fade out over this distance beyond the silhouette.",
     picture, one, 0, kernels::max_softness, scene_member<&Scene::softness>},
    {"inspect", "none|layer|depth|normal|id|bary|distance|count", "Show the fragments themselves in place of the picture.",
     picture, one, 0, 0, scene_member<&Scene::inspection>},
    {"inspect-layer", "N", "The layer that is inspected, counted from 0 at the front.",
     picture, one, 0, kernels::max_layers - 1, scene_member<&Scene::inspected_layer>},
    {"background", "COLOUR", "What lies behind: #rrggbb, a name, or transparent.",
     picture, one, 0, 0, scene_member<&Scene::background>},
    {"azimuth", "DEG", "The camera's angle about the z axis; 0 looks along +y, at a patient's face.",
     picture, one, -unbounded, unbounded, scene_member<&Scene::camera, &Camera::azimuth>},
    {"elevation", "DEG", "The camera's angle above the horizon.",
     picture, one, -unbounded, unbounded, scene_member<&Scene::camera, &Camera::elevation>},
    {"roll", "DEG", "Turn the picture anticlockwise.",
     picture, one, -unbounded, unbounded, scene_member<&Scene::camera, &Camera::roll>},
    {"zoom", "FACTOR", "Move closer; at 1 the whole volume is in view.",
     picture, one, 0.01, 1000, scene_member<&Scene::camera, &Camera::zoom>},
    {"pan", "X,Y,Z", "Look at a point this far from the volume's centre, in world units.",
     picture, one, -unbounded, unbounded, scene_member<&Scene::camera, &Camera::pan>},
    {"field-of-view", "DEG", "The angle across the image's short side.",
     picture, one, 1, 150, scene_member<&Scene::camera, &Camera::field_of_view>},
    {"orthographic", "", "Project in parallel, with no perspective.",
     picture, none, 0, 0, scene_member<&Scene::camera, &Camera::orthographic>},
    {"gizmo", "", "Show the world's axes; for medical data, the patient's left, right and so on.",
     picture, none, 0, 0, scene_member<&Scene::gizmo>},
    {"scale-bar", "", "Show a bar of a round length. In perspective it is true at the point looked at.",
     picture, none, 0, 0, scene_member<&Scene::scale_bar>},
});
// clang-format on

}  // namespace

std::span<const SceneField> scene_fields() { return fields; }

const SceneField& scene_field(std::string_view name) {
  for (const SceneField& field : fields) {
    if (field.name == name) return field;
  }
  throw std::logic_error(fmt::format("no scene field is named {}", name));
}

void check_settings(const SceneSettings& settings) {
  const auto inside = settings.find("inside");
  const auto is_label = [](const std::string& text) {
    return static_cast<Inside>(parse_choice(scene_field("inside"), text)) == Inside::label;
  };
  if (inside != settings.end() && !settings.contains("level") &&
      std::ranges::any_of(inside->second, is_label)) {
    throw UsageError("--inside label needs the label, as --level");
  }
  Scene without_volume;
  apply_settings(settings, without_volume);
}

void apply_settings(const SceneSettings& settings, Scene& scene) {
  for (const SceneField& field : fields) {
    const auto setting = settings.find(field.name);
    if (setting == settings.end() || (field.arity != none && setting->second.empty())) continue;
    field.access.apply(field, setting->second, scene);
  }
}

}  // namespace isolens
