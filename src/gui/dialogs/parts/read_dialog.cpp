#include "gui/dialogs/parts/read_dialog.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "gui/common/text.h"
#include "gui/widgets/dialogs.h"
#include "gui/widgets/dropdowns.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"

namespace isolens::gui {
namespace {

constexpr std::array<std::string_view, 4> axis_names{"x", "y", "z", "frames"};

/// `values` are what `field` may hold, and `labels` what people see of them.
void pick(const char* name, std::string& field, const std::vector<std::string>& values,
          const std::vector<std::string>& labels, float width) {
  const auto current = static_cast<size_t>(std::ranges::find(values, field) - values.begin());
  const auto chosen = choice_list(
      name, current < labels.size() ? labels[current] : printable(field), labels.size(),
      [&](size_t row) { return labels[row]; }, current, width);
  if (chosen) field = values[*chosen];
}

}  // namespace

void ReadDialog::show(ReadQuestion question) {
  question_ = std::move(question);
  is_open_ = true;
  was_entered_ = false;
}

std::optional<ReadOptions> ReadDialog::draw() {
  if (!begin_dialog("Reading", is_open_, {px(540), 0})) return std::nullopt;
  const bool is_entered =
      !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopupId) && !ImGui::IsWindowAppearing() &&
      (ImGui::IsKeyPressed(ImGuiKey_Enter, false) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter, false));
  strong_text(question_.title, text_size::title);
  paragraph(question_.explanation, colours::muted);
  report_value("explanation", question_.explanation);
  ImGui::Spacing();
  // Enter takes the keyboard from a field, even when the form is not yet complete.
  if (ImGui::IsWindowAppearing() || std::exchange(was_entered_, is_entered)) ImGui::SetKeyboardFocusHere();
  if (question_.form.is_raw) draw_raw_fields();
  draw_spacing_fields();
  ImGui::Spacing();
  draw_verdict();

  const bool is_complete = question_.form.problem().empty();
  ImGui::NewLine();
  const Answer answer = draw_answers(question_.verb, is_complete);
  if (answer == Answer::cancel) is_open_ = false;
  const bool is_accepted = (answer == Answer::accept || is_entered) && is_complete && is_open_;
  if (is_accepted) {
    is_open_ = false;
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
  return is_accepted ? std::optional(question_.form.options()) : std::nullopt;
}

void ReadDialog::draw_raw_fields() {
  ReadForm& form = question_.form;
  start_row("Voxels", "How many there are along x, y and z, and how many frames. x varies fastest.");
  const float width = shared_width(4);
  for (size_t axis = 0; axis < form.dims.size(); ++axis) {
    if (axis > 0) ImGui::SameLine();
    text_field(fmt::format("Voxels {}", axis_names[axis]), form.dims[axis], width,
               axis < 3 ? axis_names[axis] : "1 frame");
  }

  start_row("Type", "What each voxel is, and the order of its bytes.");
  const std::vector<std::string> types{"uint8",  "int8",  "uint16",  "int16",   "uint32", "int32",
                                       "uint64", "int64", "float16", "float32", "float64"};
  pick("Type", form.type, types, types, width);
  ImGui::SameLine();
  constexpr std::array orders{"Little-endian", "Big-endian"};
  if (const auto order = segmented(orders, form.is_big_endian ? 1 : 0)) form.is_big_endian = *order == 1;

  start_row("Header", "How many bytes come before the first voxel.");
  text_field("Header", form.header_bytes, width, "0");
  ImGui::SameLine();
  text("bytes to skip", colours::muted);
}

void ReadDialog::draw_spacing_fields() {
  ReadForm& form = question_.form;
  start_row("Spacing", "The distance between voxels along x, y and z. One number serves all three.");
  const float width = shared_width(4);
  const bool is_shared = !form.spacing[0].empty() && form.spacing[1].empty() && form.spacing[2].empty();
  for (size_t axis = 0; axis < form.spacing.size(); ++axis) {
    const std::string hint =
        fmt::format("{}: {}", axis_names[axis], is_shared ? form.spacing[0] : question_.own_spacing[axis]);
    text_field(fmt::format("Spacing {}", axis_names[axis]), form.spacing[axis], width, hint);
    ImGui::SameLine();
  }
  pick("Units", form.units, {"", "m", "cm", "mm", "um", "nm", "angstrom"},
       {form.is_raw ? "no units" : "as stored", "m", "cm", "mm", "µm", "nm", "Å"}, width);
}

/// The verdict is always one line, so that the buttons stay where they are.
void ReadDialog::draw_verdict() const {
  const ReadForm& form = question_.form;
  const auto size = static_cast<double>(question_.file_size);
  std::string verdict = form.problem();
  ImU32 colour = colours::muted;
  if (verdict.empty() && form.is_raw && size > 0) {
    const double spare = size - *form.raw_bytes();
    const std::string amount = format_count(static_cast<uint64_t>(std::min(std::abs(spare), 1e19)));
    colour = spare == 0 ? colours::success : colours::warning;
    verdict = spare == 0 ? "That accounts for every byte of the file."
                         : fmt::format("That is {} bytes {} than the file holds.", amount,
                                       spare > 0 ? "fewer" : "more");
  }
  single_line(verdict, colour);
  report_value("verdict", verdict);
}

}  // namespace isolens::gui
