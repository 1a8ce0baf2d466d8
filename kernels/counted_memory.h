#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <unordered_map>

#include "kernels/buffer.h"

namespace isolens::kernels {

/// Counts the bytes in use and enforces the limit, for both back ends.
class CountedMemory : public Memory {
 public:
  void* allocate(size_t bytes) final;
  void release(void* block) noexcept final;

  void set_limit(size_t bytes) final;
  size_t used() const final;
  size_t available() const final;
  size_t take_peak() final;

 protected:
  /// `kind` names the memory in errors.
  explicit CountedMemory(std::string kind) : kind_(std::move(kind)) {}

  /// Returns null when there is no room.
  virtual void* take_block(size_t bytes) = 0;
  virtual void return_block(void* block) noexcept = 0;
  virtual size_t free_bytes() const { return SIZE_MAX; }

 private:
  size_t room_under_limit() const;

  std::string kind_;
  mutable std::mutex mutex_;
  std::unordered_map<void*, size_t> sizes_;
  size_t limit_ = 0;
  size_t used_ = 0;
  size_t peak_ = 0;
};

}  // namespace isolens::kernels
