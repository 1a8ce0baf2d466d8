#pragma once

#include <filesystem>
#include <optional>

#include "scene/scene.h"

namespace isolens::gui {

/// The scene file that follows the window's view.
std::filesystem::path last_view_file(const std::filesystem::path& state_folder);
/// A copy of what that file held when the window opened.
std::filesystem::path earlier_view_file(const std::filesystem::path& state_folder);

/// The view that the window opens on when it is given nothing, which is not worth keeping.
bool is_welcome_view(const Scene& scene);

/// Keeps the view on disk as it changes. A folder that is empty or cannot be written costs only that.
class LastView {
 public:
  static constexpr double seconds_between_writes = 0.5;

  explicit LastView(std::filesystem::path state_folder);
  LastView(const LastView&) = delete;
  LastView& operator=(const LastView&) = delete;
  ~LastView() { write(); }

  /// Returns when to call again, if a change has yet to be written.
  std::optional<double> follow(const Scene& scene, double now);
  bool has_earlier_view() const { return has_earlier_view_; }

 private:
  void write();

  std::filesystem::path folder_;
  bool has_earlier_view_ = false;
  Scene scene_;
  bool is_written_ = true;
  double next_write_ = 0;
};

}  // namespace isolens::gui
