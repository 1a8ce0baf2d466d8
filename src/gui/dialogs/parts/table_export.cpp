#include "gui/dialogs/parts/table_export.h"

#include <fmt/format.h>
#include <imgui.h>

#include "gui/widgets/widgets.h"

namespace isolens::gui {

void TableExport::draw(Workspace& workspace, bool is_enabled, float button_width, std::string_view subject,
                       std::string_view content, const std::function<Work()>& prepare, const Labels& labels) {
  ImGui::BeginDisabled(!is_enabled);
  if (button(labels.copy, button_width,
             fmt::format("Copies the measures of {}, for a spreadsheet.", content)))
    start(workspace, {}, prepare());
  ImGui::SameLine();
  if (button(labels.save, button_width, fmt::format("Saves the measures of {}.", content))) {
    dialog_.show({.title = "Save the measures",
                  .verb = "Save",
                  .filter = {.extensions = {".csv"}, .is_saving = true},
                  .folder = folder_,
                  .name = fmt::format("{}-{}.csv",
                                      screenshot_stem(workspace.session.scene.first_volume()->name), subject),
                  .scene = &workspace.session.scene});
  }
  ImGui::EndDisabled();
  if (const auto path = dialog_.draw()) {
    folder_ = path->parent_path();
    start(workspace, *path, prepare());
  }
}

void TableExport::start(Workspace& workspace, const std::filesystem::path& path, Work work) {
  path_ = path;
  text_ =
      workspace.picture.worker().submit([path, run = std::move(work), token = workspace.jobs.running.start()](
                                            app::Engine& engine) { return run(engine, path); });
}

void TableExport::report_when_done(Workspace& workspace) {
  if (!is_ready(text_)) return;
  constexpr std::string_view topic = "measures";
  Notices& notices = workspace.chrome.notices;
  try {
    const std::string table = text_.get();
    if (path_.empty()) {
      ImGui::SetClipboardText(table.c_str());
      notices.post(Notice::Kind::success, topic, "Copied the measures", "Paste them into a spreadsheet.");
    } else {
      notices.post(Notice::Kind::success, topic, "Saved the measures", path_.string());
    }
  } catch (const std::exception& error) {
    notices.post(Notice::Kind::error, topic, "No table was made", cause_of(error));
  }
}

}  // namespace isolens::gui
