#include "scene/items/slices.h"

#include <algorithm>
#include <climits>
#include <glm/geometric.hpp>

#include "scene/draw_list.h"
#include "scene/fields/field_access.h"
#include "volume/positions.h"
#include "volume/slice_plane.h"

namespace isolens {
namespace {

void set_sliced_source(const SceneField& field, const FieldValue& value, Scene& scene, size_t /*index*/) {
  const SourceId source = to_source(field, value, scene);
  if (!scene.sources.empty() && source != scene.slices().source) slice_afresh(scene, source);
}

void set_sliced_frame(const SceneField& field, const FieldValue& value, Scene& scene, size_t /*index*/) {
  scene.slices().frame = to_frame(field, value, scene, scene.slices().source);
}

void set_cursor(const SceneField& field, const FieldValue& value, Scene& scene, size_t /*index*/) {
  const auto cursor = from_field_value<glm::ivec3>(field, value, scene);
  // A baseline may be given a smaller volume, which matters only if the slices are shown.
  const glm::ivec3 dims =
      scene.sources.empty() ? glm::ivec3(INT_MAX) : scene.volume(scene.slices().source)->dims;
  const glm::ivec3 within = glm::min(cursor, dims - 1);
  if (scene.view().slices.shown && within != cursor)
    reject_value(field, value, fmt::format("one of the {}x{}x{} voxels", dims.x, dims.y, dims.z));
  scene.slices().cursor = within;
}

/// The parameters are the axis, and the plane's index along it.
Mesh plane_mesh(const MeshRecipe& recipe) {
  const Volume& volume = *recipe.volume;
  const glm::ivec2 across = axes_across(static_cast<int>(recipe.parameters[0]));
  const glm::vec3 normal = glm::normalize(
      glm::cross(glm::dvec3(volume.index_to_world[across.x]), glm::dvec3(volume.index_to_world[across.y])));
  Mesh mesh{.faces = {{0, 1, 3}, {0, 3, 2}}};
  for (int corner = 0; corner < 4; ++corner) {
    glm::ivec3 voxel(static_cast<int>(recipe.parameters[1]));
    voxel[across.x] = corner % 2 * (volume.dims[across.x] - 1);
    voxel[across.y] = corner / 2 * (volume.dims[across.y] - 1);
    const glm::vec3 place = even_position(volume, voxel);
    mesh.positions.push_back({place.x, place.y, place.z});
    mesh.normals.push_back({normal.x, normal.y, normal.z});
  }
  return mesh;
}

}  // namespace

std::vector<SceneField> Slices::fields() {
  using Stage = FieldStage;
  // clang-format off
  return {
      {.name = "slice-volume", .form = "N", .help = "The volume that is sliced, counted from 0.",
       .min = 0, .max = INT_MAX, .access = {set_sliced_source, getter<&Slices::source>}, .stage = Stage::source},
      {.name = "slice-frame", .form = "N", .help = "Its time point or channel, while it has no surface for the slices to follow.",
       .min = 0, .max = INT_MAX, .access = {set_sliced_frame, getter<&Slices::frame>}, .stage = Stage::frame, .storage = FieldStorage::if_changed},
      {.name = "slice-cursor", .form = "I,J,K", .help = "The voxel that the slices pass through.",
       .min = 0, .max = INT_MAX, .access = {set_cursor, getter<&Slices::cursor>}, .stage = Stage::fitted},
      {.name = "slice-window", .form = "LOW,HIGH", .help = "The values that a slice shows as black and as white.",
       .access = member<&Slices::window>},
      {.name = "slice-planes", .help = "Draw the slices across these voxel axes among the surfaces.",
       .access = member<&Slices::in_3d>},
  };
  // clang-format on
}

void Slices::add_draws(const Scene& scene, size_t /*index*/, DrawList& list) {
  const Slices& slices = scene.slices();
  // Pictures of the fragments' layers show a plane in this colour.
  constexpr Colour grey{0x80, 0x80, 0x80};
  for (int axis = 0; axis < 3; ++axis) {
    if (!has_axis(slices.in_3d, axis)) continue;
    const std::shared_ptr<const Volume>& volume = scene.volume(slices.source);
    const int plane = std::clamp(slices.cursor[axis], 0, volume->dims[axis] - 1);
    list.draws.push_back({.geometry = MeshRecipe{plane_mesh, volume, {1.0 * axis, 1.0 * plane}},
                          .index_to_world = volume->index_to_world,
                          .fill = Fill::slice,
                          .colour = grey,
                          .slice = {volume, sliced_frame(scene), axis, plane, slices.window}});
  }
}

void slice_afresh(Scene& scene, SourceId source) {
  const Volume& volume = *scene.volume(source);
  Slices& slices = scene.slices();
  slices.window = first_window(volume.for_guesses(), 0);
  slices.source = source;
  slices.frame = 0;
  slices.cursor = volume.dims / 2;
  for (View& view : scene.views) view.slices.fit();
}

int sliced_frame(const Scene& scene) {
  const auto surface = std::ranges::find(scene.surfaces(), scene.slices().source, &Surface::source);
  if (surface != scene.surfaces().end()) return surface->frame;
  const auto rendering =
      std::ranges::find(scene.renderings(), scene.slices().source, &VolumeRendering::source);
  if (rendering != scene.renderings().end()) return rendering->frame;
  const auto map = std::ranges::find(scene.label_maps(), scene.slices().source, &LabelMap::source);
  return map == scene.label_maps().end() ? scene.slices().frame : map->frame;
}

}  // namespace isolens
