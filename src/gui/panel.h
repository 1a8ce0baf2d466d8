// Every section, bar, tool and dialog of the window is a Panel. To add one, write a file with a function that
// returns it, and name that function in panel_list.h.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "gui/window/commands.h"

namespace isolens {
struct Scene;
}

namespace isolens::gui {

enum class Place : uint8_t {
  /// The row above the sections of the side panel.
  header,
  /// Rows at the top of the sections, which do not fold away. They are drawn only while a volume is open.
  lead,
  /// A part of the side panel that folds away. It is drawn only while a volume is open.
  section,
  footer,
  /// Tools lie over the picture, and take their input before the picture is updated.
  viewport,
  /// The bar beneath the picture. It is drawn only while the scene has a volume with frames.
  timeline,
  /// The bar beneath that. It is drawn only while the scene has keyframes.
  movie_bar,
  /// The table beneath those. It is drawn only while `Chrome::drawer` has a content.
  drawer,
  status_bar,
  /// An overlay is drawn after the picture is updated, and opens its own cards or dialogs.
  overlay,
  /// The panel draws nothing, and only offers commands.
  nowhere,
};

struct Panel {
  Place place;
  const char* title;
  /// This is called on each frame. A panel with state of its own keeps it in this function object.
  std::function<void(Workspace&)> draw;
  bool open_at_first = true;
  std::vector<Command> commands;
  /// When given, the panel is left out for a scene that it has nothing to say about.
  bool (*applies)(const Scene& scene) = nullptr;
  /// It is then also left out while the scene has nothing but atomic models.
  bool needs_voxels = false;
  /// This takes the results of the panel's jobs. It is called on each frame, even while the panel is folded.
  std::function<void(Workspace&)> follow_jobs;
};

/// Makes a panel from a class with `draw(Workspace&)`, and perhaps `follow_jobs(Workspace&)`. Its one
/// instance lasts as long as the window.
template <class State>
Panel make_panel(Place place, const char* title, bool open_at_first = true) {
  const auto state = std::make_shared<State>();
  Panel panel{place, title, [state](Workspace& workspace) { state->draw(workspace); }, open_at_first};
  if constexpr (requires(Workspace& workspace) { state->follow_jobs(workspace); })
    panel.follow_jobs = [state](Workspace& workspace) { state->follow_jobs(workspace); };
  return panel;
}

inline Panel about_voxels(Panel panel) {
  panel.needs_voxels = true;
  return panel;
}

/// Makes an overlay from a class that also has `open(Workspace&)`, which `opener` then runs.
template <class Dialog>
Panel make_dialog(Command opener, const std::shared_ptr<Dialog>& dialog = std::make_shared<Dialog>()) {
  opener.run = [dialog](Workspace& workspace) { dialog->open(workspace); };
  return {.place = Place::overlay,
          .title = opener.name,
          .draw = [dialog](Workspace& workspace) { dialog->draw(workspace); },
          .commands = {opener}};
}

}  // namespace isolens::gui
