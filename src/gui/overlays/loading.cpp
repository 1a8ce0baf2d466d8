#include <filesystem>

#include "gui/common/text.h"
#include "gui/panel.h"
#include "gui/session/files.h"
#include "gui/widgets/ui_report.h"
#include "gui/window/progress_card.h"
#include "gui/workspace.h"

namespace isolens::gui {
namespace {

void draw_loading_overlay(Workspace& workspace) {
  const auto status = workspace.files.loader.status();
  if (!status) return;
  const std::filesystem::path path(status->input);
  const std::string name = printable((path.has_filename() ? path : path.parent_path()).filename().string());
  if (progress_card(workspace, "loading", "Opening " + name, status->fraction, 56))
    workspace.files.loader.cancel();
  report_value("loading", name);
}

}  // namespace

Panel loading_panel() { return {Place::overlay, "Loading", draw_loading_overlay}; }

}  // namespace isolens::gui
