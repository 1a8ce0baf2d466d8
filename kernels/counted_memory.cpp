#include "kernels/counted_memory.h"

#include <algorithm>

#include "kernels/error.h"

namespace isolens::kernels {

void* CountedMemory::allocate(size_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (bytes > room_under_limit()) throw out_of_memory(kind_, bytes);
  void* block = take_block(std::max<size_t>(bytes, 1));
  if (block == nullptr) throw out_of_memory(kind_, bytes);
  sizes_[block] = bytes;
  used_ += bytes;
  peak_ = std::max(peak_, used_);
  return block;
}

void CountedMemory::release(void* block) noexcept {
  if (block == nullptr) return;
  {
    const std::scoped_lock lock(mutex_);
    used_ -= sizes_[block];
    sizes_.erase(block);
  }
  return_block(block);
}

void CountedMemory::set_limit(size_t bytes) {
  const std::scoped_lock lock(mutex_);
  limit_ = bytes;
}

size_t CountedMemory::used() const {
  const std::scoped_lock lock(mutex_);
  return used_;
}

size_t CountedMemory::available() const {
  const std::scoped_lock lock(mutex_);
  return std::min(room_under_limit(), free_bytes());
}

size_t CountedMemory::take_peak() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(peak_, used_);
}

size_t CountedMemory::room_under_limit() const {
  return limit_ == 0 ? SIZE_MAX : limit_ - std::min(limit_, used_);
}

}  // namespace isolens::kernels
