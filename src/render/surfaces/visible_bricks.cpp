// The part of SurfaceCache that draws and counts a surface with no mesh.
#include <utility>

#include "render/surfaces/cached_surface.h"
#include "render/surfaces/mesh_editor.h"
#include "render/voxels/voxel_cache.h"

namespace isolens {

PathChoice::Situation SurfaceCache::situation_of(const CachedSurface& cached) const {
  return {backend_.memory()->is_host(), kernels::BrickGrid::of(cached.inputs.recipe.whole_box().dims).count(),
          cached.is_fresh};
}

void SurfaceCache::choose_paths(const PathChoice::Picture& picture) {
  has_given_up_meshes_ = false;
  for (CachedSurface& cached : surfaces_) {
    PathChoice::Situation situation = situation_of(cached);
    situation.has_mesh |= picture.needs_meshes;
    cached.path = cached.choice.choose(situation, picture);
    if (lacks_room_for_meshes_ && !situation.has_mesh) cached.path = SurfacePath::visible_bricks;
    if (path_ != SurfacePath::automatic) cached.path = path_;
  }
}

bool SurfaceCache::skips_bricks(const CachedSurface& cached, Purpose purpose) const {
  if (purpose == Purpose::meshes || is_streaming() || !cached.can_skip_bricks()) return false;
  // One pixel sees so few bricks that it would never be worth a whole mesh.
  if (purpose == Purpose::pick && path_ == SurfacePath::automatic &&
      PathChoice::is_worth_trying(situation_of(cached)))
    return true;
  return cached.path == SurfacePath::visible_bricks;
}

bool SurfaceCache::skips_bricks(size_t surface, Purpose purpose) const {
  return skips_bricks(surfaces_.at(surface), purpose);
}

kernels::SurfaceDraw SurfaceCache::visible_draw(size_t surface, Purpose purpose, const kernels::Batch& batch,
                                                bool marks_caps) {
  CachedSurface& cached = surfaces_.at(surface);
  const MeshInputs& inputs = cached.inputs;
  const auto voxels = voxels_->get(inputs.recipe);

  return {voxels->device_volume(), purpose == Purpose::picture ? cached.choice.tally() : tally_of_picks_,
          options_in_box(inputs.options, voxels->box(), voxels->stretch()), batch,
          inputs.vertex_edits(marks_caps)};
}

uint64_t SurfaceCache::drawn_triangles(size_t surface) const {
  if (skips_bricks(surface, Purpose::picture)) return surfaces_[surface].choice.tally().primitives;
  return known_counts(surface).value_or(MeshCounts{}).faces;
}

bool SurfaceCache::give_up_meshes() {
  // Work that needs the meshes makes them again, and then has to turn to slabs.
  if (is_streaming() || path_ == SurfacePath::whole_mesh || std::exchange(has_given_up_meshes_, true))
    return false;
  bool gives_up_any = false;
  for (CachedSurface& cached : surfaces_) {
    if (!cached.can_skip_bricks()) continue;
    gives_up_any |= cached.mesh || cached.path == SurfacePath::whole_mesh;
    cached.drop_meshes();
    cached.path = SurfacePath::visible_bricks;
  }
  editor_.reset();
  measured_mesh_.reset();
  lacks_room_for_meshes_ |= gives_up_any;
  return gives_up_any;
}

bool SurfaceCache::needs_mesh_to_count(size_t surface) const {
  const CachedSurface& cached = surfaces_.at(surface);
  return cached.is_stale() && !cached.counts && !cached.can_skip_bricks();
}

MeshCounts SurfaceCache::count(const Scene& scene, size_t surface) {
  CachedSurface& cached = surfaces_.at(surface);
  if (cached.tiled && !cached.tiled->counts()) cached.tiled->for_each_part([](const DeviceMeshPart&) {});
  if (cached.is_stale() && !cached.counts) {
    if (is_streaming()) {
      for_each_part(scene, surface, [](const DeviceMeshPart&) {});
    } else {
      const auto voxels = voxels_->get(cached.inputs.recipe);
      cached.counts = count_edited(backend_, voxels->device_volume(),
                                   options_in_box(cached.inputs.options, voxels->box(), voxels->stretch()),
                                   cached.inputs.vertex_edits(false));
    }
  }
  return known_counts(surface).value_or(MeshCounts{});
}

}  // namespace isolens
