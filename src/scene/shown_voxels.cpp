#include "scene/shown_voxels.h"

namespace isolens {
namespace {

std::shared_ptr<const Volume> after_lassos(const Scene& scene, SourceId source, LassoFill fill) {
  std::vector<LassoShape> shapes;
  for (const Lasso& lasso : scene.lassos()) {
    if (lasso.shape.normal()) shapes.push_back(lasso.shape);
  }
  return lassoed_volume(scene.volume(source), shapes, fill);
}

}  // namespace

std::shared_ptr<const Volume> shown_volume(const Scene& scene, const Surface& surface) {
  if (surface.inside == Inside::label) return after_lassos(scene, surface.source, LassoFill::background);
  return after_lassos(scene, surface.source,
                      surface.inside == Inside::above ? LassoFill::lowest : LassoFill::highest);
}

std::shared_ptr<const Volume> shown_volume(const Scene& scene, const VolumeRendering& rendering) {
  const Transfer& transfer = rendering.transfer;
  const bool shows_low_values = rendering.mode == VolumeMode::minimum ||
                                (!transfer.empty() && transfer.front().opacity > transfer.back().opacity);
  return after_lassos(scene, rendering.source, shows_low_values ? LassoFill::highest : LassoFill::lowest);
}

std::shared_ptr<const Volume> shown_volume(const Scene& scene, const LabelMap& map) {
  return after_lassos(scene, map.source, LassoFill::background);
}

}  // namespace isolens
