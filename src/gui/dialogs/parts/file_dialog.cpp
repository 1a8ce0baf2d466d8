#include "gui/dialogs/parts/file_dialog.h"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/check_outputs.h"
#include "base/os/native_dialog.h"
#include "base/os/user_folders.h"
#include "base/url.h"
#include "gui/common/text.h"
#include "gui/state/recent_files.h"
#include "gui/widgets/dialogs.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"
#include "gui/window/input_queue.h"
#include "io/decode/text.h"

namespace isolens::gui {
namespace {

namespace fs = std::filesystem;

constexpr float row_height = 20;
constexpr int rows_per_page = 12;
constexpr std::string_view is_an_input = "The scene reads this file. Choose another name.";

void draw_icon(FolderEntry::Kind kind, ImU32 colour) {
  const ImVec2 origin(ImGui::GetItemRectMin().x + px(8),
                      std::round((ImGui::GetItemRectMin().y + ImGui::GetItemRectMax().y) / 2));
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  if (kind == FolderEntry::Kind::folder) {
    canvas.AddRectFilled(origin + px(0, -6), origin + px(7, 0), colour, px(2));
    canvas.AddRectFilled(origin + px(0, -4), origin + px(15, 6), colour, px(2));
  } else {
    canvas.AddRectFilled(origin + px(2, -7), origin + px(13, 7), ImGui::GetColorU32(colour, 0.35F), px(2));
    if (kind == FolderEntry::Kind::wanted) canvas.AddCircleFilled(origin + px(15, 0) / 2, px(3), colour);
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
  draw_icon(entry.kind, entry.kind == FolderEntry::Kind::wanted ? colours::accent : colours::muted);
  text_over_item(left, elided(name, right - left - px(8)), is_dim ? colours::faint : colours::text);
  text_over_item(right, size, is_selected ? colours::text : colours::faint);
  report_control("row " + name);
  return is_clicked;
}

int complete(ImGuiInputTextCallbackData* field) {
  if (field->EventFlag != ImGuiInputTextFlags_CallbackCompletion) return 0;
  const std::string completed = static_cast<const FileChooser*>(field->UserData)->completion();
  field->DeleteChars(0, field->BufTextLen);
  field->InsertChars(0, completed.c_str());
  return 0;
}

void scroll_to_row(size_t row) {
  const float pitch = px(row_height) + ImGui::GetStyle().ItemSpacing.y;
  const float top = pitch * static_cast<float>(row);
  const float lowest = top + pitch + px(12) - ImGui::GetWindowHeight();
  ImGui::SetScrollY(std::min(std::max(ImGui::GetScrollY(), lowest), top));
}

/// Starts the last line with `words`, and leaves room for two buttons and `more_width` at its right.
void start_last_row(const std::string& words, ImU32 colour, float more_width = 0) {
  const float width = width_of_answers() + more_width;
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() + px(6));
  ImGui::AlignTextToFramePadding();
  text(elided(words, rest_of_row() - width - px(16)), colour);
}

}  // namespace

void FileDialog::show(FileRequest request) {
  request_ = std::move(request);
  if (request_.folder.empty()) request_.folder = working_folder();
  chooser_ = FileChooser(request_.filter);
  chooser_.go_to(request_.folder);
  chooser_.suggest(request_.name);
  start_afresh();
  is_open_ = true;
}

std::optional<fs::path> FileDialog::draw(const std::function<void()>& draw_options) {
  if (os::has_native_file_dialog()) return draw_for_system(draw_options);
  if (!begin_dialog(request_.verb, is_open_, px(860, 560))) return std::nullopt;
  strong_text(request_.title, text_size::title);
  ImGui::Spacing();

  const float height = -(ImGui::GetFrameHeightWithSpacing() + px(6) + options_height_);
  ImGui::BeginChild("places", {std::min(px(210), shared_width(3)), height});
  draw_places();
  ImGui::EndChild();
  ImGui::SameLine(0, px(16));
  ImGui::BeginGroup();
  draw_folder_line();
  draw_path_field();
  draw_rows(height);
  ImGui::EndGroup();

  const float options_top = ImGui::GetCursorPosY();
  if (draw_options) draw_options();
  options_height_ = ImGui::GetCursorPosY() - options_top;
  if (to_replace_) {
    draw_question();
  } else {
    draw_buttons();
  }
  if (answer_) {
    is_open_ = false;
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
  return std::exchange(answer_, std::nullopt);
}

/// The system's dialog has no room for options, so they come first. So does the reason for asking again.
std::optional<fs::path> FileDialog::draw_for_system(const std::function<void()>& draw_options) {
  if (is_open_ && !draw_options && problem_.empty()) {
    std::optional<fs::path> answer = ask_system();
    is_open_ = !problem_.empty();
    return answer;
  }
  if (!begin_dialog(request_.verb, is_open_, {px(860), 0})) return std::nullopt;
  strong_text(request_.title, text_size::title);
  ImGui::Spacing();
  if (draw_options) draw_options();
  start_last_row(problem_, colours::error);
  const Answer choice = draw_answers((std::string(request_.verb) + "…").c_str());
  if (choice == Answer::cancel) is_open_ = false;
  std::optional<fs::path> answer = choice == Answer::accept ? ask_system() : std::nullopt;
  if (answer || (!draw_options && problem_.empty())) is_open_ = false;
  if (!is_open_) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return answer;
}

std::optional<fs::path> FileDialog::ask_system() {
  using enum os::NativeFileRequest::Kind;
  const FileFilter& filter = request_.filter;
  const bool takes_any = filter.extensions.empty();
  const std::vector<std::string> to_open = takes_any ? openable_extensions() : filter.extensions;
  std::optional<fs::path> file =
      os::ask_for_file({.kind = filter.is_saving ? save : (request_.prefers_folder ? folder : open),
                        .title = request_.title,
                        .folder = request_.folder,
                        .name = chooser_.typed(),
                        .extensions = filter.is_saving ? std::vector{extension()} : to_open,
                        .type_name = takes_any ? "Volumes, models and scenes" : ""});
  // The keys that opened it were released while it had the keyboard.
  ImGui::GetIO().ClearInputKeys();
  problem_.clear();
  if (!file || !filter.is_saving) return file;
  if (std::ranges::count(filter.extensions, lower_case(file->extension().string())) == 0)
    problem_ = fmt::format("The name must end with {}.", extension());
  if (request_.scene != nullptr && app::find_input_among(*request_.scene, {&*file, 1}))
    problem_ = is_an_input;
  return problem_.empty() ? file : std::nullopt;
}

void FileDialog::set_extension(const std::string& extension) {
  chooser_.set_extension(extension);
  start_afresh();
}

void FileDialog::go_to(const fs::path& folder) {
  chooser_.go_to(folder);
  start_afresh();
}

void FileDialog::start_afresh() {
  ++field_generation_;
  frames_without_field_ = 0;
  hold_keys_for_a_frame();
  should_scroll_ = true;
  problem_.clear();
  to_replace_.reset();
}

void FileDialog::accept() {
  if (request_.recent != nullptr && is_url(chooser_.typed())) {
    answer_ = chooser_.typed();
    return;
  }
  const std::optional<fs::path> file = chooser_.accept();
  start_afresh();
  if (!file) return;
  std::error_code error;
  const fs::file_status status = fs::symlink_status(*file, error);
  // A link or a pipe is written through, whatever its folder allows.
  if (request_.filter.is_saving && !fs::is_symlink(status) && !fs::is_other(status))
    problem_ = why_not_writable(file->parent_path());
  if (request_.scene != nullptr && app::find_input_among(*request_.scene, {&*file, 1}))
    problem_ = is_an_input;
  if (!problem_.empty()) return;
  if (request_.filter.is_saving && fs::exists(status)) {
    to_replace_ = file;
  } else {
    answer_ = file;
  }
}

void FileDialog::draw_places() {
  int id = 0;
  const auto place = [&](const char* name, const fs::path& folder) {
    if (!folder.empty() && draw_row(id++, {name, FolderEntry::Kind::folder}, false)) go_to(folder);
  };
  text("Places", colours::muted);
  place("Home", os::home_folder());
  place("Working directory", working_folder());
  place("Computer", "/");

  if (request_.recent == nullptr) return;
  const std::vector<fs::path> recent = request_.recent->files();
  if (recent.empty()) return;
  ImGui::Dummy(px(0, 6));
  text("Recent", colours::muted);
  align_right(text_width("Clear") + px(2));
  if (ImGui::TextLink("Clear")) request_.recent->clear();
  report_control("Clear");
  for (const fs::path& file : recent) {
    if (draw_row(id++, {file.filename().string(), FolderEntry::Kind::wanted}, false)) answer_ = file;
    tooltip(printable(file.string()));
  }
}

void FileDialog::draw_folder_line() {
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

/// It keeps the keyboard, so that one can type at any moment.
void FileDialog::draw_path_field() {
  const bool has_popup = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopupId);
  if (!ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown() && !has_popup) ImGui::SetKeyboardFocusHere();
  // A field holds on to its own text, so text from elsewhere gets a new field.
  ImGui::PushID(field_generation_);
  ImGui::SetNextItemWidth(rest_of_row());
  std::string typed = chooser_.typed();
  const bool is_entered = ImGui::InputTextWithHint(
      "##path", "Type a name or a path", &typed,
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CallbackCompletion, complete, &chooser_);
  const bool is_typing = ImGui::IsItemActive();
  if (is_typing) report_value("typing", printable(typed));
  ImGui::PopID();
  // A new field takes a few frames to get the keyboard, and keys that came meanwhile would be lost.
  constexpr int most_frames_to_focus = 4;
  if (!is_typing && frames_without_field_ < most_frames_to_focus) {
    ++frames_without_field_;
    hold_keys_for_a_frame();
  }
  if (typed != chooser_.typed()) {
    chooser_.type(typed);
    should_scroll_ = true;
    problem_.clear();
    to_replace_.reset();
  }

  const auto move = [&](ImGuiKey key, int rows) {
    if (ImGui::GetIO().KeyAlt || !ImGui::IsKeyPressed(key)) return;
    chooser_.move_selection(rows);
    should_scroll_ = true;
    if (request_.filter.is_saving) start_afresh();
  };
  move(ImGuiKey_DownArrow, 1);
  move(ImGuiKey_UpArrow, -1);
  move(ImGuiKey_PageDown, rows_per_page);
  move(ImGuiKey_PageUp, -rows_per_page);
  if (!is_entered) return;
  if (ImGui::GetIO().KeyCtrl && request_.takes_folders) {
    answer_ = chooser_.chosen_folder();
  } else if (ImGui::GetIO().KeyCtrl && to_replace_) {
    answer_ = to_replace_;
  } else {
    accept();
  }
}

void FileDialog::draw_rows(float height) {
  ImGui::PushStyleColor(ImGuiCol_ChildBg, colours::well);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(8, 8));
  ImGui::BeginChild("rows", {0, height}, ImGuiChildFlags_AlwaysUseWindowPadding);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
  if (std::exchange(should_scroll_, false)) scroll_to_row(chooser_.selected().value_or(0));

  const auto rows = chooser_.rows();
  if (std::error_code ignored;
      request_.filter.is_saving &&
      fs::status(chooser_.listed_folder(), ignored).type() == fs::file_type::not_found) {
    text("This folder will be made.", colours::muted);
  } else if (!chooser_.error().empty()) {
    paragraph("This folder cannot be read: " + chooser_.error(), colours::error);
    report_value("folder error", chooser_.error());
  } else if (rows.empty()) {
    const bool is_filtered = !chooser_.typed().empty() && !request_.filter.is_saving;
    text(is_filtered ? "Nothing here matches." : "This folder is empty.", colours::muted);
  }
  std::optional<size_t> clicked;
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(rows.size()));
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const auto row = static_cast<size_t>(i);
      if (draw_row(i, rows[row], chooser_.selected() == row)) clicked = row;
    }
  }
  ImGui::EndChild();
  if (!clicked) return;
  if (chooser_.selected() == clicked && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
    accept();
  } else if (chooser_.selected() != clicked) {
    chooser_.select(*clicked);
    if (request_.filter.is_saving) start_afresh();
  }
}

