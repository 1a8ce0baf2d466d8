#pragma once

#include <functional>
#include <future>

#include "gui/dialogs/parts/file_dialog.h"
#include "gui/workspace.h"

namespace isolens::gui {

/// Sends a table of measures to the clipboard or to a CSV file, and says how that went.
class TableExport {
 public:
  /// It runs on the render thread. It saves the table, or with an empty path, returns it with tabs between
  /// cells.
  using Work = std::function<std::string(app::Engine&, const std::filesystem::path&)>;

  struct Labels {
    const char* copy;
    const char* save;
  };

  /// Draws the two buttons. `prepare` is called once the user has said where the table goes. `subject` ends
  /// the suggested name of the file.
  void draw(Workspace& workspace, bool is_enabled, float button_width, std::string_view subject,
            std::string_view content, const std::function<Work()>& prepare,
            const Labels& labels = {"Copy table", "Save CSV"});
  void report_when_done(Workspace& workspace);

 private:
  void start(Workspace& workspace, const std::filesystem::path& path, Work work);

  FileDialog dialog_;
  std::filesystem::path folder_, path_;
  std::future<std::string> text_;
};

}  // namespace isolens::gui
