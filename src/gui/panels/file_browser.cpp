#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

#include "core/os/user_folders.h"
#include "gui/actions.h"
#include "gui/model/file_chooser.h"
#include "gui/model/text.h"
#include "gui/panel_list.h"
#include "gui/ui/ui_report.h"
#include "gui/ui/widgets.h"

namespace isolens::gui {
namespace {

namespace fs = std::filesystem;

constexpr float row_height = 20;
constexpr int rows_per_page = 12;

/// Empty when it has been removed.
fs::path working_folder() {
  std::error_code error;
  return fs::current_path(error);
}

/// Beside the volume that is open, if that is a file.
fs::path first_folder(const Workspace& workspace) {
  std::error_code error;
  if (workspace.has_volume()) {
    const fs::path file = fs::absolute(workspace.scene.volumes.front()->source, error);
    if (!error && fs::exists(file, error)) return file.parent_path();
  }
  const fs::path working = working_folder();
  return working.empty() ? "/" : working;
}

void draw_icon(FolderEntry::Kind kind, ImU32 colour) {
  const ImVec2 origin(ImGui::GetItemRectMin().x + px(8),
                      std::round((ImGui::GetItemRectMin().y + ImGui::GetItemRectMax().y) / 2));
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  if (kind == FolderEntry::Kind::folder) {
    canvas.AddRectFilled(origin + px(0, -6), origin + px(7, 0), colour, px(2));
    canvas.AddRectFilled(origin + px(0, -4), origin + px(15, 6), colour, px(2));
  } else {
    canvas.AddRectFilled(origin + px(2, -7), origin + px(13, 7), ImGui::GetColorU32(colour, 0.35F), px(2));
    if (kind == FolderEntry::Kind::volume) canvas.AddCircleFilled(origin + px(15, 0) / 2, px(3), colour);
  }
}

/// The name is drawn over a row that has no label, so that it can be anything.
bool draw_row(int id, const FolderEntry& entry, bool is_selected) {
  ImGui::PushID(id);
  if (is_selected) ImGui::PushStyleColor(ImGuiCol_HeaderHovered, colours::accent_fill_hovered);
  const bool is_clicked = ImGui::Selectable(
      "##row", is_selected, ImGuiSelectableFlags_AllowDoubleClick | ImGuiSelectableFlags_NoAutoClosePopups,
      {0, px(row_height)});
  if (is_selected) ImGui::PopStyleColor();
  ImGui::PopID();

  const std::string name = printable(entry.name);
  const std::string size = entry.bytes ? format_bytes(*entry.bytes) : "";
  const bool is_dim = entry.kind == FolderEntry::Kind::other && !is_selected;
  const float left = ImGui::GetItemRectMin().x + px(32);
  const float right = ImGui::GetItemRectMax().x - px(8) - text_width(size);
  draw_icon(entry.kind, entry.kind == FolderEntry::Kind::volume ? colours::accent : colours::muted);
  text_over_item(left, elided(name, right - left - px(8)), is_dim ? colours::faint : colours::text);
  text_over_item(right, size, is_selected ? colours::text : colours::faint);
  report_control("row " + name);
  return is_clicked;
}

class FileBrowser {
 public:
  void operator()(Workspace& workspace) {
    if (!begin_dialog("Open", workspace.is_browsing, px(860, 560))) return;
    if (ImGui::IsWindowAppearing()) go_to(first_folder(workspace));
    strong_text("Open a volume", text_size::title);
    ImGui::Spacing();

    const float height = -(ImGui::GetFrameHeightWithSpacing() + px(6));
    ImGui::BeginChild("places", {std::min(px(210), shared_width(3)), height});
    draw_places(workspace);
    ImGui::EndChild();
    ImGui::SameLine(0, px(16));
    ImGui::BeginGroup();
    draw_folder_line();
    draw_path_field(workspace);
    draw_rows(workspace, height);
    ImGui::EndGroup();
    draw_buttons(workspace);
    ImGui::EndPopup();
  }

 private:
  void go_to(const fs::path& folder) {
    chooser_.go_to(folder);
    start_afresh();
  }

  void start_afresh() {
    ++field_generation_;
    should_scroll_ = true;
  }

  static void open(Workspace& workspace, const fs::path& file) {
    open_input(workspace, file.string());
    workspace.is_browsing = false;
  }

  void accept(Workspace& workspace) {
    if (const auto file = chooser_.accept()) open(workspace, *file);
    start_afresh();
  }

  void draw_places(Workspace& workspace) {
    int id = 0;
    const auto place = [&](const char* name, const fs::path& folder) {
      if (!folder.empty() && draw_row(id++, {name, FolderEntry::Kind::folder}, false)) go_to(folder);
    };
    text("Places", colours::muted);
    place("Home", os::home_folder());
    place("Working directory", working_folder());
    place("Computer", "/");

    const std::vector<fs::path> recent = workspace.recent_files.files();
    if (recent.empty()) return;
    ImGui::Dummy(px(0, 6));
    text("Recent", colours::muted);
    align_right(text_width("Clear") + px(2));
    if (ImGui::TextLink("Clear")) workspace.recent_files.clear();
    report_control("Clear");
    for (const fs::path& file : recent) {
      if (draw_row(id++, {file.filename().string(), FolderEntry::Kind::volume}, false)) open(workspace, file);
      tooltip(printable(file.string()));
    }
  }

