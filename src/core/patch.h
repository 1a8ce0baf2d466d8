#pragma once

#include "core/image.h"

namespace isolens {

/// A small picture that lies over a larger one, wholly inside it.
struct Patch {
  /// Of its top left pixel.
  int x = 0;
  int y = 0;
  Image image;

  bool operator==(const Patch&) const = default;
};

}  // namespace isolens
