#include "render/detail/subject.h"

#include <algorithm>

#include "scene/labels/label_maps.h"
#include "scene/shown_voxels.h"

namespace isolens {

Subject Subject::of(const Scene& scene, const Surface& surface) {
  Subject subject{.recipe = voxel_recipe(scene, surface),
                  .kept = cropped_box(scene.volume(surface.source)->dims, surface.crop),
                  .level = surface.level,
                  .inside = surface.inside,
                  .is_opaque = surface.opacity == 1};
  if (subject.recipe.label) std::tie(subject.level, subject.inside) = std::pair(0.5, Inside::above);
  return subject;
}

Subject Subject::of(const Scene& scene, const VolumeRendering& rendering) {
  const std::shared_ptr<const Volume> volume = shown_volume(scene, rendering);
  return {.recipe = {volume, rendering.frame},
          .kept = cropped_box(volume->dims, rendering.crop),
          .rendering = rendering};
}

Subject Subject::of(const Scene& scene, const LabelMap& map, int layer) {
  const std::shared_ptr<const Volume> volume = shown_volume(scene, map);
  const bool is_opaque =
      map.opacity == 1 && *map.shown == ShownLabels() &&
      std::ranges::all_of(*map.looks, [](const auto& entry) { return entry.second.opacity == 1; });
  return {.recipe = {volume, frame_of_layer(*volume, map, layer)},
          .kept = cropped_box(volume->dims, map.crop),
          .is_opaque = is_opaque};
}

bool Subject::may_show(const ValueSpan& values) const {
  if (rendering)
    return opacities(values).y > 0 || (rendering->mode == VolumeMode::mean && !values.is_constant());
  if (values.is_constant()) return false;
  if (!level) return true;
  // A level is compared with the stored values, and so may round otherwise than these have.
  const double slack = 1e-6 * std::abs(*level);
  return (values.low <= *level + slack && values.high >= *level - slack) ||
         (values.has_nan && encloses({values.low, values.high}));
}

bool Subject::encloses(const ValueSpan& values) const {
  if (values.low > values.high) return false;
  if (!level) return values.low != 0;
  if (inside == Inside::label) return values.low == *level;
  return (values.low >= *level) == (inside == Inside::above);
}

glm::dvec2 Subject::opacities(const ValueSpan& values) const {
  if (!rendering || values.low > values.high) return {0, 0};
  const Transfer& transfer = rendering->transfer;
  const glm::dvec2 span = span_of(transfer);
  const auto turned = [&](double value) {
    return with_gamma(transfer, rendering->gamma,
                      std::clamp(value, std::nextafter(span.x, -HUGE_VAL), std::nextafter(span.y, HUGE_VAL)));
  };
  const double low = turned(values.low);
  const double high = turned(values.high);
  auto [least, most] = std::minmax({transfer_at(transfer, low).opacity, transfer_at(transfer, high).opacity});
  for (const TransferPoint& point : transfer) {
    if (point.value < low || point.value > high) continue;
    least = std::min(least, point.opacity);
    most = std::max(most, point.opacity);
  }
  return {values.has_nan ? 0 : least, most};
}

std::vector<Subject> subjects_of(const Scene& scene, const DrawList& list) {
  std::vector<Subject> subjects;
  const auto follows_view = [&](const auto& item) { return scene.volume(item.source)->follows_view; };
  for (const Contour& contour : list.contours) {
    if (const Surface& surface = scene.surfaces()[contour.surface]; follows_view(surface)) {
      subjects.push_back(Subject::of(scene, surface));
      subjects.back().has_contours = scene.view().slices.shows_contours;
    }
  }
  for (const Draw& draw : list.draws) {
    const auto* const mesh = std::get_if<LabelMesh>(&draw.geometry);
    if (mesh != nullptr && follows_view(scene.label_maps()[mesh->map]))
      subjects.push_back(Subject::of(scene, scene.label_maps()[mesh->map], mesh->layer));
  }
  for (const VolumeDraw& draw : list.volumes) {
    if (follows_view(draw.rendering)) subjects.push_back(Subject::of(scene, draw.rendering));
  }
  for (Subject& subject : subjects)
    subject.is_opaque &= scene.mode != DrawMode::points && scene.compositor == Compositor::alpha &&
                         scene.inspection == Inspection::none;
  return subjects;
}

}  // namespace isolens
