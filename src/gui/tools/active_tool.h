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
inline constexpr Tool remove_tool{"remove"};
inline constexpr Tool lasso_cut_tool{"lasso cut"};
inline constexpr Tool lasso_keep_tool{"lasso keep"};
inline constexpr Tool distance_tool{"distance"};
inline constexpr Tool angle_tool{"angle"};
inline constexpr Tool pin_tool{"pin"};
inline constexpr Tool residue_tool{"residue"};
/// This is in use while no other is.
inline constexpr Tool no_tool;

/// At most one tool is in use at a time.
class ActiveTool {
 public:
  bool is(Tool tool) const { return tool_ == tool; }
  bool is_measuring() const { return is(distance_tool) || is(angle_tool); }
  void put_down() { tool_ = {}; }
  void toggle(Tool tool) { tool_ = is(tool) ? Tool() : tool; }

 private:
  Tool tool_;
};

}  // namespace isolens::gui
