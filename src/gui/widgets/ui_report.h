// Lets a test or a script find the window's controls and read what it shows.
// docs/developers/tests.md has the format.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace isolens::gui {

/// Does nothing unless the variable ISOLENS_UI_REPORT names a file. Needs Dear ImGui's context.
class UiReport {
 public:
  UiReport();
  UiReport(const UiReport&) = delete;
  UiReport& operator=(const UiReport&) = delete;
  ~UiReport();

  void add(std::string_view name, std::string_view value);
  /// Replaces the file with what was added since the last call, if that differs from what it holds.
  void publish();

 private:
  std::filesystem::path path_;
  std::string lines_;
  std::string published_;
};

void report_value(std::string_view name, std::string_view value);
/// Reports the rectangle of the last item that was drawn.
void report_control(std::string_view name);

}  // namespace isolens::gui
