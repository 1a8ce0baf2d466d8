// Back ends take long to start, so each kind is opened once and then shared.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "render/backend_choice.h"

namespace isolens::python {

/// The texts of `app::backend_flags`, by name.
using BackendFlags = std::map<std::string, std::string>;

/// Throws SettingError.
BackendChoice parse_backend_flags(const BackendFlags& flags);

struct SharedBackend {
  std::shared_ptr<kernels::Backend> backend;
  /// Whoever calls the back end holds this.
  std::timed_mutex turn;
};

// What these return lasts as long as the process.
SharedBackend& shared_backend(const BackendChoice& choice);
/// The back end for `borrow_device_array`.
std::shared_ptr<kernels::Backend> downloader_for(int device);

/// A forked process can use none of its parent's, and must not even free them.
void forget_backends();

}  // namespace isolens::python
