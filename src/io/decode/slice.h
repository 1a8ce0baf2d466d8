// A slice is one of the 2D images that make a volume.
#pragma once

#include <fmt/format.h>

#include <memory>
#include <string>

#include "io/decode/message.h"
#include "io/decode/stored_array.h"

namespace isolens {

/// Images must share this to be slices of one volume.
struct SliceShape {
  uint64_t width = 0;
  uint64_t height = 0;
  /// The channels are interleaved.
  uint64_t channels = 1;
  ElementType element;

  size_t size() const { return width * height * channels * element.size; }
  std::string text() const {
    return fmt::format("{}x{} {}{}", width, height, element_name(element),
                       channels > 1 ? fmt::format(" in {} channels", channels) : "");
  }
  bool operator==(const SliceShape&) const = default;
};

/// A part of a slice, in pixels.
struct SliceRect {
  uint64_t x = 0, y = 0, width = 0, height = 0;
};

struct Slice {
  SliceShape shape;
  /// The values are in this machine's byte order.
  std::unique_ptr<std::byte[]> values;
};

}  // namespace isolens
