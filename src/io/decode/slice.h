// One 2D image among those that make a volume.
#pragma once

#include <fmt/format.h>

#include <memory>
#include <string>

#include "io/decode/message.h"
#include "io/decode/stored_array.h"

namespace isolens {

/// What images must share to be slices of one volume.
struct SliceShape {
  uint64_t width = 0;
  uint64_t height = 0;
  /// They are interleaved.
  uint64_t channels = 1;
  ElementType element;

  size_t size() const { return width * height * channels * element.size; }
  std::string text() const {
    return fmt::format("{}x{} {}{}", width, height, element_name(element),
                       channels > 1 ? fmt::format(" in {} channels", channels) : "");
  }
  bool operator==(const SliceShape&) const = default;
};

struct Slice {
  SliceShape shape;
  /// In this machine's byte order.
  std::unique_ptr<std::byte[]> values;
};

}  // namespace isolens
