#include "base/os/file_stamp.h"

#include <algorithm>

#include "base/os/windows/handle.h"

namespace isolens::os {

FileStamp stamp_of(const std::filesystem::path& path) {
  // Without the flag a folder cannot be opened.
  const Handle file = owned(CreateFileW(path.c_str(), FILE_READ_ATTRIBUTES, share_all, nullptr, OPEN_EXISTING,
                                        FILE_FLAG_BACKUP_SEMANTICS, nullptr));
  BY_HANDLE_FILE_INFORMATION facts{};
  if (!file || GetFileInformationByHandle(file.get(), &facts) == 0) return {};
  // The time of the last change would also move when OneDrive fetches a file. Windows counts tenths of
  // microseconds from 1601.
  constexpr std::chrono::seconds until_1970(11'644'473'600);
  const std::chrono::duration<int64_t, std::ratio<1, 10'000'000>> changed(
      int64_t{facts.ftLastWriteTime.dwHighDateTime} << 32 | facts.ftLastWriteTime.dwLowDateTime);
  using Clock = std::chrono::system_clock;
  return {uint64_t{facts.nFileIndexHigh} << 32 | facts.nFileIndexLow,
          uint64_t{facts.nFileSizeHigh} << 32 | facts.nFileSizeLow,
          Clock::time_point(std::chrono::duration_cast<Clock::duration>(
              std::max<decltype(changed - until_1970)>(changed - until_1970, {})))};
}

}  // namespace isolens::os
