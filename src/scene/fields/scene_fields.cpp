#include "scene/fields/scene_fields.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <climits>
#include <limits>
#include <stdexcept>

#include "base/errors.h"
#include "kernels/shared/shade/feather.h"
#include "scene/fields/field_access.h"
#include "scene/fields/field_setters.h"
#include "scene/scene_volumes.h"

namespace isolens {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

using namespace field_setters;
using enum FieldScope;
using enum FieldArity;

// clang-format off
constexpr auto fields = std::to_array<SceneField>({
    {"level", "L", "The isolevel: in the data's own units, or as 3sigma, 99%, 80%enclosed, skin or bone. Repeat it for more surfaces.",
     mesh, one_per_surface, -unbounded, unbounded, {set_levels, surface_value<&Surface::level>}},
    {"surface-volume", "N", "The volume that the surface comes from: 0 is INPUT, 1 the first that was added, and so on.",
     mesh, one_per_surface, 0, INT_MAX, {set_surface_volumes, surface_value<&Surface::volume>}, false},
    {"inside", "above|below|label", "Enclose the values above the level, those below it, or those equal to it.",
     mesh, one_per_surface, 0, 0, surface_member<&Surface::inside>},
    {"frame", "N", "The time point or channel, counted from 0.",
     mesh, one_per_surface, 0, INT_MAX, {set_each_surface<set_frame>, surface_value<&Surface::frame>}},
    {"crop", "X0,Y0,Z0,X1,Y1,Z1", "Keep the voxels from the first index to the last; or none.",
     mesh, one_per_surface, 0, INT_MAX, {set_each_surface<set_crop>, crop_value}},
    {"visible", "true|false", "Whether the surface is shown.",
     mesh, one_per_surface, 0, 0, surface_member<&Surface::visible>},
    {"smooth", "SIGMA", "Blur the volume first, by a Gaussian of this many voxels of its finest axis.",
     mesh, one_per_surface, 0, 8, surface_member<&Surface::smoothing>},
    {"min-piece", "LENGTH", "Hide the pieces that span less than this along every axis, in world units.",
     mesh, one_per_surface, 0, unbounded, surface_member<&Surface::pieces, &PieceFilter::min_size>},
    {"keep", "all|largest|nearest", "Keep every piece, the one of the greatest area, or the one nearest to a point.",
     mesh, one_per_surface, 0, 0, surface_member<&Surface::pieces, &PieceFilter::keep>},
    {"keep-point", "X,Y,Z", "That point, in world coordinates.",
     mesh, one_per_surface, -unbounded, unbounded, surface_member<&Surface::pieces, &PieceFilter::point>},
    {"clip", "A,B,C,D", "Keep the part of the world where Ax + By + Cz + D >= 0; or none.",
     mesh, one, -unbounded, unbounded, {set_clip, clip_value}},
    {"cap", "", "Close the surface at the volume's borders and at the cuts.",
     mesh, none, 0, 0, scene_member<&Scene::cap>},
    {"drop-nan", "", "Leave out the cells that touch NaN, which otherwise counts as below the level.",
     mesh, none, 0, 0, scene_member<&Scene::drop_nan>},
    {"wrap", "", "Continue a periodic grid to the far faces of its cell.",
     mesh, none, 0, 0, scene_member<&Scene::wrap>},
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
    {"look", "plain|soft|outline|deep", "Set the occlusion, the silhouettes and the depth cue together.",
     picture, one, 0, 0, {set_look, nullptr}},
    {"occlusion", "STRENGTH", "Darken folds and hollows, which less light reaches.",
     picture, one, 0, 1, scene_member<&Scene::look, &Look::occlusion>},
    {"silhouettes", "STRENGTH", "Draw a dark line where a surface ends in front of another.",
     picture, one, 0, 1, scene_member<&Scene::look, &Look::silhouettes>},
    {"depth-cue", "STRENGTH", "Fade what is far into the background.",
     picture, one, 0, 1, scene_member<&Scene::look, &Look::depth_cue>},
    {"colour-volume", "N", "The volume whose values colour the surfaces, counted from 0.",
     picture, one, 0, INT_MAX, {set_colour_volume, scene_value<&Scene::colouring, &Colouring::volume>}},
    {"colour-frame", "N", "Its time point or channel.",
     picture, one, 0, INT_MAX, {set_colour_frame, scene_value<&Scene::colouring, &Colouring::frame>}},
    {"mapped", "true|false", "Whether the surface takes the colour map, when there is one.",
     picture, one_per_surface, 0, 0, surface_member<&Surface::mapped>},
    {"colour-by", "none|volume|height|radius", "Colour by a volume's values, by world z, or by the distance from the centre.",
     picture, one, 0, 0, {set_colour_by, scene_value<&Scene::colouring, &Colouring::by>}},
    {"colour-map", "ocean|ember|balance|spectrum|grey", "The colours from low to high. Balance is for signed values.",
     picture, one, 0, 0, scene_member<&Scene::colouring, &Colouring::map>},
    {"colour-range", "LOW,HIGH", "The values at the map's ends; by default, about those on the surface.",
     picture, one, -unbounded, unbounded, scene_member<&Scene::colouring, &Colouring::range>},
    {"colour-bar", "", "Show the colour map with its values.",
     picture, none, 0, 0, scene_member<&Scene::colouring, &Colouring::bar>},
    {"atoms", "", "Show the atoms that the file lists, and their bonds.",
     picture, none, 0, 0, scene_member<&Scene::atoms>},
    {"slice-volume", "N", "The volume that is sliced, counted from 0.",
     picture, one, 0, INT_MAX, {set_slice_volume, scene_value<&Scene::slices, &Slices::volume>}},
    {"slices", "", "Show three slices beside the surfaces, with their contours.",
     picture, none, 0, 0, scene_member<&Scene::slices, &Slices::views>},
    {"slice-cursor", "I,J,K", "The voxel that the slices pass through.",
     picture, one, 0, INT_MAX, {set_slice_cursor, scene_value<&Scene::slices, &Slices::cursor>}},
    {"slice-window", "LOW,HIGH", "The values that a slice shows as black and as white.",
     picture, one, -unbounded, unbounded, scene_member<&Scene::slices, &Slices::window>},
    {"slice-zoom", "FACTOR", "Magnify the slice views; at 1 they show the whole volume.",
     picture, one, 1, 200, scene_member<&Scene::slices, &Slices::zoom>},
    {"slice-pan", "I,J,K", "Centre the slice views this many voxels from the middle of the volume.",
     picture, one, -unbounded, unbounded, {set_slice_pan, scene_value<&Scene::slices, &Slices::pan>}},
    {"slice-mip", "none|x|y|xy|z|xz|yz|xyz", "Along these voxel axes, show the greatest value in place of a slice.",
     picture, one, 0, 0, scene_member<&Scene::slices, &Slices::projected>},
    {"slice-planes", "none|x|y|xy|z|xz|yz|xyz", "Draw the slices across these voxel axes among the surfaces.",
     picture, one, 0, 0, scene_member<&Scene::slices, &Slices::in_3d>},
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
    {"ruler", "X0,Y0,Z0,X1,Y1,Z1", "Show the distance between two points in world coordinates; or none.",
     picture, one, -unbounded, unbounded, {set_ruler, ruler_value}},
});
// clang-format on

/// A level in sigmas depends on the volume, the inside and the frame; this is the last of those.
constexpr std::string_view last_before_levels = "frame";

void attempt(std::string_view flag, Scene& scene, const SettingOptions& options,
             const std::function<void()>& change) {
  const Scene before = options.on_error ? scene : Scene();
  try {
    change();
  } catch (const UsageError& error) {
    if (!options.on_error) throw;
    scene = before;
    options.on_error(flag, error.what());
  }
}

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
  if (settings.contains("surface-volume") && !settings.contains("level"))
    throw UsageError("--surface-volume needs the surfaces' levels, as --level");
  Scene without_volume;
  apply_settings(settings, without_volume);
}

void apply_settings(const SceneSettings& settings, Scene& scene, const SettingOptions& options) {
  const auto levels = settings.find("level");
  const bool has_levels = levels != settings.end() && !levels->second.empty();
  const size_t kept = settings.contains("surface-volume") ? 0 : options.added_surfaces;
  const std::vector<Surface> added(scene.surfaces.end() - static_cast<ptrdiff_t>(kept), scene.surfaces.end());
  scene.surfaces.resize(scene.surfaces.size() - kept);

  for (const SceneField& field : fields) {
    const auto setting = settings.find(field.name);
    if (setting != settings.end() && (field.arity == none || !setting->second.empty()))
      attempt(field.name, scene, options, [&] { field.access.apply(field, setting->second, scene); });
    if (field.name != last_before_levels) continue;
    for (size_t i = 0; has_levels && i < levels->second.size(); ++i)
      attempt("level", scene, options,
              [&] { resolve_level(levels->second[i], scene, i, settings.contains("inside")); });
    for (Surface surface : added) {
      if (std::ranges::count(scene.surfaces, surface.colour, &Surface::colour) > 0)
        surface.colour = unused_surface_colour(scene);
      scene.surfaces.push_back(surface);
    }
  }
}

}  // namespace isolens
