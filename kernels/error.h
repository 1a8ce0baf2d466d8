#pragma once

#include <stdexcept>

namespace isolens::kernels {

/// The back end is unavailable, out of memory, or has failed.
class BackendError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace isolens::kernels
