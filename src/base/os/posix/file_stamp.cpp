#include "base/os/file_stamp.h"

#include <sys/stat.h>

namespace isolens::os {

FileStamp stamp_of(const std::filesystem::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
#ifdef __APPLE__
  const timespec time = status.st_ctimespec;
#else
  const timespec time = status.st_ctim;
#endif
  using Clock = std::chrono::system_clock;
  const auto since_epoch = std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  return {status.st_ino, static_cast<uint64_t>(status.st_size),
          Clock::time_point(std::chrono::duration_cast<Clock::duration>(since_epoch))};
}

}  // namespace isolens::os
