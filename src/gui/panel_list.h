// The one list of panels. Those of one place are drawn in this order, which is also that of the File menu.
#pragma once

#include "gui/panel.h"

// clang-format off
#define ISOLENS_PANELS(PANEL) \
  PANEL(toolbar_panel) \
  PANEL(show_panel) \
  PANEL(flow_fields_panel) \
  PANEL(volume_panel) \
  PANEL(model_panel) \
  PANEL(rendering_panel) \
  PANEL(labels_panel) \
  PANEL(surfaces_panel) \
  PANEL(inside_panel) \
  PANEL(heat_maps_panel) \
  PANEL(clean_panel) \
  PANEL(look_panel) \
  PANEL(transparency_panel) \
  PANEL(image_panel) \
  PANEL(view_panel) \
  PANEL(figure_panel) \
  PANEL(undo_panel) \
  PANEL(screenshot_panel) \
  PANEL(mark_dragging_panel) \
  PANEL(dividers_panel) \
  PANEL(lasso_panel) \
  PANEL(crop_handles_panel) \
  PANEL(clip_handles_panel) \
  PANEL(slice_input_panel) \
  PANEL(navigation_panel) \
  PANEL(piece_picker_panel) \
  PANEL(label_picker_panel) \
  PANEL(measuring_panel) \
  PANEL(pointing_panel) \
  PANEL(timeline_panel) \
  PANEL(movie_panel) \
  PANEL(region_drawer_panel) \
  PANEL(status_panel) \
  PANEL(picture_notes_panel) \
  PANEL(loading_panel) \
  PANEL(notices_panel) \
  PANEL(help_dialog) \
  PANEL(open_file_dialog) \
  PANEL(open_folder_dialog) \
  PANEL(open_url_dialog) \
  PANEL(series_offer_panel) \
  PANEL(add_volume_dialog) \
  PANEL(save_scene_dialog) \
  PANEL(export_image_dialog) \
  PANEL(export_mesh_dialog) \
  PANEL(save_test_dialog) \
  PANEL(copy_command_panel) \
  PANEL(match_dialog) \
  PANEL(screenshot_folder_dialog) \
  PANEL(last_view_panel) \
  PANEL(network_consent_dialog) \
  PANEL(raw_file_dialog)
// clang-format on

namespace isolens::gui {

#define ISOLENS_DECLARE_PANEL(function) Panel function();
ISOLENS_PANELS(ISOLENS_DECLARE_PANEL)
#undef ISOLENS_DECLARE_PANEL

}  // namespace isolens::gui
