#pragma once

#include "base/image.h"

namespace isolens {

/// A small picture that lies over a larger one, wholly inside it.
struct Sprite {
  /// The place of its top left pixel.
  int x = 0;
  int y = 0;
  Image image;

  bool operator==(const Sprite&) const = default;
};

}  // namespace isolens
