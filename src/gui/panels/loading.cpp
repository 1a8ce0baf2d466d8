#include <filesystem>

#include "gui/panel_list.h"
#include "gui/widgets/progress_card.h"
#include "gui/widgets/text.h"
#include "gui/widgets/ui_report.h"
#include "gui/workspace.h"

namespace isolens::gui {
namespace {

void draw(Workspace& workspace) {
  const auto status = workspace.loader.status();
  if (!status) return;
  const std::filesystem::path path(status->input);
  const std::string name = printable((path.has_filename() ? path : path.parent_path()).filename().string());
  if (progress_card(workspace, "loading", "Opening " + name, status->fraction, 56)) workspace.loader.cancel();
  report_value("loading", name);
}

}  // namespace

Panel loading_panel() { return {Place::overlay, "Loading", draw}; }

}  // namespace isolens::gui
