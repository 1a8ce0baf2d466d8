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

inline BackendError out_of_memory(const std::string& kind, size_t bytes) {
  return BackendError{"out of " + kind + ": " + std::to_string((bytes >> 20) + 1) + " MiB more were needed"};
}

}  // namespace isolens::kernels
