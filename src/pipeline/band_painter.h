#pragma once

#include "pipeline/stage_inputs.h"
#include "pipeline/surface_cache.h"

namespace isolens {

/// Queues the drawing of every part of the scene into a rectangle of fragments.
void queue_batches(kernels::Backend& backend, SurfaceCache& surfaces, const Scene& scene,
                   const std::vector<kernels::Batch>& batches, const kernels::Viewport& viewport,
                   kernels::Fragment* fragments);

/// Rows [top, bottom) of an image, and the fragments that they need.
struct Band {
  Band(const RasterInputs& raster, int first_row, size_t max_fragments);

  int top, bottom;
  /// With a margin, from which soft edges reach in.
  kernels::Viewport viewport;

  size_t pixel_count() const { return static_cast<size_t>(bottom - top) * viewport.width; }
};

/// Holds one band's fragments, and turns them into pixels.
class BandPainter {
 public:
  explicit BandPainter(kernels::Backend& backend) : backend_(backend) {}

  /// Allocates and uploads, so that the queueing need not wait.
  void prepare(const Band& band, const ShadeInputs& shade);
  void queue_fragments(SurfaceCache& surfaces, const Scene& scene, const RasterInputs& raster,
                       const Band& band);
  /// `pixels` is the band's first.
  void queue_pixels(const ShadeInputs& shade, const Band& band, Colour* pixels);
  /// Once those pixels are finished.
  uint32_t starved_pixels(const ShadeInputs& shade) const;

 private:
  kernels::Backend& backend_;
  kernels::Buffer<kernels::Fragment> fragments_{backend_.memory()};
  kernels::Buffer<int8_t> feather_steps_{backend_.memory()};
  kernels::Buffer<uint32_t> starved_pixels_{backend_.memory(), 1};
  kernels::Buffer<kernels::Material> materials_{backend_.memory()};
  kernels::Buffer<Colour> patch_pixels_{backend_.memory()};
  std::vector<kernels::Material> uploaded_materials_;
  std::vector<Colour> uploaded_patch_pixels_;
};

}  // namespace isolens
