#include "pipeline/surface_cache.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "pipeline/kernel_inputs.h"

namespace isolens {

std::shared_ptr<const kernels::DeviceVolume> SurfaceCache::find_loaded(const Source& source) const {
  for (const CachedSurface& cached : surfaces_) {
    if (cached.voxels && cached.source == source) return cached.voxels;
  }
  return nullptr;
}

bool SurfaceCache::choose(const Scene& scene) {
  std::vector<CachedSurface> chosen;
  for (const Surface& surface : scene.surfaces) {
    const Source source{scene.volumes.at(surface.volume), surface.frame};
    if (source.frame < 0 || source.frame >= source.volume->frames)
      throw std::out_of_range("the volume has no such frame");
    chosen.push_back({source, surface_options(scene, surface), find_loaded(source)});
  }

  bool has_changed = chosen.size() != surfaces_.size();
  for (size_t i = 0; i < std::min(chosen.size(), surfaces_.size()); ++i) {
    CachedSurface& earlier = surfaces_[i];
    const bool is_same = earlier.source == chosen[i].source && earlier.options == chosen[i].options;
    has_changed |= !is_same;
    chosen[i].is_fresh = is_same && earlier.is_fresh;
    chosen[i].streamed = earlier.streamed;
    if (earlier.source.volume == chosen[i].source.volume) chosen[i].mesh = std::move(earlier.mesh);
  }
  // What is no longer needed goes before `load`, so that the old and the new volume never have to fit
  // together.
  surfaces_ = std::move(chosen);
  if (has_changed) layers_per_slab_ = whole;
  return has_changed;
}

bool SurfaceCache::load() {
  if (is_streaming()) return false;
  for (CachedSurface& cached : surfaces_) {
    if (!cached.voxels) cached.voxels = find_loaded(cached.source);
    if (!cached.voxels)
      cached.voxels = std::make_shared<kernels::DeviceVolume>(
          backend_, cached.source.volume->voxels(cached.source.frame));
    if (!cached.mesh) cached.mesh = std::make_unique<kernels::DeviceMesh>(backend_.memory());
  }
  return !std::ranges::all_of(surfaces_, &CachedSurface::is_fresh);
}

void SurfaceCache::queue_extractions() {
  for (const CachedSurface& cached : surfaces_) {
    if (cached.mesh && !cached.is_fresh) backend_.extract(*cached.voxels, cached.options, *cached.mesh);
  }
}

void SurfaceCache::mark_fresh() {
  for (CachedSurface& cached : surfaces_) cached.is_fresh = true;
}

bool SurfaceCache::thin_slabs() {
  if (layers_per_slab_ == 1) return false;
  for (CachedSurface& cached : surfaces_) cached = {cached.source, cached.options};
  int most_layers = 1;
  for (const CachedSurface& cached : surfaces_)
    most_layers = std::max(most_layers, brick_layers(*cached.source.volume));
  layers_per_slab_ = (std::min(layers_per_slab_, most_layers) + 1) / 2;
  return true;
}

void SurfaceCache::for_each_piece(const Scene& scene, size_t surface,
                                  const std::function<void(const MeshPiece&)>& visit) {
  CachedSurface& cached = surfaces_.at(surface);
  if (is_streaming()) {
    cached.streamed = for_each_slab(backend_, scene, surface, layers_per_slab_, visit);
  } else {
    visit({*cached.mesh});
  }
}

MeshCounts SurfaceCache::counts(size_t surface) const {
  const CachedSurface& cached = surfaces_.at(surface);
  return is_streaming() ? cached.streamed : MeshCounts{cached.mesh->size.vertices, cached.mesh->size.faces};
}

Mesh SurfaceCache::download(const Scene& scene, size_t surface, bool with_edges) {
  const CachedSurface& cached = surfaces_.at(surface);
  if (!cached.is_fresh || with_edges)
    return gather_slabs(backend_, scene, surface, layers_per_slab_, with_edges);
  const kernels::DeviceMesh& mesh = *cached.mesh;
  return {mesh.positions.download(mesh.size.vertices), mesh.normals.download(mesh.size.vertices),
          mesh.faces.download(mesh.size.faces), cached.source.volume->index_to_world};
}

}  // namespace isolens
