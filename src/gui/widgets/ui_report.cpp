#include "gui/widgets/ui_report.h"

#include <fmt/format.h>
#include <imgui.h>

#include <cstdlib>
#include <utility>

#include "base/os/files.h"

namespace isolens::gui {

UiReport::UiReport() {
  const char* path = std::getenv("ISOLENS_UI_REPORT");
  if (path == nullptr || *path == '\0') return;
  path_ = path;
  ImGui::GetIO().UserData = this;
}

UiReport::~UiReport() { ImGui::GetIO().UserData = nullptr; }

void UiReport::add(std::string_view name, std::string_view value) {
  lines_ += fmt::format("{}\t{}\n", name, value);
}

void UiReport::publish() {
  std::string lines = std::exchange(lines_, {});
  if (lines == published_) return;
  os::OutputFile file(path_);
  file.write(lines);
  file.commit();
  published_ = std::move(lines);
}

void report_value(std::string_view name, std::string_view value) {
  if (auto* report = static_cast<UiReport*>(ImGui::GetIO().UserData)) report->add(name, value);
}

void report_control(std::string_view name) {
  if (ImGui::GetIO().UserData == nullptr) return;
  const ImVec2 corner = ImGui::GetItemRectMin();
  const ImVec2 size = ImGui::GetItemRectSize();
  // Its middle is where it gets clicked.
  if (!ImGui::IsRectVisible(corner + size / 2, corner + size / 2 + ImVec2(1, 1))) return;
  report_value(fmt::format("@{}", name),
               fmt::format("{:.0f} {:.0f} {:.0f} {:.0f}", corner.x, corner.y, size.x, size.y));
}

}  // namespace isolens::gui
