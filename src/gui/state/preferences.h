#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace isolens::gui {

/// Choices that outlast a run, such as the window's size. A store that is corrupt or cannot be written costs
/// only those. Names hold no tab or line break.
class Preferences {
 public:
  /// With an empty `folder` nothing is stored.
  explicit Preferences(const std::filesystem::path& folder);
  Preferences(const Preferences&) = delete;
  Preferences& operator=(const Preferences&) = delete;
  ~Preferences() { save(); }

  /// Returns `usual` if no number is stored, or if the stored one lies outside the range.
  double number(std::string_view name, double usual, double min, double max) const;
  bool flag(std::string_view name, bool usual) const { return number(name, usual ? 1 : 0, 0, 1) != 0; }
  void set(std::string_view name, double value);
  void set_flag(std::string_view name, bool value) { set(name, value ? 1 : 0); }

  /// Writes what has changed, at most twice a second. Returns when to call again, if it must wait.
  std::optional<double> save_soon(double now);

 private:
  using Values = std::map<std::string, double, std::less<>>;

  Values load() const;
  void save();

  std::filesystem::path store_;
  Values values_;
  Values unsaved_;
  double next_save_ = 0;
};

/// This names the speed at which a series plays, and at which it is first offered as a video.
inline constexpr std::string_view playback_rate_name = "frames a second";

inline double playback_rate(const Preferences& preferences) {
  return preferences.number(playback_rate_name, 15, 1, 60);
}

}  // namespace isolens::gui
