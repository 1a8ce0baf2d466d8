// Memory that a back end's kernels can reach.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace isolens::kernels {

/// This is host memory for the CPU back end, and device memory for CUDA. Any thread may call it.
class Memory {
 public:
  Memory() = default;
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  virtual ~Memory() = default;

  /// Throws OutOfMemory when there is no room.
  virtual void* allocate(size_t bytes) = 0;
  virtual void release(void* block) noexcept = 0;
  /// Copies in either direction, after the work queued so far, and returns when the copy is done.
  virtual void copy(void* to, const void* from, size_t bytes) = 0;
  /// Queues the setting of every byte to zero.
  virtual void clear(void* block, size_t bytes) = 0;
  virtual bool is_host() const = 0;

  /// Sets how many bytes may be allocated at once. Zero means no limit.
  virtual void set_limit(size_t /*bytes*/) {}
  /// Returns how many bytes are allocated.
  virtual size_t used() const { return 0; }
  /// Returns the bytes that the limit and the GPU have left, or SIZE_MAX when neither applies.
  virtual size_t available() const { return SIZE_MAX; }
  /// Returns the most bytes that were in use since the previous call.
  virtual size_t take_peak() { return 0; }

  /// Whether kernels can read an address. A GPU cannot read pageable host memory, or another GPU's.
  virtual bool can_read(const void* /*address*/) const { return true; }
  /// Makes later work wait for what is now queued on a cudaStream_t, and returns at once. The CPU ignores it.
  virtual void wait_for(void* /*stream*/) {}
};

/// How many spare elements an array takes when it grows, since the next frame may need a few more.
constexpr size_t spare_for(size_t count) { return count / 8; }

/// An array that only grows, so that a steady frame allocates nothing.
template <class T>
class Buffer {
 public:
  explicit Buffer(std::shared_ptr<Memory> memory) : memory_(std::move(memory)) {}
  Buffer(std::shared_ptr<Memory> memory, size_t count) : Buffer(std::move(memory)) { reserve(count); }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { clear(); }

  /// Growing discards the contents, and then takes `spare` more elements than were asked for.
  T* reserve(size_t count, size_t spare = 0) {
    if (count <= capacity_) return data_;
    clear();
    data_ = static_cast<T*>(memory_->allocate((count + spare) * sizeof(T)));
    capacity_ = count + spare;
    return data_;
  }

  void clear() noexcept {
    memory_->release(std::exchange(data_, nullptr));
    capacity_ = 0;
  }

  void upload(std::span<const T> values) {
    reserve(values.size());
    memory_->copy(data_, values.data(), values.size_bytes());
  }

  void download_to(std::span<T> values) const { memory_->copy(values.data(), data_, values.size_bytes()); }

  std::vector<T> download(size_t count) const {
    std::vector<T> values(count);
    download_to(values);
    return values;
  }

  T* data() const { return data_; }
  size_t capacity() const { return capacity_; }
  bool is_on_host() const { return memory_->is_host(); }

 private:
  std::shared_ptr<Memory> memory_;
  T* data_ = nullptr;
  size_t capacity_ = 0;
};

}  // namespace isolens::kernels
