// What a helper program needs from the system. helper_program.h is the side that starts one.
#pragma once

#include <cstdint>

#include "base/os/channel.h"

namespace isolens::os {

/// Takes over standard input and output, so that nothing a library prints can reach the parent. It waits with
/// no timeout, since the parent either answers or ends the helper.
class ParentChannel final : public Channel {
 public:
  ParentChannel();

  bool send(std::span<const std::byte> bytes, const Progress& progress,
            std::chrono::seconds timeout) override;
  bool receive(std::span<std::byte> bytes, const Progress& progress, std::chrono::seconds timeout) override;

 private:
  int output_;
};

/// Makes allocations fail beyond this many bytes, and a crash leave no core file.
void limit_own_memory(uint64_t size);

}  // namespace isolens::os
