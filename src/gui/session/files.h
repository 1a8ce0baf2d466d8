#pragma once

#include <exception>
#include <optional>
#include <string>

#include "gui/jobs/loading/reloader.h"
#include "gui/jobs/loading/volume_loader.h"
#include "gui/state/recent_files.h"

namespace isolens::gui {

struct FailedOpen {
  std::string input;
  ReadOptions options;
  std::exception_ptr error;
};

/// The session's files: the one that is being opened, those that are watched, and those opened before.
struct Files {
  Files(const std::filesystem::path& state_folder, const Wake& wake)
      : loader(wake), reloader(wake), recent(state_folder) {}

  VolumeLoader loader;
  Reloader reloader;
  RecentFiles recent;
  /// A failure is kept until something else is opened. Its notice has the topic "open".
  std::optional<FailedOpen> failed_open;
  /// How many times the user has asked to open something.
  int request_count = 0;
};

}  // namespace isolens::gui
