#include "pipeline/preview.h"

#include <algorithm>

#include "pipeline/coarse_scene.h"

namespace isolens {
namespace {

constexpr double slow_milliseconds = 80;
/// A step finer costs about three times as much, which must not be slow.
constexpr double quick_milliseconds = 20;
constexpr int quick_frames_to_refine = 4;
constexpr int most_voxel_steps = 6;
constexpr int most_shrink = 3;
constexpr size_t least_voxels = 250'000;

}  // namespace

void Preview::follow(const Scene& scene) {
  if (scene.volumes == volumes_) return;
  volumes_ = scene.volumes;
  pipeline_.reset();
  coarse_volumes_.clear();
  coarseness_ = {};
}

Frame Preview::render(const Scene& scene) {
  follow(scene);
  Scene coarse = scene;
  std::map<Source, std::shared_ptr<const Volume>> in_use;
  for (size_t index = 0; index < scene.surfaces.size(); ++index) {
    const Surface& surface = scene.surfaces[index];
    const Source source{surface.volume, surface.frame, surface.inside == Inside::label};
    if (!coarse_volumes_.contains(source)) {
      const size_t voxels =
          scene.volumes[surface.volume]->voxels_per_frame() >> (2 * coarseness_.voxel_steps);
      coarse_volumes_[source] = coarse_volume(scene, surface, std::max(voxels, least_voxels));
    }
    show_coarse(coarse, index, in_use[source] = coarse_volumes_[source]);
  }
  coarse_volumes_ = std::move(in_use);

  const int shrink = coarseness_.shrink;
  coarse.width = (scene.width + shrink - 1) / shrink;
  coarse.height = (scene.height + shrink - 1) / shrink;
  coarse.point_radius /= shrink;
  coarse.softness /= shrink;
  if (!pipeline_) pipeline_.emplace(backend_);
  return pipeline_->render(coarse);
}

void Preview::adapt(const Frame& frame, double milliseconds) {
  const int earlier_steps = coarseness_.voxel_steps;
  // A pixel costs about as much as two triangles.
  double triangle_cost = static_cast<double>(frame.triangles) / 2;
  double pixel_cost = static_cast<double>(frame.width) * frame.height;
  const double unit = milliseconds / (triangle_cost + pixel_cost);
  while ((triangle_cost + pixel_cost) * unit > slow_milliseconds) {
    const bool can_shrink = coarseness_.shrink < most_shrink;
    if (coarseness_.voxel_steps < most_voxel_steps && (triangle_cost > pixel_cost || !can_shrink)) {
      ++coarseness_.voxel_steps;
      triangle_cost /= 2.5;
    } else if (can_shrink) {
      ++coarseness_.shrink;
      pixel_cost /= 3;
    } else {
      break;
    }
  }

  quick_frames_ = milliseconds < quick_milliseconds ? quick_frames_ + 1 : 0;
  if (quick_frames_ == quick_frames_to_refine) {
    quick_frames_ = 0;
    if (coarseness_.shrink > 1 && (pixel_cost < triangle_cost || coarseness_.voxel_steps == 0)) {
      --coarseness_.shrink;
    } else if (coarseness_.voxel_steps > 0) {
      --coarseness_.voxel_steps;
    }
  }
  if (coarseness_.voxel_steps != earlier_steps) coarse_volumes_.clear();
}

}  // namespace isolens
