#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/os/child_process.h"

namespace isolens::os {

/// Another program that reads what this one writes, and whose messages are kept. It is killed unless it is
/// finished.
class FedProgram {
 public:
  /// The first word is the program's path. Throws std::system_error.
  explicit FedProgram(std::vector<std::string> words);

  /// Waits as long as the program needs. Returns false when it has stopped reading.
  [[nodiscard]] bool feed(std::span<const std::byte> bytes);
  /// Ends its input and waits. Returns whether it succeeded.
  [[nodiscard]] bool finish() { return process_.finish(); }
  /// Returns the start of what it printed. Call `finish` first. The default size is enough for the cause of a
  /// failure, and still fits in an error message.
  std::string messages(size_t most_bytes = 1000) const;

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> log_;
  ChildProcess process_;
};

}  // namespace isolens::os
