// The fields of the scene as a whole.
#include <climits>

#include "base/setting_error.h"
#include "kernels/shared/shade/feather.h"
#include "scene/fields/field_access.h"
#include "scene/time/movie.h"
#include "scene/time/series.h"
#include "scene/views/panels.h"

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

void set_step(const SceneField& field, const FieldValue& value, Scene& scene, size_t /*index*/) {
  SceneField limited = field;
  if (!scene.sources.empty()) limited.max = series_steps(scene) - 1;
  const double position = to_number(limited, value);
  if (!scene.sources.empty()) show_step(scene, position);
}

void set_moment(const SceneField& field, const FieldValue& value, Scene& scene, size_t /*index*/) {
  const double seconds = to_number(field, value);
  if (scene.sources.empty()) return;
  if (scene.keyframes().empty())
    throw SettingError({SettingName{"at"}, " needs a ", SettingName{"keyframe"}});
  go_to_moment(scene, seconds);
}

void set_named_panels(const SceneField& field, const FieldValue& value, Scene& scene, size_t /*index*/) {
  const auto panels = to_enum<Panels>(field, value);
  if (!scene.sources.empty()) set_panels(scene, panels);
}

void set_columns(const SceneField& field, const FieldValue& value, Scene& scene, size_t /*index*/) {
  arrange_in_grid(scene, to_whole_number(field, value));
}

void set_captions(const SceneField& field, const FieldValue& value, Scene& scene, size_t /*index*/) {
  const std::vector<std::string> captions =
      std::holds_alternative<std::monostate>(value) ? std::vector<std::string>() : list_entries(field, value);
  if (scene.sources.empty()) return;
  if (captions.size() > scene.views.size())
    throw SettingError(
        {SettingName{"caption"},
         fmt::format(" was given {} times for {} view(s); ", captions.size(), scene.views.size()),
         SettingName{"panels"}, " makes more"});
  for (size_t view = 0; view < scene.views.size(); ++view)
    scene.views[view].caption = view < captions.size() ? to_text(field, captions[view]) : "";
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
      {.name = "layers", .form = "K", .help = "How many of the nearest fragments a pixel keeps; by default 1 when opaque, else 8, or 24 around a model or labels.",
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
      {.name = "look", .help = "Set the occlusion, the silhouettes, the depth cue and the ambient light together.",
       .access = {set_look, nullptr, enum_form<NamedLook>}, .stage = Stage::preset, .storage = FieldStorage::never},
      {.name = "occlusion", .form = "STRENGTH", .help = "Darken folds and hollows, which less light reaches.",
       .min = 0, .max = 1, .access = member<&Scene::look, &Look::occlusion>},
      {.name = "silhouettes", .form = "STRENGTH", .help = "Draw a dark line where a surface ends in front of another.",
       .min = 0, .max = 1, .access = member<&Scene::look, &Look::silhouettes>},
      {.name = "depth-cue", .form = "STRENGTH", .help = "Fade what is far into the background.",
       .min = 0, .max = 1, .access = member<&Scene::look, &Look::depth_cue>},
      {.name = "ambient", .form = "SHARE", .help = "Leave this share of each colour unshaded. At 1, a surface has just the colour of its legend or bar.",
       .min = 0, .max = 1, .access = member<&Scene::look, &Look::ambient>, .storage = FieldStorage::if_changed},
      {.name = "light-turn", .form = "RIGHT,UP", .help = "Turn the lights on surfaces by these degrees.",
       .min = -180, .max = 180, .access = member<&Scene::light, &Light::turn>, .storage = FieldStorage::if_changed},
      {.name = "brightness", .form = "FACTOR", .help = "Make those lights brighter or dimmer.",
       .min = 0, .max = 4, .access = member<&Scene::light, &Light::brightness>, .storage = FieldStorage::if_changed},
      {.name = "thin-points", .help = "Draw only some of the vertices where they would merge.",
       .access = member<&Scene::thins_points>, .storage = FieldStorage::if_changed},
      {.name = "panels", .help = "One view; one for each volume, frame or surface; four sides; or the vertices beside the picture.",
       .access = {set_named_panels, nullptr, enum_form<Panels>}, .stage = Stage::fitted, .storage = FieldStorage::never},
      {.name = "columns", .form = "N", .help = "How many of those views stand side by side.",
       .min = 1, .max = most_panels, .access = {set_columns}, .stage = Stage::after_fitting, .storage = FieldStorage::never},
      {.name = "caption", .form = "TEXT", .help = "A text above a view. Repeat it for each.",
       .access = {set_captions}, .stage = Stage::after_fitting, .storage = FieldStorage::never, .key = "captions", .is_list = true},
      {.name = "step", .form = "N", .help = "Bring every series to this step. A fraction blends two steps.",
       .min = 0, .max = INT_MAX, .access = {set_step}, .scope = mesh, .stage = Stage::preset, .storage = FieldStorage::never},
      {.name = "step-blend", .form = "SHARE", .help = "That fraction alone.",
       .min = 0, .max = 1, .access = member<&Scene::step_blend>, .scope = mesh, .storage = FieldStorage::if_changed},
      {.name = "detail", .form = "MIB", .help = "The most voxels, in MiB, that a picture reads of the volumes whose resolution is auto.",
       .min = 1, .max = 1 << 20, .access = member<&Scene::detail>, .storage = FieldStorage::if_changed},
      {.name = "at", .form = "SECONDS", .help = "Show this moment of the keyframes' movie.",
       .min = 0, .max = Keyframe::latest, .access = {set_moment}, .stage = Stage::moment, .storage = FieldStorage::never},
      {.name = "mesh-colours", .help = "Save a mesh with the colours of the colour map. It is on unless the scene was stored without it.",
       .access = member<&Scene::colours_meshes>, .scope = mesh, .storage = FieldStorage::if_changed},
  };
  // clang-format on
}

}  // namespace isolens
