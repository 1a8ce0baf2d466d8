#include "base/os/unclosed_writes.h"

#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>

namespace isolens::os {

namespace fs = std::filesystem;

UnclosedWrites::UnclosedWrites() : descriptor_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {}

UnclosedWrites::~UnclosedWrites() {
  if (descriptor_ >= 0) close(descriptor_);
}

void UnclosedWrites::follow(std::span<const fs::path> files) {
  // Folders are watched, since a writer may make a file anew.
  constexpr uint32_t events =
      IN_MODIFY | IN_CLOSE_WRITE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO | IN_EXCL_UNLINK;
  std::map<fs::path, int> watches;
  followed_.clear();
  for (const fs::path& file : files) {
    std::error_code ignored;
    const fs::path target = fs::is_symlink(file, ignored) ? fs::weakly_canonical(file, ignored) : file;
    const auto [watch, is_new] = watches.try_emplace(target.parent_path() / ".");
    if (is_new) watch->second = inotify_add_watch(descriptor_, watch->first.c_str(), events);
    followed_.emplace(watch->second, target.filename().string());
  }
}

void UnclosedWrites::take_events() {
  std::array<char, 1 << 14> bytes{};
  for (ssize_t size = 0; (size = read(descriptor_, bytes.data(), bytes.size())) > 0;) {
    for (const char* next = bytes.data(); next < bytes.data() + size;) {
      inotify_event event{};
      std::memcpy(&event, next, sizeof event);
      const char* const name = next + sizeof event;
      next = name + event.len;
      Place place(event.wd, std::string(name, std::find(name, next, '\0')));
      if ((event.mask & IN_Q_OVERFLOW) != 0) {
        // A close may be among those that were lost.
        unclosed_.clear();
      } else if ((event.mask & IN_MODIFY) != 0) {
        unclosed_.insert(std::move(place));
      } else {
        unclosed_.erase(place);
      }
    }
  }
}

bool UnclosedWrites::has_any() {
  take_events();
  return std::ranges::any_of(unclosed_, [&](const Place& place) { return followed_.contains(place); });
}

}  // namespace isolens::os
