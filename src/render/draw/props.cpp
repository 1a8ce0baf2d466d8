#include "render/draw/props.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <utility>

#include "mesh/molecule.h"
#include "volume/slice_plane.h"

namespace isolens {
namespace {

Mesh plane_mesh(const Volume& volume, int axis, int index) {
  const glm::ivec2 across = axes_across(axis);
  const glm::vec3 normal = glm::normalize(
      glm::cross(glm::dvec3(volume.index_to_world[across.x]), glm::dvec3(volume.index_to_world[across.y])));
  Mesh mesh{.faces = {{0, 1, 3}, {0, 3, 2}}};
  for (int corner = 0; corner < 4; ++corner) {
    glm::ivec3 voxel(index);
    voxel[across.x] = corner % 2 * (volume.dims[across.x] - 1);
    voxel[across.y] = corner / 2 * (volume.dims[across.y] - 1);
    mesh.positions.push_back(kernels::convert<float>(kernels::Int3{voxel.x, voxel.y, voxel.z}));
    mesh.normals.push_back({normal.x, normal.y, normal.z});
  }
  return mesh;
}

}  // namespace

std::vector<Prop> scene_props(const Scene& scene) {
  std::vector<Prop> props;
  for (int axis = 0; axis < 3; ++axis) {
    if (!has_axis(scene.slices.in_3d, axis)) continue;
    const auto& volume = scene.volumes.at(scene.slices.volume);
    props.push_back(
        {Prop::Kind::plane, volume, std::clamp(scene.slices.cursor[axis], 0, volume->dims[axis] - 1), axis});
  }
  const auto volume = first_with_atoms(scene.volumes);
  if (!scene.atoms || !volume) return props;
  for (const int element : elements_of(*volume))
    props.push_back({.kind = Prop::Kind::element, .volume = volume, .number = element, .wraps = scene.wrap});
  return props;
}

PropMeshes::Loaded::Loaded(Prop source, const std::shared_ptr<kernels::Memory>& memory)
    : prop(std::move(source)), positions(memory), normals(memory), faces(memory) {
  const Mesh mesh = prop.kind == Prop::Kind::plane ? plane_mesh(*prop.volume, prop.axis, prop.number)
                                                   : element_mesh(*prop.volume, prop.number, prop.wraps);
  positions.upload(mesh.positions);
  normals.upload(mesh.normals);
  faces.upload(mesh.faces);
}

void PropMeshes::load(const std::vector<Prop>& props, const std::shared_ptr<kernels::Memory>& memory) {
  loaded_.remove_if(
      [&](const Loaded& loaded) { return std::ranges::find(props, loaded.prop) == props.end(); });
  for (const Prop& prop : props) {
    if (std::ranges::find(loaded_, prop, &Loaded::prop) == loaded_.end()) loaded_.emplace_back(prop, memory);
  }
}

kernels::MeshView PropMeshes::view(const Prop& prop) const {
  const Loaded& loaded = *std::ranges::find(loaded_, prop, &Loaded::prop);
  return {.positions = loaded.positions.data(),
          .normals = loaded.normals.data(),
          .faces = loaded.faces.data(),
          .capacity = {static_cast<uint32_t>(loaded.positions.capacity()),
                       static_cast<uint32_t>(loaded.faces.capacity())}};
}

}  // namespace isolens
