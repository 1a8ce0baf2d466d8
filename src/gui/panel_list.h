// The one list of panels, in the order in which they are drawn.
#pragma once

#include <vector>

#include "gui/panel.h"

namespace isolens::gui {

Panel toolbar_panel();
Panel volume_panel();
Panel surfaces_panel();
Panel inside_panel();
Panel clean_panel();
Panel look_panel();
Panel layers_panel();
Panel image_panel();
Panel view_panel();
Panel inspector_panel();
Panel undo_panel();
Panel screenshot_panel();
Panel handles_panel();
Panel slice_input_panel();
Panel navigation_panel();
Panel status_panel();
Panel picture_notes_panel();
Panel loading_panel();
Panel notices_panel();
Panel help_panel();
Panel file_browser_panel();
Panel add_volume_panel();
Panel export_image_panel();
Panel export_mesh_panel();
Panel last_view_panel();
Panel match_panel();
Panel picking_panel();
Panel raw_file_panel();
Panel save_scene_panel();
Panel save_test_panel();
Panel timeline_panel();

inline std::vector<Panel> all_panels() {
  return {toolbar_panel(),       volume_panel(),      surfaces_panel(),     inside_panel(),
          clean_panel(),         look_panel(),        layers_panel(),       image_panel(),
          view_panel(),          inspector_panel(),   undo_panel(),         screenshot_panel(),
          handles_panel(),       slice_input_panel(), navigation_panel(),   status_panel(),
          picture_notes_panel(), loading_panel(),     notices_panel(),      help_panel(),
          file_browser_panel(),  add_volume_panel(),  export_image_panel(), export_mesh_panel(),
          last_view_panel(),     match_panel(),       picking_panel(),      raw_file_panel(),
          save_scene_panel(),    save_test_panel(),   timeline_panel()};
}

}  // namespace isolens::gui
