#pragma once

#include <chrono>
#include <cstddef>
#include <span>

#include "base/progress.h"

namespace isolens::os {

/// One end of the connection between a program and its child. Both calls move all of `bytes`. They return
/// false when the other end has gone or has done nothing for as long as `timeout`, and they throw Cancelled.
class Channel {
 public:
  Channel() = default;
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  virtual ~Channel() = default;

  virtual bool send(std::span<const std::byte> bytes, const Progress& progress,
                    std::chrono::seconds timeout) = 0;
  virtual bool receive(std::span<std::byte> bytes, const Progress& progress,
                       std::chrono::seconds timeout) = 0;
};

}  // namespace isolens::os
