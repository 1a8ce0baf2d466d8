#include "base/os/child_process.h"

#include <reproc/reproc.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <sstream>
#include <system_error>

#include "base/os/platform.h"
#include "base/os/programs.h"
#include "base/os/signals.h"

namespace isolens::os {
namespace {

/// A wait is broken off this often, to see whether the job was cancelled.
constexpr std::chrono::milliseconds poll_interval(50);
/// A killed program ends at once, but reproc also waits for any that it started, which may never end.
constexpr int kill_timeout_ms = 2000;
/// reproc returns the size of a read or a write as an int.
constexpr size_t max_transfer_size = 1 << 30;

/// `move` reads or writes without blocking, and `event` says when it can go on.
template <class Byte, class Move>
bool transfer(reproc_t* process, int event, std::span<Byte> bytes, const Progress& progress,
              std::chrono::seconds timeout, Move move) {
  // Intervals are counted in place of reading a clock, so that a machine's sleep does not use up the timeout.
  std::chrono::milliseconds waited(0);
  while (!bytes.empty()) {
    progress.check();
    const int count = move(bytes.first(std::min(bytes.size(), max_transfer_size)));
    if (count > 0) {
      bytes = bytes.subspan(static_cast<size_t>(count));
      waited = {};
      continue;
    }
    if (count != REPROC_EWOULDBLOCK && count != -EINTR) return false;
    if (std::chrono::floor<std::chrono::seconds>(waited) >= timeout) return false;
    reproc_event_source source{process, event, 0};
    if (reproc_poll(&source, 1, static_cast<int>(poll_interval.count())) == 0) waited += poll_interval;
  }
  return true;
}

/// Returns the exit status, or a negative error.
int wait_for_exit(reproc_t* process, int timeout_ms) {
  int status = -EINTR;
  while (status == -EINTR) status = reproc_wait(process, timeout_ms);
  return status;
}

}  // namespace

std::optional<std::filesystem::path> find_program(std::string_view name) {
  const char* const variable = std::getenv("PATH");
  std::istringstream folders(variable == nullptr ? "" : variable);
  for (std::string folder; std::getline(folders, folder, is_windows ? ';' : ':');) {
    if (auto program = program_in(folder, name); program && program->is_absolute()) return program;
  }
  return std::nullopt;
}

ChildProcess::ChildProcess(std::vector<std::string> words, std::FILE* log)
    : process_(reproc_new(), reproc_destroy) {
  if (!process_) throw std::bad_alloc();
  // reproc resets every signal, so the child of a job under nohup would die when its terminal closes.
  if (is_hangup_ignored()) {
    if (const auto nohup = find_program("nohup")) words.insert(words.begin(), nohup->string());
  }
  std::vector<const char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](const std::string& word) { return word.c_str(); });

  reproc_options options{};
  options.nonblocking = true;
  options.stop.first = {REPROC_STOP_KILL, 0};
  options.redirect.file = log;
  if (log == nullptr) options.redirect.err.type = REPROC_REDIRECT_DISCARD;
  const int result = reproc_start(process_.get(), arguments.data(), options);
  if (result < 0) throw std::system_error(-result, std::system_category());
  guard_.emplace(reproc_pid(process_.get()));
}

ChildProcess::~ChildProcess() {
  reproc_kill(process_.get());
  reproc_close(process_.get(), REPROC_STREAM_IN);
  wait_for_exit(process_.get(), kill_timeout_ms);
}

bool ChildProcess::send(std::span<const std::byte> bytes, const Progress& progress,
                        std::chrono::seconds timeout) {
  const BrokenPipeGuard guard;
  return transfer(
      process_.get(), REPROC_EVENT_IN, bytes, progress, timeout, [&](std::span<const std::byte> part) {
        return reproc_write(process_.get(), reinterpret_cast<const uint8_t*>(part.data()), part.size());
      });
}

bool ChildProcess::receive(std::span<std::byte> bytes, const Progress& progress,
                           std::chrono::seconds timeout) {
  return transfer(process_.get(), REPROC_EVENT_OUT, bytes, progress, timeout, [&](std::span<std::byte> part) {
    return reproc_read(process_.get(), REPROC_STREAM_OUT, reinterpret_cast<uint8_t*>(part.data()),
                       part.size());
  });
}

bool ChildProcess::finish() {
  reproc_close(process_.get(), REPROC_STREAM_IN);
  const int status = wait_for_exit(process_.get(), REPROC_INFINITE);
  // Another process may now get its number.
  guard_.reset();
  return status == 0;
}

}  // namespace isolens::os
