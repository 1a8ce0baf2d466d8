#pragma once

#include <vector>

#include "core/patch.h"
#include "kernels/backend.h"

namespace isolens {

/// Patches whose pixels are in the back end's memory.
class DevicePatches {
 public:
  explicit DevicePatches(const std::shared_ptr<kernels::Memory>& memory) : pixels_(memory) {}

  void load(std::vector<Patch> patches);
  void clear();
  /// Blends them over `target`, which holds `rect` of the image. No patch may reach past its left or right.
  void queue(kernels::Backend& backend, const kernels::PixelRect& rect, Colour* target) const;

 private:
  std::vector<Patch> patches_;
  /// Of one patch after the other.
  kernels::Buffer<Colour> pixels_;
};

}  // namespace isolens
