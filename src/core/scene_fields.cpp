#include "core/scene_fields.h"

#include <algorithm>
#include <array>
#include <climits>

#include <format>
#include <limits>
#include <stdexcept>

#include "core/errors.h"
#include "core/field_values.h"
#include "kernels/shared/feather.h"

namespace isolens {
namespace {

using Values = std::span<const std::string>;
constexpr double unbounded = std::numeric_limits<double>::infinity();

template <double Camera::* Member>
void set_camera_number(const SceneField& field, Values values, Scene& scene) {
  scene.camera.*Member = parse_number(field, values.back());
}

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

/// Values pair with surfaces in order, and one value serves all.
template <void (*Set)(const SceneField&, std::string_view, const Volume*, Surface&)>
void set_each_surface(const SceneField& field, Values values, Scene& scene) {
  if (scene.volumes.empty()) {
    Surface unused;
    for (const std::string& value : values) Set(field, value, nullptr, unused);
    return;
  }
  if (values.size() != 1 && values.size() != scene.surfaces.size()) {
    throw UsageError(
        std::format("--{} was given {} times for {} surface(s): give it once, or once for each --level",
                    field.name, values.size(), scene.surfaces.size()));
  }
  for (size_t i = 0; i < scene.surfaces.size(); ++i) {
    Surface& surface = scene.surfaces[i];
    Set(field, values[values.size() == 1 ? 0 : i], scene.volumes[surface.volume].get(), surface);
  }
}

void set_inside(const SceneField& field, std::string_view text, const Volume* /*volume*/, Surface& surface) {
  surface.inside = static_cast<Inside>(parse_choice(field, text));
}

void set_colour(const SceneField& field, std::string_view text, const Volume* /*volume*/, Surface& surface) {
  surface.colour = parse_colour(field, text, false);
}

void set_opacity(const SceneField& field, std::string_view text, const Volume* /*volume*/, Surface& surface) {
  surface.opacity = parse_number(field, text);
}

void set_frame(const SceneField& field, std::string_view text, const Volume* volume, Surface& surface) {
  surface.frame = parse_whole_number(field, text);
  if (volume != nullptr && surface.frame >= volume->frames) {
    reject_value(field, text, std::format("a frame of {}, from 0 to {}", volume->name, volume->frames - 1));
  }
}

void set_crop(const SceneField& field, std::string_view text, const Volume* volume, Surface& surface) {
  const auto parts = split_value(field, text, ",", 6);
  const auto index = [&](size_t part) { return parse_whole_number(field, parts[part]); };
  surface.crop = {{index(0), index(1), index(2)}, {index(3), index(4), index(5)}};
  const auto& [first, last] = surface.crop;
  if (smallest(last - first) < 1) reject_value(field, text, "a last voxel beyond the first on each axis");
  if (volume != nullptr && largest(first - volume->voxels(0).dims) > -2) {
    const glm::ivec3 dims = volume->dims;
    reject_value(field, text, std::format("a box that overlaps the {}x{}x{} voxels", dims.x, dims.y, dims.z));
  }
}

void set_clip(const SceneField& field, Values values, Scene& scene) {
  const auto parts = split_value(field, values.back(), ",", 4);
  glm::dvec4 plane{};
  for (int i = 0; i < 4; ++i) plane[i] = parse_number(field, parts[i]);
  if (glm::dvec3(plane) == glm::dvec3(0)) reject_value(field, values.back(), "A, B and C not all zero");
  scene.clip_plane = plane;
}

void set_pan(const SceneField& field, Values values, Scene& scene) {
  const auto parts = split_value(field, values.back(), ",", 3);
  for (int i = 0; i < 3; ++i) scene.camera.pan[i] = parse_number(field, parts[i]);
}

void set_size(const SceneField& field, Values values, Scene& scene) {
  const auto parts = split_value(field, values.back(), "xX", 2);
  scene.width = parse_whole_number(field, parts[0]);
  scene.height = parse_whole_number(field, parts[1]);
}

using enum FieldScope;
using enum FieldArity;

constexpr auto fields = std::to_array<SceneField>({
    {"level", "L", "The isolevel, in the data's own units. Repeat it for more surfaces.", mesh,
     one_per_surface, -unbounded, unbounded, set_levels},
    {"inside", "above|below|label",
     "Enclose the values above the level, those below it, or those equal to it.", mesh, one_per_surface, 0, 0,
     set_each_surface<set_inside>},
    {"frame", "N", "The time point or channel, counted from 0.", mesh, one_per_surface, 0, INT_MAX,
     set_each_surface<set_frame>},
    {"crop", "X0,Y0,Z0,X1,Y1,Z1", "Keep the voxels from the first index to the last.", mesh, one_per_surface,
     0, INT_MAX, set_each_surface<set_crop>},
    {"clip", "A,B,C,D", "Keep the part of the world where Ax + By + Cz + D >= 0.", mesh, one, -unbounded,
     unbounded, set_clip},
    {"cap", "", "Close the surface at the volume's borders and at the cuts.", mesh, none, 0, 0,
     [](const SceneField&, Values, Scene& scene) { scene.cap = true; }},
    {"drop-nan", "", "Leave out the cells that touch NaN, which otherwise counts as below the level.", mesh,
     none, 0, 0, [](const SceneField&, Values, Scene& scene) { scene.drop_nan = true; }},
    {"size", "WxH", "The image size in pixels.", picture, one, 1, kernels::max_image_side, set_size},
    {"samples", "N", "Samples for each pixel; more give smoother edges.", picture, one, 1,
     kernels::max_samples,
     [](const SceneField& field, Values values, Scene& scene) {
       scene.samples = parse_whole_number(field, values.back());
     }},
    {"mode", "surface|points|both", "Draw the triangles, their vertices as points, or both.", picture, one, 0,
     0,
     [](const SceneField& field, Values values, Scene& scene) {
       scene.mode = static_cast<DrawMode>(parse_choice(field, values.back()));
     }},
    {"point-radius", "PIXELS", "The radius of each point.", picture, one, 0.25, 64,
     [](const SceneField& field, Values values, Scene& scene) {
       scene.point_radius = parse_number(field, values.back());
     }},
    {"colour", "COLOUR", "The surface's colour: #rrggbb or a name.", picture, one_per_surface, 0, 0,
     set_each_surface<set_colour>},
    {"opacity", "A", "From 0 to 1; below 1, what lies behind the surface shows through.", picture,
     one_per_surface, 0, 1, set_each_surface<set_opacity>},
    {"layers", "K", "How many of the nearest fragments a pixel keeps; by default 1 when opaque, else 8.",
     picture, one, 1, kernels::max_layers,
     [](const SceneField& field, Values values, Scene& scene) {
       scene.layers = parse_whole_number(field, values.back());
     }},
    {"compositor", "alpha|sum|norm", "Let near layers hide far ones, add the layers up, or average them.",
     picture, one, 0, 0,
     [](const SceneField& field, Values values,
        Scene& scene) { scene.compositor = static_cast<Compositor>(parse_choice(field, values.back())); }},
    {"softness", "PIXELS", "Fade out over this distance beyond the silhouette.", picture, one, 0,
     kernels::max_softness,
     [](const SceneField& field, Values values,
        Scene& scene) { scene.softness = parse_number(field, values.back()); }},
    {"inspect", "none|layer|depth|normal|id|bary|distance|count",
     "Show the fragments themselves in place of the picture.", picture, one, 0, 0,
     [](const SceneField& field, Values values, Scene& scene) {
       scene.inspection = static_cast<Inspection>(parse_choice(field, values.back()));
     }},
    {"inspect-layer", "N", "The layer that is inspected, counted from 0 at the front.", picture, one, 0,
     kernels::max_layers - 1,
     [](const SceneField& field, Values values,
        Scene& scene) { scene.inspected_layer = parse_whole_number(field, values.back()); }},
    {"background", "COLOUR", "What lies behind: #rrggbb, a name, or transparent.", picture, one, 0, 0,
     [](const SceneField& field, Values values, Scene& scene) {
       scene.background = parse_colour(field, values.back(), true);
     }},
    {"azimuth", "DEG", "The camera's angle about the z axis; 0 looks along +y, at a patient's face.", picture,
     one, -unbounded, unbounded, set_camera_number<&Camera::azimuth>},
    {"elevation", "DEG", "The camera's angle above the horizon.", picture, one, -unbounded, unbounded,
     set_camera_number<&Camera::elevation>},
    {"roll", "DEG", "Turn the picture anticlockwise.", picture, one, -unbounded, unbounded,
     set_camera_number<&Camera::roll>},
    {"zoom", "FACTOR", "Move closer; at 1 the whole volume is in view.", picture, one, 0.01, 1000,
     set_camera_number<&Camera::zoom>},
    {"pan", "X,Y,Z", "Look at a point this far from the volume's centre, in world units.", picture, one,
     -unbounded, unbounded, set_pan},
    {"field-of-view", "DEG", "The angle across the image's short side.", picture, one, 1, 150,
     set_camera_number<&Camera::field_of_view>},
    {"orthographic", "", "Project in parallel, with no perspective.", picture, none, 0, 0,
     [](const SceneField&, Values, Scene& scene) { scene.camera.orthographic = true; }},
});

}  // namespace

std::span<const SceneField> scene_fields() { return fields; }

const SceneField& scene_field(std::string_view name) {
  for (const SceneField& field : fields) {
    if (field.name == name) return field;
  }
  throw std::logic_error(std::format("no scene field is named {}", name));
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
    field.apply(field, setting->second, scene);
  }
}

}  // namespace isolens
