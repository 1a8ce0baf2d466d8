#include "base/host_memory.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/os/large_memory.h"

namespace isolens {

void require_host_memory(uint64_t bytes, std::string_view what) {
  // Asking the system would take longer than filling a smaller array does.
  constexpr uint64_t least_checked_size = 16 << 20;
  if (bytes < least_checked_size) return;
  const uint64_t installed = os::installed_memory();
  const uint64_t left = installed - std::min(installed, os::resident_memory());
  if (bytes <= left) return;
  throw Error(ExitCode::backend_unavailable,
              fmt::format("{} would take {} MiB more of this machine's memory, and at most {} MiB are left",
                          what, bytes >> 20, left >> 20));
}

}  // namespace isolens