  void draw_folder_line() {
    if (button("Up", px(44), "The folder that holds this one (Alt+Up).") ||
        (ImGui::GetIO().KeyAlt && ImGui::IsKeyPressed(ImGuiKey_UpArrow))) {
      chooser_.go_up();
      start_afresh();
    }
    ImGui::SameLine();
    const std::string folder = printable(chooser_.listed_folder().string());
    single_line(folder);
    report_value("folder", folder);
  }

  static int complete(ImGuiInputTextCallbackData* field) {
    if (field->EventFlag != ImGuiInputTextFlags_CallbackCompletion) return 0;
    const std::string completed = static_cast<const FileChooser*>(field->UserData)->completion();
    field->DeleteChars(0, field->BufTextLen);
    field->InsertChars(0, completed.c_str());
    return 0;
  }

  /// It keeps the keyboard, so that one can type at any moment.
  void draw_path_field(Workspace& workspace) {
    if (!ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown()) ImGui::SetKeyboardFocusHere();
    // A field holds on to its own text, so a new folder gets a new field.
    ImGui::PushID(field_generation_);
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
    std::string typed = chooser_.typed();
    const bool is_entered = ImGui::InputTextWithHint(
        "##path", "Type a name or a path", &typed,
        ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CallbackCompletion, complete, &chooser_);
    if (ImGui::IsItemActive()) report_value("typing", printable(typed));
    ImGui::PopID();
    if (typed != chooser_.typed()) {
      chooser_.type(typed);
      should_scroll_ = true;
    }

    const auto move = [&](ImGuiKey key, int rows) {
      if (ImGui::GetIO().KeyAlt || !ImGui::IsKeyPressed(key)) return;
      chooser_.move_selection(rows);
      should_scroll_ = true;
    };
    move(ImGuiKey_DownArrow, 1);
    move(ImGuiKey_UpArrow, -1);
    move(ImGuiKey_PageDown, rows_per_page);
    move(ImGuiKey_PageUp, -rows_per_page);
    if (is_entered) accept(workspace);
  }

  void scroll_to_selection() const {
    const float pitch = px(row_height) + ImGui::GetStyle().ItemSpacing.y;
    const float top = pitch * static_cast<float>(chooser_.selected().value_or(0));
    const float lowest = top + pitch + px(12) - ImGui::GetWindowHeight();
    ImGui::SetScrollY(std::min(std::max(ImGui::GetScrollY(), lowest), top));
  }

  void draw_rows(Workspace& workspace, float height) {
    ImGui::PushStyleColor(ImGuiCol_ChildBg, colours::well);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(8, 8));
    ImGui::BeginChild("rows", {0, height}, ImGuiChildFlags_AlwaysUseWindowPadding);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    if (std::exchange(should_scroll_, false)) scroll_to_selection();

    const auto rows = chooser_.rows();
    if (!chooser_.error().empty()) {
      paragraph("This folder cannot be read: " + chooser_.error(), colours::error);
      report_value("folder error", chooser_.error());
    } else if (rows.empty()) {
      text(chooser_.typed().empty() ? "This folder is empty." : "Nothing here matches.", colours::muted);
    }
    bool is_accepted = false;
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(rows.size()));
    while (clipper.Step()) {
      for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
        const auto row = static_cast<size_t>(i);
        const bool was_selected = chooser_.selected() == row;
        if (!draw_row(i, rows[row], was_selected)) continue;
        chooser_.select(row);
        is_accepted = was_selected && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
      }
    }
    ImGui::EndChild();
    if (is_accepted) accept(workspace);
  }

  void draw_buttons(Workspace& workspace) {
    const float width = px(88);
    const float both = 2 * width + ImGui::GetStyle().ItemSpacing.x;
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() + px(6));
    ImGui::AlignTextToFramePadding();
    text(elided("Arrows choose, Tab completes, Enter opens.",
                ImGui::GetContentRegionAvail().x - both - px(16)),
         colours::faint);
    align_right(both);
    if (button("Cancel", width)) workspace.is_browsing = false;
    ImGui::SameLine();
    ImGui::BeginDisabled(!chooser_.selected() && chooser_.typed().empty());
    if (primary_button("Open", width)) accept(workspace);
    ImGui::EndDisabled();
  }

  FileChooser chooser_;
  int field_generation_ = 0;
  bool should_scroll_ = false;
};

}  // namespace

Panel file_browser_panel() { return {Place::overlay, "File browser", FileBrowser()}; }

}  // namespace isolens::gui
