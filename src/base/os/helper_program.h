// Runs a library that cannot be trusted with a damaged file in a process of its own. Failures throw BadData.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/progress.h"

namespace isolens::os {

/// One end of the connection between a program and its helper.
class Channel {
 public:
  explicit Channel(int descriptor) : descriptor_(descriptor) {}

  /// In the helper.
  static Channel to_parent();

  /// Both return false when the other end has gone, or has done nothing for as long as `patience`.
  bool send(std::span<const std::byte> bytes, const Progress& progress, std::chrono::seconds patience) const;
  bool receive(std::span<std::byte> bytes, const Progress& progress, std::chrono::seconds patience) const;

 private:
  int descriptor_;
};

class HelperProgram {
 public:
  /// It is looked for beside this program, and in ../libexec/isolens. What it prints is thrown away.
  explicit HelperProgram(std::string_view name);
  HelperProgram(const HelperProgram&) = delete;
  HelperProgram& operator=(const HelperProgram&) = delete;
  /// Ends it.
  ~HelperProgram();

  Channel channel() const { return Channel(descriptor_); }

 private:
  int descriptor_ = -1;
  int process_ = -1;
};

/// In the helper: makes allocations fail beyond this many bytes, and a crash leave no core file.
void limit_own_memory(uint64_t size);

}  // namespace isolens::os
