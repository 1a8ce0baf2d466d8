#include "pipeline/surface_cache.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "pipeline/kernel_inputs.h"

namespace isolens {

std::shared_ptr<const SurfaceCache::LoadedFrame> SurfaceCache::find_loaded(const Scene& scene,
                                                                           const Surface& surface) const {
  const std::shared_ptr<const Volume>& volume = scene.volumes.at(surface.volume);
  if (surface.frame < 0 || surface.frame >= volume->frames)
    throw std::out_of_range("the volume has no such frame");
  for (const CachedSurface& cached : surfaces_) {
    if (cached.source && cached.source->volume == volume && cached.source->frame == surface.frame)
      return cached.source;
  }
  return nullptr;
}

bool SurfaceCache::prepare(const Scene& scene) {
  std::vector<std::shared_ptr<const LoadedFrame>> sources;
  sources.reserve(scene.surfaces.size());
  for (const Surface& surface : scene.surfaces) sources.push_back(find_loaded(scene, surface));

  // Whatever is no longer needed goes first, so that the old and the new volume never have to fit together.
  surfaces_.resize(scene.surfaces.size());
  for (size_t i = 0; i < surfaces_.size(); ++i) {
    CachedSurface& cached = surfaces_[i];
    if (cached.source && cached.source->volume != scene.volumes[scene.surfaces[i].volume])
      cached.mesh.reset();
    const kernels::SurfaceOptions options = surface_options(scene, scene.surfaces[i]);
    cached.is_fresh &= cached.source == sources[i] && cached.options == options;
    cached.source = std::move(sources[i]);
    cached.options = options;
  }

  for (size_t i = 0; i < surfaces_.size(); ++i) {
    CachedSurface& cached = surfaces_[i];
    const Surface& surface = scene.surfaces[i];
    if (!cached.source) cached.source = find_loaded(scene, surface);
    if (!cached.source)
      cached.source = std::make_shared<LoadedFrame>(backend_, scene.volumes[surface.volume], surface.frame);
    if (!cached.mesh) cached.mesh = std::make_unique<kernels::DeviceMesh>(backend_.memory());
  }
  return !std::ranges::all_of(surfaces_, &CachedSurface::is_fresh);
}

void SurfaceCache::queue_extractions() {
  for (const CachedSurface& cached : surfaces_) {
    if (!cached.is_fresh) backend_.extract(cached.source->on_device, cached.options, *cached.mesh);
  }
}

void SurfaceCache::mark_fresh() {
  for (CachedSurface& cached : surfaces_) cached.is_fresh = true;
}

}  // namespace isolens