void FileDialog::draw_buttons() {
  const float folder_width = px(112);
  const float more_width = request_.takes_folders ? folder_width + ImGui::GetStyle().ItemSpacing.x : 0;
  if (problem_.empty()) {
    start_last_row("Arrows choose, Tab completes, Enter confirms.", colours::faint, more_width);
  } else {
    start_last_row(problem_, colours::error, more_width);
    report_value("problem", problem_);
  }
  align_right(width_of_answers() + more_width);
  if (button("Cancel", px(answer_width))) is_open_ = false;
  ImGui::SameLine();
  if (request_.takes_folders) {
    if (button(
            "Open folder", folder_width,
            "Open the selected folder, or else this one, as one volume: a DICOM series, or a stack of TIFF "
            "or PNG slices (Ctrl+Enter).")) {
      answer_ = chooser_.chosen_folder();
    }
    ImGui::SameLine();
  }
  ImGui::BeginDisabled(!chooser_.selected() && chooser_.typed().empty());
  if (primary_button(request_.verb, px(answer_width))) accept();
  ImGui::EndDisabled();
}

/// Enter is no answer, so that a key that repeats replaces nothing.
void FileDialog::draw_question() {
  const std::string question =
      fmt::format("“{}” exists. Replace it?", printable(to_replace_->filename().string()));
  start_last_row(question, colours::warning);
  report_value("question", question);
  align_right(width_of_answers());
  // In the other order, the second half of a double click would land on Replace.
  if (button("Replace", px(answer_width), "Ctrl+Enter")) answer_ = to_replace_;
  ImGui::SameLine();
  if (primary_button("Keep", px(answer_width), "Choose another name.")) start_afresh();
}

}  // namespace isolens::gui
