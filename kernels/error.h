#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace isolens::kernels {

/// The back end is unavailable, out of memory, or has failed.
class BackendError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The back end stays usable after this.
class OutOfMemory : public BackendError {
 public:
  OutOfMemory(const std::string& message, size_t bytes) : BackendError(message), bytes_(bytes) {}

  /// Returns the size that was refused, or zero if that is not known.
  size_t bytes() const { return bytes_; }

 private:
  size_t bytes_;
};

inline OutOfMemory out_of_memory(const std::string& kind, size_t bytes) {
  return {"out of " + kind + ": " + std::to_string((bytes >> 20) + 1) + " MiB more were needed", bytes};
}

}  // namespace isolens::kernels
