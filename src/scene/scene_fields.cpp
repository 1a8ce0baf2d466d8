// The fields of the scene as a whole.
#include <climits>

#include "kernels/shared/shade/feather.h"
#include "scene/fields/field_access.h"
#include "scene/fit_colouring.h"

namespace isolens {
namespace {

void set_clip(const SceneField& field, const FieldValue& value, Scene& scene, size_t /*index*/) {
  const auto plane = from_field_value<std::optional<glm::dvec4>>(field, value, scene);
  if (plane && glm::dvec3(*plane) == glm::dvec3(0)) reject_value(field, value, "A, B and C not all zero");
  scene.clip_plane = plane;
}

void set_size(const SceneField& field, const FieldValue& value, Scene& scene, size_t /*index*/) {
  const auto size = from_field_value<glm::ivec2>(field, value, scene);
  scene.width = size.x;
  scene.height = size.y;
}

FieldValue get_size(const Scene& scene, size_t /*index*/) {
  return to_field_value(glm::ivec2(scene.width, scene.height), scene);
}

void set_layers(const SceneField& field, const FieldValue& value, Scene& scene, size_t /*index*/) {
  scene.layers = to_whole_number(field, value);
}

FieldValue get_layers(const Scene& scene, size_t /*index*/) {
  return to_field_value(layer_count(scene), scene);
}

void set_background(const SceneField& field, const FieldValue& value, Scene& scene, size_t /*index*/) {
  scene.background = to_colour(field, value, true);
}

void set_look(const SceneField& field, const FieldValue& value, Scene& scene, size_t /*index*/) {
  scene.look = look_of(to_enum<NamedLook>(field, value));
}

void set_colour_source(const SceneField& field, const FieldValue& value, Scene& scene, size_t /*index*/) {
  scene.colouring.source = to_source(field, value, scene);
  scene.colouring.frame = 0;
}

void set_colour_frame(const SceneField& field, const FieldValue& value, Scene& scene, size_t /*index*/) {
  scene.colouring.frame = to_frame(field, value, scene, scene.colouring.source);
}

void set_colour_by(const SceneField& field, const FieldValue& value, Scene& scene, size_t /*index*/) {
  scene.colouring.by = to_enum<ColourBy>(field, value);
  if (!scene.sources.empty()) fit_colouring(scene);
}

}  // namespace

std::vector<SceneField> Scene::fields() {
  using enum FieldScope;
  using Stage = FieldStage;
  // clang-format off
  return {
      {.name = "clip", .form = "A,B,C,D", .help = "Keep the part of the world where Ax + By + Cz + D >= 0; or none.",
       .access = {set_clip, getter<&Scene::clip_plane>}, .scope = mesh, .is_position = true},
      {.name = "cap", .help = "Close the surface at the volume's borders and at the cuts.",
       .access = member<&Scene::cap>, .scope = mesh},
      {.name = "drop-nan", .help = "Leave out the cells that touch NaN, which otherwise counts as outside the surface.",
       .access = member<&Scene::drop_nan>, .scope = mesh},
      {.name = "wrap", .help = "Continue a periodic grid to the far faces of its cell.",
       .access = member<&Scene::wrap>, .scope = mesh},
      {.name = "clean-cuts", .help = "End a clipped surface exactly at the plane, and show the caps of inner surfaces.",
       .access = member<&Scene::clean_cuts>, .scope = mesh, .storage = FieldStorage::if_changed},
      {.name = "pieces-before-cuts", .help = "Choose the pieces from the whole surface, and crop and clip them afterwards.",
       .access = member<&Scene::pieces_before_cuts>, .scope = mesh, .storage = FieldStorage::if_changed},
      {.name = "cap-voxels", .help = "Show the sliced volume's voxels on the caps of surfaces.",
       .access = member<&Scene::cap_voxels>, .storage = FieldStorage::if_changed},
      {.name = "coordinates", .help = "How positions of medical data are shown, and typed in the other flags. JSON stays LPS.",
       .access = member<&Scene::coordinates>, .scope = mesh, .storage = FieldStorage::if_changed},
      {.name = "size", .form = "WxH", .help = "The image size in pixels.",
       .min = 1, .max = kernels::max_image_side, .access = {set_size, get_size}, .separators = "xX"},
      {.name = "samples", .form = "N", .help = "Samples for each pixel; more give smoother edges.",
       .min = 1, .max = kernels::max_samples, .access = member<&Scene::samples>},
      {.name = "mode", .help = "Draw the triangles, their vertices as points, or both.",
       .access = member<&Scene::mode>},
      {.name = "point-radius", .form = "PIXELS", .help = "The radius of each point.",
       .min = 0.25, .max = 64, .access = member<&Scene::point_radius>},
      {.name = "layers", .form = "K", .help = "How many of the nearest fragments a pixel keeps; by default 1 when opaque, else 8.",
       .min = 1, .max = kernels::max_layers, .access = {set_layers, get_layers}},
      {.name = "compositor", .help = "Let near layers hide far ones, add the layers up, or average them.",
       .access = member<&Scene::compositor>},
      {.name = "softness", .form = "PIXELS", .help = "Fade out over this distance beyond the silhouette.",
       .min = 0, .max = kernels::max_softness, .access = member<&Scene::softness>},
      {.name = "inspect", .help = "Show the fragments themselves in place of the picture.",
       .access = member<&Scene::inspection>},
      {.name = "inspect-layer", .form = "N", .help = "The layer that is inspected, counted from 0 at the front.",
       .min = 0, .max = kernels::max_layers - 1, .access = member<&Scene::inspected_layer>},
      {.name = "background", .form = "COLOUR", .help = "What lies behind: #rrggbb, a name, or transparent.",
       .access = {set_background, getter<&Scene::background>}},
      {.name = "look", .help = "Set the occlusion, the silhouettes and the depth cue together.",
       .access = {set_look, nullptr, enum_form<NamedLook>}, .stage = Stage::preset, .storage = FieldStorage::never},
      {.name = "occlusion", .form = "STRENGTH", .help = "Darken folds and hollows, which less light reaches.",
       .min = 0, .max = 1, .access = member<&Scene::look, &Look::occlusion>},
      {.name = "silhouettes", .form = "STRENGTH", .help = "Draw a dark line where a surface ends in front of another.",
       .min = 0, .max = 1, .access = member<&Scene::look, &Look::silhouettes>},
      {.name = "depth-cue", .form = "STRENGTH", .help = "Fade what is far into the background.",
       .min = 0, .max = 1, .access = member<&Scene::look, &Look::depth_cue>},
      {.name = "colour-by", .help = "Colour by a volume's values, by world z, or by the distance from the centre.",
       .access = {set_colour_by, getter<&Scene::colouring, &Colouring::by>, enum_form<ColourBy>}, .stage = Stage::fitted},
      {.name = "colour-volume", .form = "N", .help = "The volume whose values colour the surfaces, counted from 0.",
       .min = 0, .max = INT_MAX, .access = {set_colour_source, getter<&Scene::colouring, &Colouring::source>}, .stage = Stage::source},
      {.name = "colour-frame", .form = "N", .help = "Its time point or channel; by default, in step with the surface.",
       .min = 0, .max = INT_MAX, .access = {set_colour_frame, getter<&Scene::colouring, &Colouring::frame>}, .stage = Stage::frame},
      {.name = "colour-map", .help = "The colours from low to high. Balance is for signed values.",
       .access = member<&Scene::colouring, &Colouring::map>, .stage = Stage::after_fitting},
      {.name = "colour-range", .form = "LOW,HIGH", .help = "The values at the map's ends; by default, about those on the surface.",
       .access = member<&Scene::colouring, &Colouring::range>, .stage = Stage::after_fitting},
      {.name = "colour-bar", .help = "Show the colour map with its values.",
       .access = member<&Scene::colouring, &Colouring::bar>},
  };
  // clang-format on
}

}  // namespace isolens
