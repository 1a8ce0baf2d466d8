#pragma once

#include <string_view>

namespace isolens::gui {

/// A tool changes what a click or a handle in the viewport does. Any name that no other has makes a new one.
struct Tool {
  std::string_view name;

  bool operator==(const Tool&) const = default;
};

// Sections of the side panel have the buttons of these tools.
inline constexpr Tool crop_tool{"crop"};
inline constexpr Tool clip_tool{"clip"};
inline constexpr Tool piece_tool{"piece"};
inline constexpr Tool ruler_tool{"ruler"};

/// At most one tool is in use at a time.
class ActiveTool {
 public:
  bool is(Tool tool) const { return tool_ == tool; }
  void put_down() { tool_ = {}; }
  void toggle(Tool tool) { tool_ = is(tool) ? Tool() : tool; }

 private:
  Tool tool_;
};

}  // namespace isolens::gui
