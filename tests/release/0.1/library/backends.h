// Back ends, their memory and their errors.
#pragma once

#include <cstdlib>
#include <cstring>

#include "kernels/buffer.h"
#include "kernels/counted_memory.h"
#include "kernels/error.h"
#include "results.h"

namespace user {

using namespace isolens::kernels;

/// A user's own kind of memory.
class HeapMemory : public CountedMemory {
 public:
  HeapMemory() : CountedMemory("heap") {}
  void copy(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }
  void clear(void* block, size_t bytes) override { std::memset(block, 0, bytes); }
  bool is_host() const override { return true; }

 protected:
  void* take_block(size_t bytes) override { return std::malloc(bytes); }
  void return_block(void* block) noexcept override { std::free(block); }
  size_t free_bytes() const override { return 1 << 20; }
};

template <class Error, class Function>
bool throws(Function function) {
  try {
    function();
  } catch (const Error&) {
    return true;
  }
  return false;
}

inline void use_memory(const std::string& name, const std::shared_ptr<Memory>& memory, Results& results) {
  const size_t before = memory->used();
  memory->take_peak();
  Buffer<int32_t> buffer(memory);
  buffer.upload(std::vector<int32_t>{1, 2, 3, 4});
  memory->clear(buffer.data(), sizeof(int32_t));
  std::vector<int32_t> values(4);
  buffer.download_to(values);
  results.exact(name + ".round_trip", values == std::vector<int32_t>{0, 2, 3, 4});
  results.exact(name + ".is_on_host", buffer.is_on_host() == memory->is_host());
  buffer.reserve(1000, 24);
  results.exact(name + ".capacity", buffer.capacity());
  results.exact(name + ".used", memory->used() - before);
  buffer.clear();
  results.exact(name + ".peak", memory->take_peak() - before);

  memory->set_limit(before + 4096);
  void* block = memory->allocate(1024);
  memory->copy(block, values.data(), sizeof(int32_t));
  results.exact(name + ".available", memory->available());
  try {
    buffer.reserve(2000);
  } catch (const OutOfMemory& error) {
    results.exact(name + ".refused", error.bytes());
  }
  memory->release(block);
  memory->set_limit(0);
}

inline void use_backend(Backend& backend, Results& results) {
  const bool is_cpu = backend.name() == "cpu";
  results.exact("backend.name", is_cpu || backend.name() == "cuda");
  results.exact("backend.device", !backend.device().empty());
  results.exact("backend.stream", (backend.stream() == nullptr) == is_cpu);
  results.exact("backend.is_host", backend.memory()->is_host() == is_cpu);
  backend.mark_time(0);
  backend.mark_time(3);
  results.exact("backend.finish", backend.finish());
  results.exact("backend.timers", Backend::timer_count >= 4 && backend.milliseconds_between(0, 3) >= 0);
  backend.trim();
  use_memory("memory", backend.memory(), results);
  use_memory("own_memory", std::make_shared<HeapMemory>(), results);

  // The jobs are the library's own affair, so only the function's type is held.
  [[maybe_unused]] void (Backend::*for_each)(size_t, const ElementJob&) = &Backend::for_each;
  const auto other = is_cpu ? make_cpu_backend(1) : make_cuda_backend(backend.stream());
  results.exact("backend.given_stream", other->stream() == backend.stream());

  results.exact("error.bytes", out_of_memory("heap", 5).bytes());
  results.exact("error.kinds", throws<BackendError>([] { throw OutOfMemory("full", 1); }) &&
                                   throws<std::runtime_error>([] { throw BackendError("lost"); }));
  results.exact("limits", max_image_side >= 16384 && max_samples >= 16 && max_layers >= 150 &&
                              max_batches >= 1 << 15 && DeviceMesh::max_count >= 0x7fffffff);
}

}  // namespace user
