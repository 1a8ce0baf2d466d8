#pragma once

#include "gui/common/notices.h"
#include "gui/common/redraw_schedule.h"
#include "gui/picture/placement.h"
#include "gui/tools/active_tool.h"
#include "gui/window/commands.h"

namespace isolens::gui {

class Preferences;

/// The state of the window around the picture. None of it is saved with a scene, or undone.
struct Chrome {
  Preferences& preferences;
  Notices notices;
  RedrawSchedule redraws;
  Commands commands;
  ActiveTool tool;
  /// The area for the picture, in framebuffer pixels.
  PixelRect viewport;
  /// Whether an image of another size than the viewport is shown pixel for pixel, and not scaled to fit.
  bool actual_size = false;
  bool should_quit = false;
};

}  // namespace isolens::gui
