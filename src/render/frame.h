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

/// A finished picture in the back end's memory. It never changes, and any thread may hold and read it.
struct Frame {
  int width = 0;
  int height = 0;
  /// Top row first, with no padding.
  std::shared_ptr<const kernels::Buffer<Colour>> pixels;
  /// Of all surfaces.
  uint64_t vertices = 0;
  uint64_t triangles = 0;
  /// The visible ones that have no triangle, in order.
  std::vector<size_t> empty_surfaces;
  /// Where light passed every layer, and more surface lies behind.
  uint64_t starved_pixels = 0;
  /// The surfaces did not fit in memory, and went through it in slabs.
  bool is_streamed = false;
  /// How long each stage took when it last ran.
  PerStage<double> milliseconds;
  /// Of the stages that ran for this frame.
  double spent_milliseconds = 0;

  Image download() const { return {width, height, pixels->download(static_cast<size_t>(width) * height)}; }
};

}  // namespace isolens
