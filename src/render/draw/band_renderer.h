#pragma once

#include "render/draw/device_style.h"
#include "render/draw/scene_drawing.h"
#include "render/marks/overlay_renderer.h"

namespace isolens {

/// Rows [top, bottom) of an image, and the fragments that they need.
struct Band {
  Band(const RasterInputs& raster, int first_row, size_t max_fragments);

  int top, bottom;
  /// With a margin, from which soft edges and silhouettes reach in.
  kernels::Viewport viewport;

  size_t pixel_count() const { return static_cast<size_t>(bottom - top) * viewport.width; }
};

/// Holds one band's fragments, and turns them into pixels.
class BandRenderer {
 public:
  /// The first band fills `occlusion` for all.
  BandRenderer(kernels::Backend& backend, OcclusionMap& occlusion)
      : backend_(backend), occlusion_(occlusion) {}

  /// Allocates and uploads, so that the queueing need not wait.
  void prepare(const SceneDrawing& drawing, const Band& band, const ShadeInputs& shade);
  void queue_fragments(const SceneDrawing& drawing, const Band& band);
  /// `pixels` is the band's first.
  void queue_pixels(const ShadeInputs& shade, const Band& band, Colour* pixels);
  /// Once those pixels are finished.
  uint32_t starved_pixels(const ShadeInputs& shade) const;

 private:
  void queue_occlusion(const SceneDrawing& drawing, const Band& band);

  kernels::Backend& backend_;
  OcclusionMap& occlusion_;
  DeviceStyle device_style_{backend_.memory()};
  const kernels::Style* style_ = nullptr;
  kernels::Buffer<kernels::Fragment> fragments_{backend_.memory()};
  kernels::Buffer<int8_t> feather_steps_{backend_.memory()};
  kernels::Buffer<uint32_t> starved_pixels_{backend_.memory(), 1};
  kernels::Buffer<kernels::Material> materials_{backend_.memory()};

  std::vector<kernels::Material> uploaded_materials_;
  OverlayRenderer overlays_{backend_};
};

}  // namespace isolens
