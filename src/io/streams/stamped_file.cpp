#include "io/streams/stamped_file.h"

#include <thread>

#include "base/os/files.h"
#include "io/decode/message.h"
#include "io/decode/text.h"

namespace isolens {
namespace {

/// File systems note times by a coarse clock, whose tick is 10 ms at most on Linux and 16 ms on Windows.
constexpr std::chrono::milliseconds longest_clock_tick(20);

/// A write within the same tick as the one before leaves the same stamp, so nothing is read until it is over.
void wait_for_next_tick(const os::FileStamp& stamp) {
  const auto age = std::chrono::system_clock::now() - stamp.changed;
  if (age > -longest_clock_tick && age < longest_clock_tick)
    std::this_thread::sleep_for(longest_clock_tick - age);
}

}  // namespace

StampedFile::StampedFile(const std::filesystem::path& path) : stamp_(os::stamp_of(path)) {
  // A name that cannot be resolved gets its message from the reader that tries to open it.
  std::error_code ignored;
  path_ = std::filesystem::absolute(path, ignored);
}

void StampedFile::require_unchanged() const {
  wait_for_next_tick(stamp_);
  const os::FileStamp now = os::stamp_of(path_);
  if (now == stamp_) return;
  const std::string name = in_quotes(path_.filename().string());
  if (now == os::FileStamp{}) refuse("{} has been removed or renamed since it was opened", name);
  refuse("{} has {} since it was opened; open it again", name,
         now.size < stamp_.size ? "been truncated" : "changed");
}

void StampedFile::read_at(uint64_t offset, std::span<std::byte> bytes) const {
  wait_for_next_tick(stamp_);
  try {
    if (os::InputFile(path_).read_at(offset, bytes) < bytes.size())
      refuse("the file is truncated: it ends before byte {}", offset + bytes.size());
  } catch (const BadData& error) {
    require_unchanged();
    refuse("{}: {}", in_quotes(path_.filename().string()), error.what());
  }
  require_unchanged();
}

}  // namespace isolens
