#pragma once

#include "render/draw/device_style.h"
#include "render/draw/draw_queue.h"
#include "render/marks/overlay_renderer.h"
#include "render/volumes/volume_marcher.h"

namespace isolens {

/// Rows [top, bottom) of an image, and the fragments that they need.
struct Band {
  Band(const RasterInputs& raster, int first_row, int end_row);

  int top, bottom;
  /// It includes a margin, from which soft edges and silhouettes reach in.
  kernels::Viewport viewport;
};

/// Holds one band's fragments, and turns them into pixels.
class BandRenderer {
 public:
  /// The first band fills `occlusion` for all.
  BandRenderer(kernels::Backend& backend, OcclusionMap& occlusion, FieldCache& fields, LabelCache& labels)
      : backend_(backend),
        occlusion_(occlusion),
        volumes_(backend, fields),
        device_style_(backend.memory(), labels) {}

  /// Allocates and uploads, so that the queueing need not wait.
  void prepare(const DrawQueue& draws, const Band& band, const ShadeInputs& shade);
  void queue_fragments(const DrawQueue& draws, const Band& band);
  /// `pixels` points to the band's first pixel.
  void queue_pixels(const ShadeInputs& shade, const Band& band, Colour* pixels);
  /// At how many of those pixels the layers ran out. Call it once they are finished.
  uint32_t truncated_pixels(const ShadeInputs& shade) const;

 private:
  void queue_occlusion(const DrawQueue& draws, const Band& band);

  kernels::Backend& backend_;
  OcclusionMap& occlusion_;
  VolumeMarcher volumes_;
  DeviceStyle device_style_;
  const kernels::Style* style_ = nullptr;
  /// A view of nothing but volumes needs none.
  bool has_fragments_ = true;
  kernels::Buffer<kernels::Fragment> fragments_{backend_.memory()};
  kernels::Buffer<int8_t> feather_steps_{backend_.memory()};
  kernels::Buffer<uint32_t> truncated_pixels_{backend_.memory(), 1};
  kernels::Buffer<kernels::Material> materials_{backend_.memory()};

  std::vector<kernels::Material> uploaded_materials_;
  OverlayRenderer overlays_{backend_};
};

}  // namespace isolens
