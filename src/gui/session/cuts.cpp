#include "gui/session/cuts.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "gui/session/rendering_edits.h"
#include "gui/session/session.h"
#include "scene/views/slice_layout.h"

namespace isolens::gui {
namespace {

VoxelBox whole_box(const Volume& volume) { return {glm::ivec3(0), volume.dims - 1}; }

void set_crop(Scene& scene, SourceId source, const kernels::CropBox& crop) {
  for (Surface& surface : scene.surfaces()) {
    if (surface.source == source) surface.crop = crop;
  }
  for (VolumeRendering& rendering : scene.renderings()) {
    if (rendering.source == source) rendering.crop = crop;
  }
  for (LabelMap& map : scene.label_maps()) {
    if (map.source == source) map.crop = crop;
  }
}

}  // namespace

std::optional<CutTarget> cut_target(const Session& session) {
  const Scene& scene = session.scene;
  const auto target_of = [](const auto& item) { return CutTarget{item.source, item.crop}; };
  if (what_is_shown(scene) == Shown::volume)
    return target_of(*std::ranges::find_if(scene.renderings(), &VolumeRendering::visible));
  const std::optional<size_t> surface = session.selected();
  if (surface) return target_of(scene.surfaces()[*surface]);
  const std::optional<size_t> map = session.selected_map();
  return map ? std::optional(target_of(scene.label_maps()[*map])) : std::nullopt;
}

VoxelBox crop_of(const Scene& scene, const CutTarget& target) {
  const Volume& volume = *scene.volume(target.source);
  const auto [first, last] = target.crop;
  return {nearest_voxel(volume, {first.x, first.y, first.z}),
          nearest_voxel(volume, {last.x, last.y, last.z})};
}

void move_crop_face(Scene& scene, const CutTarget& target, int axis, int side, double voxel) {
  const VoxelBox whole = whole_box(*scene.volume(target.source));
  VoxelBox box = crop_of(scene, target);
  const double apart =
      side == 0 ? std::min<double>(voxel, box[1][axis] - 1) : std::max<double>(voxel, box[0][axis] + 1);
  box[side][axis] = static_cast<int>(std::clamp<double>(std::round(apart), 0, whole[1][axis]));
  const auto [first, last] = box;
  set_crop(scene, target.source,
           box == whole ? kernels::CropBox{}
                        : kernels::CropBox{{first.x, first.y, first.z}, {last.x, last.y, last.z}});
}

void remove_crop(Scene& scene, const CutTarget& target) { set_crop(scene, target.source, {}); }

Cut Cut::of(const glm::dvec4& plane, const glm::dvec3& place) {
  const glm::dvec4 tamed = plane / std::max({std::abs(plane.x), std::abs(plane.y), std::abs(plane.z)});
  const glm::dvec4 unit = tamed / glm::length(glm::dvec3(tamed));
  const glm::dvec3 outward = -glm::dvec3(unit);
  return {outward, place + outward * glm::dot(unit, glm::dvec4(place, 1))};
}

// Taking it from zero leaves no negative zero to show in a command or a file.
glm::dvec4 Cut::plane() const { return {0.0 - outward, glm::dot(outward, point) + 0.0}; }

glm::dvec2 reach_along(const Scene& scene, const glm::dvec3& direction) {
  const glm::dvec3 centre = bounding_sphere(scene).centre;
  glm::dvec2 reach(0);
  for (const auto& [id, volume] : scene.sources) {
    for (const auto& edge : box_edges(whole_box(*volume), *volume)) {
      for (const glm::dvec3& corner : edge) {
        const double distance = glm::dot(corner - centre, direction);
        reach = {std::min(reach.x, distance), std::max(reach.y, distance)};
      }
    }
  }
  return reach;
}

std::vector<glm::dvec3> cut_outline(const Cut& cut, const Volume& volume) {
  std::vector<glm::dvec3> corners;
  glm::dvec3 sum(0);
  for (const auto& [from, to] : box_edges(whole_box(volume), volume)) {
    const double start = glm::dot(from - cut.point, cut.outward);
    const double end = glm::dot(to - cut.point, cut.outward);
    if ((start < 0) != (end < 0)) sum += corners.emplace_back(from + (to - from) * (start / (start - end)));
  }
  if (corners.empty()) return {};
  const glm::dvec3 middle = sum / static_cast<double>(corners.size());
  const glm::dvec3 first = corners.front() - middle;
  const glm::dvec3 second = glm::cross(cut.outward, first);
  std::ranges::sort(corners, {}, [&](const glm::dvec3& corner) {
    return std::atan2(glm::dot(corner - middle, second), glm::dot(corner - middle, first));
  });
  return corners;
}

std::vector<std::array<glm::dvec3, 2>> box_edges(const VoxelBox& box, const Volume& volume) {
  const auto corner_at = [&](int bits) {
    return world_position(volume, {box[bits & 1].x, box[bits >> 1 & 1].y, box[bits >> 2].z});
  };
  std::vector<std::array<glm::dvec3, 2>> edges;
  for (int corner = 0; corner < 8; ++corner) {
    for (const int step : {1, 2, 4}) {
      if ((corner & step) == 0) edges.push_back({corner_at(corner), corner_at(corner | step)});
    }
  }
  return edges;
}

double nearest_along(const glm::dvec3& point, const glm::dvec3& direction, const Ray& ray) {
  const glm::dvec3 across_ray = direction - ray.direction * glm::dot(direction, ray.direction);
  return glm::dot(ray.origin - point, across_ray) / glm::dot(across_ray, across_ray);
}

}  // namespace isolens::gui
