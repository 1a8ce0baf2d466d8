#include "render/preview.h"

#include <algorithm>
#include <utility>

#include "render/coarse_scene.h"
#include "render/detail/detail_plan.h"
#include "scene/renderings.h"

namespace isolens {
namespace {

/// A drag that is slower than this feels detached from the pointer.
constexpr double slow_milliseconds = 80;
/// A step finer costs about three times as much, which must not be slow.
constexpr double quick_milliseconds = 20;
constexpr int quick_frames_to_refine = 4;
constexpr int most_voxel_steps = 6;
constexpr int most_shrink = 3;
/// A quarter of the voxels have about two fifths of the triangles.
constexpr double triangles_per_voxel_step = 2.5;
constexpr double samples_per_voxel_step = 1.6;
/// The first shrink quarters the pixels, and the second a little more than halves them.
constexpr double pixels_per_shrink = 3;
constexpr size_t least_voxels = 250'000;
constexpr size_t most_kept_bytes = 256 << 20;

}  // namespace

void Preview::follow(const Scene& scene) {
  const uint64_t revision = scene.revision();
  if (std::exchange(revision_, revision) != revision) coarse_volumes_.clear();
  if (scene.sources == sources_) return;
  sources_ = scene.sources;
  pipeline_.reset();
  exact_plan_ = coarse_plan_ = nullptr;
  coarse_volumes_.clear();
  coarseness_ = {};
}

const std::shared_ptr<const Volume>& Preview::coarse_for(const Scene& scene, const Surface& surface) {
  const FrameKey key{surface.source, surface.frame, surface.inside == Inside::label};
  if (!coarse_volumes_.contains(key) && !scene.volume(surface.source)->follows_view) {
    const size_t voxels = scene.volume(surface.source)->voxels_per_frame() >> (2 * coarseness_.voxel_steps);
    coarse_volumes_[key] = coarse_volume(scene, surface, std::max(voxels, least_voxels));
  }
  return coarse_volumes_[key];
}

void Preview::load_ahead(const Scene& next) {
  if (!is_needed() || next.sources != sources_) return;
  for (const Surface& surface : next.surfaces()) {
    if (surface.visible) coarse_for(next, surface);
  }
}

Frame Preview::render(const Scene& scene, const std::shared_ptr<const DetailPlan>& plan) {
  follow(scene);
  Scene coarse = scene;
  for (size_t index = 0; index < scene.surfaces().size(); ++index) {
    if (scene.surfaces()[index].visible && !is_wire(scene, scene.surfaces()[index]))
      show_coarse(coarse, index, coarse_for(scene, scene.surfaces()[index]));
  }
  for (size_t index = 0; index < scene.renderings().size(); ++index) {
    VolumeRendering& rendering = coarse.renderings()[index];
    // Shadows cost as much at any size of picture.
    rendering.light = std::min(rendering.light, VolumeLight::gradient);
    // Channels are blended by virtue of their one source, so they stay with it.
    if (rendering.visible && !shows_channels(scene, rendering.source))
      show_coarse_rendering(coarse, index,
                            coarse_for(scene, {.source = rendering.source, .frame = rendering.frame}));
  }
  // The slices stay fine, though the surface whose frame they follow has moved to a coarse source.
  coarse.slices().frame = sliced_frame(scene);
  size_t kept_bytes = 0;
  std::erase_if(coarse_volumes_, [&](const auto& entry) {
    if (!entry.second || std::ranges::count(coarse.sources, entry.second, &SceneSource::volume) > 0)
      return false;
    kept_bytes += entry.second->bytes_per_frame();
    return kept_bytes > most_kept_bytes;
  });

  // The slice views are there to be read, so they keep their pixels.
  const bool has_slice_panel =
      std::ranges::any_of(scene.views, [](const View& view) { return view.slices.shown; });
  const int shrink = has_slice_panel ? 1 : coarseness_.shrink;
  coarse.width = (scene.width + shrink - 1) / shrink;
  coarse.height = (scene.height + shrink - 1) / shrink;
  coarse.point_radius /= shrink;
  coarse.softness /= shrink;
  if (!pipeline_) {
    pipeline_.emplace(backend_);
    if (blocks_) pipeline_->borrow_blocks(blocks_);
  }
  if (!plan) return pipeline_->draw(coarse);
  // Each step leaves the view's blocks twice as coarse, which soon makes them unrecognisable.
  constexpr int most_plan_steps = 2;
  if (std::exchange(exact_plan_, plan) != plan)
    coarse_plan_ =
        std::make_shared<DetailPlan>(coarsened(*plan, std::min(coarseness_.voxel_steps, most_plan_steps)));
  return pipeline_->draw(coarse, coarse_plan_);
}

void Preview::adapt(const Frame& frame, double milliseconds) {
  const int earlier_steps = coarseness_.voxel_steps;
  // The unit is a pixel. Most triangles of a whole mesh are never set up, but those of visible bricks are.
  const double per_triangle = frame.skips_bricks ? 1.5 : 0.5;
  double triangle_cost = static_cast<double>(frame.drawn_triangles) * per_triangle;
  double pixel_cost = static_cast<double>(frame.width) * frame.height;
  const double unit = milliseconds / (triangle_cost + pixel_cost);
  while ((triangle_cost + pixel_cost) * unit > slow_milliseconds) {
    const bool can_shrink = coarseness_.shrink < most_shrink;
    if (coarseness_.voxel_steps < most_voxel_steps && (triangle_cost > pixel_cost || !can_shrink)) {
      ++coarseness_.voxel_steps;
      triangle_cost /= triangles_per_voxel_step;
      // With no triangles the time goes into rays, which then take fewer steps.
      if (frame.drawn_triangles == 0) pixel_cost /= samples_per_voxel_step;
    } else if (can_shrink) {
      ++coarseness_.shrink;
      pixel_cost /= pixels_per_shrink;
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
  if (coarseness_.voxel_steps == earlier_steps) return;
  coarse_volumes_.clear();
  exact_plan_.reset();
}

}  // namespace isolens
