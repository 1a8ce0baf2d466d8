#pragma once

#include <memory>
#include <mutex>

#include "base/image.h"
#include "kernels/buffer.h"

namespace isolens {

/// Hands out pixel buffers, and takes each back when its last holder, on any thread, lets go. So a picture on
/// the screen is never drawn over, and a steady frame allocates nothing.
class ImagePool {
 public:
  using Pixels = kernels::Buffer<Colour>;

  explicit ImagePool(std::shared_ptr<kernels::Memory> memory) : memory_(std::move(memory)) {}

  std::shared_ptr<Pixels> take(size_t pixel_count);
  void trim() { spare_->exchange(nullptr); }

 private:
  struct Spare {
    std::mutex mutex;
    std::unique_ptr<Pixels> pixels;

    std::unique_ptr<Pixels> exchange(std::unique_ptr<Pixels> replacement);
  };

  std::shared_ptr<kernels::Memory> memory_;
  std::shared_ptr<Spare> spare_ = std::make_shared<Spare>();
};

}  // namespace isolens
