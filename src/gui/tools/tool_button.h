#pragma once

#include "gui/tools/active_tool.h"
#include "gui/widgets/widgets.h"

namespace isolens::gui {

/// A button that takes up a tool or puts it down. Returns whether it has just been taken up.
inline bool tool_button(const char* label, ActiveTool& active, Tool tool, float width,
                        std::string_view help) {
  if (!toggle_button(label, active.is(tool), width, help)) return false;
  active.toggle(tool);
  return active.is(tool);
}

}  // namespace isolens::gui
