#include "scene/shown_voxels.h"
#include "scene/map_zone.h"
#include "scene/renderings.h"
#include "scene/time/series.h"
#include "volume/large/pyramid.h"
#include "volume/sources/edited_volumes.h"

namespace isolens {
namespace {

/// A series that is shorter than the scene's has no step to go to.
std::shared_ptr<const Volume> at_time(const Scene& scene, SourceId source, int frame) {
  const std::shared_ptr<const Volume>& volume = scene.volume(source);
  // Two frames of a large volume are too much to hold.
  if (scene.step_blend == 0 || volume->is_large()) return volume;
  const int place = place_in_series(scene, source, frame);
  if (place + 1 >= series_length(scene, source)) return volume;
  return blended_volume(volume, frame_at_place(scene, source, frame, place + 1) - frame, scene.step_blend);
}

std::shared_ptr<const Volume> near_residues(const Scene& scene, const std::shared_ptr<const Volume>& volume,
                                            Inside inside) {
  // The zone is cut from whole frames, which a volume that follows the view does not have.
  if (scene.model().zone == 0 || volume->follows_view) return volume;
  const std::vector<glm::dvec3> atoms = atoms_of_zone(scene);
  return atoms.empty() ? volume : volume_near(volume, atoms, scene.model().zone, inside == Inside::below);
}

std::shared_ptr<const Volume> after_lassos(const Scene& scene, const std::shared_ptr<const Volume>& volume,
                                           LassoFill fill) {
  std::vector<LassoShape> shapes;
  for (const Lasso& lasso : scene.lassos()) {
    if (lasso.shape.normal()) shapes.push_back(lasso.shape);
  }
  return lassoed_volume(volume, shapes, fill);
}

}  // namespace

std::shared_ptr<const Volume> shown_volume(const Scene& scene, const Surface& surface) {
  if (surface.inside == Inside::label)
    return after_lassos(scene, scene.volume(surface.source), LassoFill::background);
  return after_lassos(scene,
                      near_residues(scene, at_time(scene, surface.source, surface.frame), surface.inside),
                      surface.inside == Inside::above ? LassoFill::lowest : LassoFill::highest);
}

std::shared_ptr<const Volume> shown_volume(const Scene& scene, const VolumeRendering& rendering) {
  const Transfer& transfer = rendering.transfer;
  const bool shows_low_values = rendering.mode == VolumeMode::minimum ||
                                (!transfer.empty() && transfer.front().opacity > transfer.back().opacity);
  return after_lassos(scene, at_time(scene, rendering.source, rendering.frame),
                      shows_low_values ? LassoFill::highest : LassoFill::lowest);
}

std::shared_ptr<const Volume> shown_volume(const Scene& scene, const LabelMap& map) {
  return after_lassos(scene, scene.volume(map.source), LassoFill::background);
}

std::shared_ptr<const Volume> shown_volume(const Scene& scene, const Colouring& colouring) {
  // Frames of another number are no steps of the same times. They may be channels.
  const bool follows = scene.step_blend != 0 && series_length(scene, colouring.source) == series_steps(scene);
  return whole_or_overview(follows ? at_time(scene, colouring.source, colouring.frame)
                                   : scene.volume(colouring.source));
}

}  // namespace isolens
