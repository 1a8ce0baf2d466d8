#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/os/channel.h"
#include "base/os/interrupts.h"

struct reproc_t;

namespace isolens::os {

/// Searches only the absolute folders of PATH, so that a program in the working folder is never run by
/// chance.
std::optional<std::filesystem::path> find_program(std::string_view name);

/// Another program, started with no shell. `send` writes to its standard input, and `receive` reads its
/// standard output. It is killed if it still runs when this object goes.
class ChildProcess final : public Channel {
 public:
  /// The first word is the program's path. With a `log`, all that the program prints goes there and nothing
  /// can be received. Without one, its standard error is thrown away. Throws std::system_error.
  explicit ChildProcess(std::vector<std::string> words, std::FILE* log = nullptr);
  ~ChildProcess() override;

  bool send(std::span<const std::byte> bytes, const Progress& progress,
            std::chrono::seconds timeout) override;
  bool receive(std::span<std::byte> bytes, const Progress& progress, std::chrono::seconds timeout) override;

  /// Ends its input and waits for it to exit. Returns whether it succeeded.
  [[nodiscard]] bool finish();

 private:
  std::unique_ptr<reproc_t, reproc_t* (*)(reproc_t*)> process_;
  std::optional<KilledOnInterrupt> guard_;
};

}  // namespace isolens::os
