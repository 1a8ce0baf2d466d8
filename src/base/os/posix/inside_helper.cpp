#include "base/os/inside_helper.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "base/os/transfer_blocking.h"

namespace isolens::os {

ParentChannel::ParentChannel() : output_(dup(STDOUT_FILENO)) {
  dup2(STDERR_FILENO, STDOUT_FILENO);
#ifdef F_SETPIPE_SZ
  // With the usual 64 KiB, the two programs would spend much of their time waking each other.
  constexpr int pipe_size = 1 << 20;
  fcntl(output_, F_SETPIPE_SZ, pipe_size);
#endif
}

bool ParentChannel::send(std::span<const std::byte> bytes, const Progress& progress,
                         std::chrono::seconds /*timeout*/) {
  return transfer_blocking(output_, bytes, progress, write);
}

bool ParentChannel::receive(std::span<std::byte> bytes, const Progress& progress,
                            std::chrono::seconds /*timeout*/) {
  return transfer_blocking(STDIN_FILENO, bytes, progress, read);
}

void limit_own_memory([[maybe_unused]] uint64_t size) {
  const rlimit none{};
  setrlimit(RLIMIT_CORE, &none);
// A sanitizer reserves terabytes for itself.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
  rlimit limit{};
  getrlimit(RLIMIT_DATA, &limit);
  limit.rlim_cur = std::min<rlim_t>(size, limit.rlim_max);
  setrlimit(RLIMIT_DATA, &limit);
#endif
}

}  // namespace isolens::os
