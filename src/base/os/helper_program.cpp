#include "base/os/helper_program.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <string>
#include <system_error>

#include "base/bad_data.h"

namespace isolens::os {
namespace {

constexpr int helper_descriptor = 3;

std::string find_program(std::string_view name) {
  std::error_code ignored;
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
  for (const std::filesystem::path& path : {folder / name, folder / "../libexec/isolens" / name}) {
    if (!folder.empty() && std::filesystem::exists(path, ignored)) return path.string();
  }
  throw BadData("its reader, " + std::string(name) + ", is not installed in " + folder.string());
}

/// `move` returns what send and recv do.
template <class Byte, class Move>
bool transfer(pollfd request, std::span<Byte> bytes, const Progress& progress, std::chrono::seconds patience,
              Move move) {
  constexpr std::chrono::milliseconds step(50);
  // Counted in steps, so that a machine that sleeps does not run out of patience.
  for (std::chrono::milliseconds waited(0); !bytes.empty();) {
    progress.check();
    const ssize_t count = move(bytes);
    if (count > 0) {
      bytes = bytes.subspan(static_cast<size_t>(count));
      waited = {};
    } else if (count == 0 || (errno != EAGAIN && errno != EINTR) || waited >= patience) {
      return false;
    } else if (poll(&request, 1, step.count()) == 0) {
      waited += step;
    }
  }
  return true;
}

}  // namespace

Channel Channel::to_parent() { return Channel(helper_descriptor); }

bool Channel::send(std::span<const std::byte> bytes, const Progress& progress,
                   std::chrono::seconds patience) const {
  return transfer({descriptor_, POLLOUT, 0}, bytes, progress, patience, [&](std::span<const std::byte> rest) {
    return ::send(descriptor_, rest.data(), rest.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  });
}

bool Channel::receive(std::span<std::byte> bytes, const Progress& progress,
                      std::chrono::seconds patience) const {
  return transfer({descriptor_, POLLIN, 0}, bytes, progress, patience, [&](std::span<std::byte> rest) {
    return recv(descriptor_, rest.data(), rest.size(), MSG_DONTWAIT);
  });
}

HelperProgram::HelperProgram(std::string_view name) {
  std::string path = find_program(name);
  std::array<int, 2> ends{};
  int error = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? 0 : errno;
  if (error == 0) {
    // Duplicating a descriptor onto itself would leave it to be closed.
    if (ends[1] == helper_descriptor) std::swap(ends[0], ends[1]);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], helper_descriptor);
    for (int standard = 0; standard < 3; ++standard)
      posix_spawn_file_actions_addopen(&actions, standard, "/dev/null", O_RDWR, 0);
    const std::array<char*, 2> arguments{path.data(), nullptr};
    error = posix_spawn(&process_, path.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    descriptor_ = ends[0];
    if (error == 0) return;
    close(descriptor_);
  }
  throw BadData("its reader, " + path + ", does not start: " + std::generic_category().message(error));
}

HelperProgram::~HelperProgram() {
  close(descriptor_);
  kill(process_, SIGKILL);
  while (waitpid(process_, nullptr, 0) < 0 && errno == EINTR) {
  }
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
