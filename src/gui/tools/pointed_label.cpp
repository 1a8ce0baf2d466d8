#include "gui/tools/pointed_label.h"

#include "gui/session/scene_queries.h"
#include "scene/views/framing.h"

namespace isolens::gui {

namespace {

bool is_cut_away(const Scene& scene, const LabelMap& map, const glm::dvec3& world) {
  const Volume& volume = *scene.volume(map.source);
  const glm::ivec3 voxel = nearest_voxel(volume, voxel_position(volume, world));
  const auto [first, last] = map.crop;
  return (scene.clip_plane && glm::dot(*scene.clip_plane, glm::dvec4(world, 1)) < 0) ||
         glm::any(glm::lessThan(voxel, glm::ivec3(first.x, first.y, first.z))) ||
         glm::any(glm::greaterThan(voxel, glm::ivec3(last.x, last.y, last.z)));
}

bool has_anything_translucent(const Scene& scene) {
  return std::ranges::any_of(scene.renderings(), &VolumeRendering::visible) ||
         std::ranges::any_of(scene.surfaces(),
                             [](const Surface& surface) { return surface.visible && surface.opacity < 1; });
}

}  // namespace

std::optional<SceneLabel> pointed_label(const PointedView& view, const glm::dvec3& picked) {
  const Scene& scene = view.alone;
  if (scene.label_maps().empty()) return std::nullopt;
  if (view.is_on_slices) return label_at(scene, picked);

  double step = HUGE_VAL;
  for (const LabelMap& map : scene.label_maps())
    step = std::min(step, smallest_spacing(*scene.volume(map.source)) / 2);
  const glm::dvec3 forward = Framing(scene).ray_through(view.point).direction;
  // A smooth wall may lie up to a voxel from the voxels of its label.
  if (const auto label = label_at(scene, picked + forward * step, 1)) return label;
  if (!has_anything_translucent(scene)) return std::nullopt;

  constexpr double most_steps = 20000;
  const auto steps = static_cast<int>(std::min(2 * bounding_sphere(scene).radius / step, most_steps));
  for (int taken = 0; taken < steps; ++taken) {
    const glm::dvec3 point = picked + forward * (step * taken);
    const auto label = label_at(scene, point);
    if (label && !is_cut_away(scene, scene.label_maps()[label->map], point)) return label;
  }
  return std::nullopt;
}

}  // namespace isolens::gui
