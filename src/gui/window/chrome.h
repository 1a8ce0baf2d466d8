#pragma once

#include "gui/common/job_count.h"
#include "gui/common/notices.h"
#include "gui/common/redraw_schedule.h"
#include "gui/picture/placement.h"
#include "gui/tools/active_tool.h"
#include "gui/window/commands.h"
#include "scene/ids.h"
#include "scene/time/movie.h"
#include "scene/views/view.h"

namespace isolens::gui {

class Preferences;

/// The table beneath the picture.
struct Drawer {
  enum class Content : uint8_t { none, labels, pieces };

  Content content = Content::none;
  /// This is its share of the window's height.
  float share = 0.3F;

  void toggle(Content wanted) { content = content == wanted ? Content::none : wanted; }
};

struct MoviePlayer {
  double seconds = 0;
  /// While the movie plays, this makes all of it one step to undo.
  JobToken playing;
  /// These are as they were when a keyframe was last stored.
  StillSettings still;
};

/// The state of the window around the picture. None of it is saved with a scene, or undone.
struct Chrome {
  Preferences& preferences;
  Notices notices;
  RedrawSchedule redraws;
  Commands commands;
  ActiveTool tool;
  Drawer drawer;
  MoviePlayer movie;
  /// The view that the Figure section edits. The scene may have lost it since.
  size_t selected_view = 0;
  /// The section sets this on each frame on which it shows that view's settings.
  bool marks_selected_view = false;
  /// The keyboard goes to the field of this text, which has just been added.
  ItemId text_to_type = ItemId::none;
  /// The list of labels and their table find the same ones.
  std::string label_search;
  /// A dot shows where the row that was last clicked lies, until a click in the picture or Esc.
  std::optional<glm::dvec3> marked_place;
  /// While a double click has maximised a view, this is the layout that another brings back.
  std::optional<SliceLayout> layout_to_restore;
  /// The area for the picture, in framebuffer pixels.
  PixelRect viewport;
  /// Whether an image of another size than the viewport is shown pixel for pixel, and not scaled to fit.
  bool actual_size = false;
  bool should_quit = false;
};

}  // namespace isolens::gui
