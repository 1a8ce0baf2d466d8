#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace isolens::gui {

struct Notice {
  /// An error stays until it is dismissed or put right. The others fade.
  enum class Kind : uint8_t { success, hint, error };

  Kind kind = Kind::error;
  /// A notice replaces the earlier one of its topic.
  std::string topic;
  std::string title;
  std::string detail;
  /// The time at which it fades, which is set when it is first seen.
  std::optional<double> expiry;
  /// It names a command that the notice offers as a button, or is empty.
  std::string offer;
};

/// Messages that lie over the picture, oldest first.
class Notices {
 public:
  static constexpr double lifetime_seconds = 8;
  /// An offer needs a look at the picture, and then a decision.
  static constexpr double lifetime_of_offer = 30;

  /// The texts may hold any bytes.
  void post(Notice::Kind kind, std::string_view topic, std::string_view title, std::string_view detail,
            std::string_view offer = {});
  void dismiss(std::string_view topic);
  void dismiss_all() { notices_.clear(); }

  /// Drops those whose time is up, and returns when the next one's will be.
  std::optional<double> expire(double now);
  std::span<const Notice> all() const { return notices_; }
  /// Whether something new was posted since the last call.
  bool take_news() { return std::exchange(has_news_, false); }

 private:
  std::vector<Notice> notices_;
  bool has_news_ = false;
};

}  // namespace isolens::gui
