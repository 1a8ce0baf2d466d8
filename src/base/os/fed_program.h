#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace isolens::os {

/// In the absolute folders of PATH.
std::optional<std::filesystem::path> find_program(std::string_view name);

/// Another program, started with no shell, that reads what this one writes. It is killed unless it is
/// finished.
class FedProgram {
 public:
  /// The first word is the program's path. Throws std::system_error.
  explicit FedProgram(std::vector<std::string> words);
  FedProgram(const FedProgram&) = delete;
  FedProgram& operator=(const FedProgram&) = delete;
  ~FedProgram();

  /// False when the program has stopped reading.
  [[nodiscard]] bool feed(std::span<const std::byte> bytes) const;
  /// Ends its input and waits. Returns whether it succeeded.
  [[nodiscard]] bool finish();
  /// The start of what it printed.
  std::string messages() const;

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> log_;
  int input_ = -1;
  int process_ = -1;
};

}  // namespace isolens::os
