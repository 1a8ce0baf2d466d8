#include "render/image_pool.h"

#include <utility>

namespace isolens {

std::unique_ptr<ImagePool::Pixels> ImagePool::Spare::exchange(std::unique_ptr<Pixels> replacement) {
  const std::scoped_lock lock(mutex);
  return std::exchange(pixels, std::move(replacement));
}

std::shared_ptr<ImagePool::Pixels> ImagePool::take(size_t pixel_count) {
  std::unique_ptr<Pixels> pixels = spare_->exchange(nullptr);
  // One huge screenshot must not hold its memory for good.
  if (!pixels || pixels->capacity() > 4 * pixel_count) pixels = std::make_unique<Pixels>(memory_);
  pixels->reserve(pixel_count, pixel_count / 8);
  return {pixels.release(),
          [spare = spare_](Pixels* returned) { spare->exchange(std::unique_ptr<Pixels>(returned)); }};
}

}  // namespace isolens
