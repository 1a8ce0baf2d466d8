#pragma once

#include <vector>

#include "kernels/backend.h"
#include "render/marks/sprite.h"

namespace isolens {

/// Sprites whose pixels are in the back end's memory.
class DeviceSprites {
 public:
  explicit DeviceSprites(const std::shared_ptr<kernels::Memory>& memory) : pixels_(memory) {}

  void load(std::vector<Sprite> sprites);
  void clear();
  /// Blends them over `target`, which holds `rect` of the image. No sprite may reach past its left or right.
  void queue(kernels::Backend& backend, const kernels::PixelRect& rect, Colour* target) const;

 private:
  std::vector<Sprite> sprites_;
  /// It holds one sprite after the other.
  kernels::Buffer<Colour> pixels_;
};

}  // namespace isolens
