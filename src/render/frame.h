#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/image.h"
#include "kernels/buffer.h"

namespace isolens {

template <class T>
struct PerStage {
  T extract{};
  T raster{};
  T shade{};

  bool operator==(const PerStage&) const = default;
};

/// How a surface gets to the rasterizer. The pixels are the same.
enum class SurfacePath : uint8_t { automatic, whole_mesh, visible_bricks };

/// A finished picture in the back end's memory. It never changes, and any thread may hold and read it.
struct Frame {
  int width = 0;
  int height = 0;
  /// The top row comes first, and rows have no padding.
  std::shared_ptr<const kernels::Buffer<Colour>> pixels;
  /// Until it is true, the next three members cover only label maps.
  bool is_counted = true;
  /// These count all visible surfaces together.
  uint64_t vertices = 0;
  uint64_t triangles = 0;
  /// The places in the scene's list of the visible surfaces that have no triangle, in order.
  std::vector<size_t> empty_surfaces;
  /// This many triangles went to the rasterizer.
  uint64_t drawn_triangles = 0;
  /// Some surface was drawn from its visible bricks. Extracting them is then part of rasterizing.
  bool skips_bricks = false;
  /// At this many pixels light passed every layer, and more surface lies behind.
  uint64_t truncated_pixels = 0;
  /// The surfaces did not fit in memory, and went through it in slabs.
  bool is_streamed = false;
  /// The scene's `detail` ran out while some voxels that show were larger than a pixel.
  bool is_detail_limited = false;
  /// How long each stage took when it last ran.
  PerStage<double> milliseconds;
  /// How long the stages that ran for this frame took together.
  double spent_milliseconds = 0;

  /// How long it took to count what was not extracted.
  double count_milliseconds = 0;

  Image download() const { return {width, height, pixels->download(static_cast<size_t>(width) * height)}; }
};

}  // namespace isolens
