#pragma once

#include <atomic>
#include <mutex>
#include <string>
#include <vector>

namespace isolens::gui {

/// The connection to the desktop. It must outlive every thread that calls `wake`.
class Desktop {
 public:
  /// Throws NoDisplay, or std::logic_error while another exists.
  Desktop();
  Desktop(const Desktop&) = delete;
  Desktop& operator=(const Desktop&) = delete;
  ~Desktop();

  /// Goes over to X11 when Wayland has failed, or the other way round. It returns false if there is no other
  /// to try. No window may be open.
  bool try_next_platform();

  /// Ends a `wait`, from any thread.
  void wake();
  /// Handles events, sleeping up to `seconds` for the first. Returns whether `wake` was called.
  bool wait(double seconds);

 private:
  /// These are GLFW's platforms that have yet to be tried, with the next one last.
  std::vector<int> platforms_;
  /// It keeps `wake` away from GLFW while that is between two platforms.
  std::mutex mutex_;
  std::atomic<bool> is_woken_ = false;
};

bool is_on_wayland();
/// Returns the seconds since the desktop was opened.
double seconds_now();
/// Adds what GLFW has to say about its last failure.
std::string with_glfw_error(const std::string& message);

}  // namespace isolens::gui
