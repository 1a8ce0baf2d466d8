#include "gui/panels/labels/region_list.h"

#include <fmt/format.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include "gui/common/text.h"
#include "gui/session/label_edits.h"
#include "gui/session/slice_edits.h"
#include "gui/widgets/colour_control.h"
#include "gui/widgets/dropdowns.h"
#include "gui/widgets/list_rows.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"
#include "io/decode/text.h"
#include "scene/labels/label_text.h"
#include "volume/distinct_colours.h"

namespace isolens::gui {

namespace {

/// The columns of measures take the ids from `first_measure` on.
enum ColumnId : uint8_t { of_looks = 1, of_number, of_name, first_measure };

std::string number_of(const RegionLooks& looks, bool is_label, const LabelKey& key) {
  return is_label ? label_text(looks.volume(key), key) : std::to_string(key.id);
}

void right_aligned_cell(std::string_view content, ImU32 colour) {
  ImGui::TableNextColumn();
  ImGui::Dummy({rest_of_row(), px(row_height)});
  text_over_item(std::max(ImGui::GetItemRectMax().x - text_width(content), ImGui::GetItemRectMin().x),
                 content, colour);
}

constexpr float sort_arrow_width = 20;

std::string count_text(size_t found, size_t all) {
  return (found < all ? format_count(found) + " of " : "") + format_count(all);
}

/// The columns of measures come last.
void draw_headings(std::span<const RegionColumn> measures) {
  const int first = ImGui::TableGetColumnCount() - static_cast<int>(measures.size());
  ImGui::TableNextRow(ImGuiTableRowFlags_Headers, px(row_height));
  for (int column = 0; column < ImGui::TableGetColumnCount(); ++column) {
    if (!ImGui::TableSetColumnIndex(column)) continue;
    const char* const title = ImGui::TableGetColumnName(column);
    ImGui::PushID(column);
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() + px(2));
    ImGui::PushStyleColor(ImGuiCol_Text, colours::muted);
    ImGui::TableHeader(title);
    ImGui::PopStyleColor();
    const std::string_view whole = title;
    report_control(fmt::format("Sort by {}", whole.substr(whole.rfind('#') + 1)));
    if (column >= first) tooltip(measures[column - first].help);
    ImGui::PopID();
  }
}

/// The menu of the headings is the library's own, which heeds Escape only with keyboard navigation.
void close_heading_menu_on_escape() {
  if (ImGui::GetCurrentTable()->IsContextPopupOpen && ImGui::IsKeyPressed(ImGuiKey_Escape) &&
      ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup))
    ImGui::ClosePopupToLevel(0, true);
}

}  // namespace

void RegionList::draw_search(std::string& search, LabelMap& map, float width) {
  const float menu_width = px(76);
  text_field(name_ + " search", search, width - menu_width - ImGui::GetStyle().ItemSpacing.x,
             width > px(260) ? "Find by name or number" : "Find");
  tooltip("Put commas between several.");
  ImGui::SameLine();
  if (!begin_dropdown("Show", menu_width, "Show or hide many labels at once.")) return;
  if (!trimmed(search).empty()) {
    const std::string count = format_count(order_.rows().size());
    if (menu_row("Only these", count)) show_only(map, order_.keys());
    if (menu_row("These too", count)) show_labels(map, order_.keys(), true);
    if (menu_row("Hide these", count)) show_labels(map, order_.keys(), false);
  }
  if (menu_row("All labels", "")) map.shown = {};
  if (menu_row("No labels", "")) show_only(map, {});
  ImGui::EndPopup();
}

void RegionList::draw(Workspace& workspace, const RegionStudy& study, bool with_measures, float height) {
  const std::shared_ptr<const RegionTable>& table = study.table();
  report_value(name_, study.is_current() ? "current" : "waiting");
  if (!study.failure().empty())
    return paragraph("It could not be measured: " + printable(study.failure()), colours::error);
  if (!table) {
    ImGui::Dummy({1, height});
    return text_over_item(ImGui::GetItemRectMin().x, "Counting…", colours::faint);
  }
  // A field that was scrolled or folded away has lost the keyboard.
  if (renaming_ && renaming_->last_frame + 1 < ImGui::GetFrameCount()) renaming_.reset();

  Scene& scene = workspace.session.scene;
  const RegionLooks looks(scene, *table);
  const std::vector<RegionColumn> columns =
      with_measures ? region_columns(scene, *table) : std::vector<RegionColumn>();
  const Rows rows{workspace, table->map ? &scene.label_maps()[*table->map] : nullptr, looks, columns,
                  study.is_current() ? colours::text : colours::faint};

  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, px(4, 0));
  ImGui::PushStyleColor(ImGuiCol_ChildBg, colours::well);
  ImGui::PushFont(nullptr, text_size::caption + 1);
  const ImGuiTableFlags flags = ImGuiTableFlags_Sortable | ImGuiTableFlags_ScrollY |
                                ImGuiTableFlags_NoSavedSettings | ImGuiTableFlags_PadOuterX |
                                (with_measures ? ImGuiTableFlags_ScrollX | ImGuiTableFlags_Resizable : 0);
  wish_.search = rows.map != nullptr ? workspace.chrome.label_search : "";
  follow_order(table, rows);
  const int count = (rows.map != nullptr ? 3 : 1) + static_cast<int>(columns.size());
  if (ImGui::BeginTable(fmt::format("{} {} {}", name_, count, with_measures ? name_width_ : 0).c_str(), count,
                        flags, {0, height})) {
    set_up_columns(rows, *table);
    follow_order(table, rows);
    report_value(name_ + " rows", std::to_string(order_.rows().size()));
    draw_headings(columns);
    close_heading_menu_on_escape();
    draw_rows(rows);
    ImGui::EndTable();
  }
  ImGui::PopFont();
  ImGui::PopStyleColor();
  ImGui::PopStyleVar();
}

void RegionList::follow_order(const std::shared_ptr<const RegionTable>& table, const Rows& rows) {
  if (!order_.follow(table, rows.looks, rows.map != nullptr ? rows.map->looks : SharedValue<LabelLooks>(),
                     wish_) ||
      table->rows.empty())
    return;
  const RegionRow& longest = *std::ranges::max_element(
      table->rows, {}, [&](const RegionRow& row) { return rows.looks.name(row.key).size(); });
  name_width_ = std::clamp(text_width(printable(rows.looks.name(longest.key))) + px(12), px(96), px(240));
}

void RegionList::set_up_columns(const Rows& rows, const RegionTable& table) {
  constexpr ImGuiTableColumnFlags fixed = ImGuiTableColumnFlags_WidthFixed;
  const bool has_labels = rows.map != nullptr;
  const float widest =
      table.rows.empty() ? 0 : text_width(number_of(rows.looks, has_labels, table.rows.back().key));
  ImGui::TableSetupScrollFreeze(0, 1);
  if (has_labels)
    ImGui::TableSetupColumn("", fixed | ImGuiTableColumnFlags_NoSort | ImGuiTableColumnFlags_NoResize, px(42),
                            of_looks);
  ImGui::TableSetupColumn(has_labels ? "No." : "Piece",
                          fixed | ImGuiTableColumnFlags_DefaultSort | ImGuiTableColumnFlags_NoResize,
                          std::max(widest, px(has_labels ? 36 : 50)), of_number);
  if (has_labels)
    ImGui::TableSetupColumn(
        fmt::format("Name ({})###Name", count_text(order_.rows().size(), table.rows.size())).c_str(),
        rows.columns.empty() ? ImGuiTableColumnFlags_WidthStretch : fixed,
        rows.columns.empty() ? 1 : name_width_, of_name);
  for (ImGuiID id = first_measure; const RegionColumn& column : rows.columns)
    ImGui::TableSetupColumn(column.title.c_str(),
                            fixed | (column.place != nullptr ? ImGuiTableColumnFlags_NoSort
                                                             : ImGuiTableColumnFlags_PreferSortDescending),
                            std::max(px(column.width), text_width(column.title) + px(sort_arrow_width)),
                            id++);

  const ImGuiTableSortSpecs* const sorting = ImGui::TableGetSortSpecs();
  if (sorting == nullptr || sorting->SpecsCount == 0) return;
  const ImGuiID id = sorting->Specs->ColumnUserID;
  wish_.is_by_name = id == of_name;
  wish_.value = id >= first_measure && id - first_measure < rows.columns.size()
                    ? rows.columns[id - first_measure].value
                    : nullptr;
  wish_.descends = sorting->Specs->SortDirection == ImGuiSortDirection_Descending;
}

std::optional<LabelKey> RegionList::selection(const Rows& rows) const {
  const SelectedLabel& selected = rows.workspace.session.selected_label;
  if (rows.map == nullptr) return last_selected_;
  return selected.map == rows.map->id ? selected.key : std::nullopt;
}

void RegionList::draw_rows(const Rows& rows) {
  const float pitch = px(row_height);
  const std::span<const RegionRow* const> found = order_.rows();
  if (const std::optional<LabelKey> selected = selection(rows); selected && selected != last_selected_) {
    const auto row = std::ranges::find(found, *selected, &RegionRow::key);
    // The search gives way to a label that was clicked in the picture.
    if (row != found.end() || std::exchange(rows.workspace.chrome.label_search, {}).empty())
      last_selected_ = selected;
    const float top = pitch * static_cast<float>(row - found.begin());
    const bool is_in_view =
        top >= ImGui::GetScrollY() && top + 2 * pitch <= ImGui::GetScrollY() + ImGui::GetWindowHeight();
    if (row != found.end() && !is_in_view)
      ImGui::SetScrollY(std::max(top + 1.5F * pitch - ImGui::GetWindowHeight() / 2, 0.0F));
  }
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(found.size()), pitch);
  while (clipper.Step()) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) draw_row(rows, *found[row]);
  }
}

void RegionList::draw_row(const Rows& rows, const RegionRow& row) {
  Session& session = rows.workspace.session;
  const std::string number = number_of(rows.looks, rows.map != nullptr, row.key);
  ImGui::TableNextRow(0, px(row_height));
  ImGui::PushID(number.c_str());
  ImGui::TableNextColumn();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
  ImGui::PushStyleColor(ImGuiCol_Header, colours::control_active);
  const bool is_clicked =
      ImGui::Selectable("##row", selection(rows) == row.key,
                        ImGuiSelectableFlags_SpanAllColumns | ImGuiSelectableFlags_AllowOverlap |
                            ImGuiSelectableFlags_AllowDoubleClick,
                        {0, px(row_height)});
  ImGui::PopStyleColor();
  ImGui::PopStyleVar();

  if (is_clicked) {
    last_selected_ = row.key;
    if (rows.map != nullptr) session.selected_label = {rows.map->id, row.key};
    const glm::dvec3 place =
        rows.map != nullptr || row.intensity.samples == 0 ? row.region.centroid : row.peak_place();
    slice_through(session.scene, place);
    rows.workspace.chrome.marked_place = place;
    if (rows.map != nullptr && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left))
      renaming_ = {.label = row.key,
                   .typed = std::string(rows.looks.name(row.key)),
                   .last_frame = ImGui::GetFrameCount()};
  }

  ImGui::SetCursorScreenPos(corner);
  if (rows.map != nullptr) {
    draw_looks(rows, *rows.map, row.key, number);
    right_aligned_cell(number, colours::muted);
    report_control(fmt::format("{} row {}", name_, number));
    draw_name(rows, *rows.map, row.key);
  } else {
    ImGui::Dummy({1, px(row_height)});
    text_over_item(corner.x, number, colours::muted);
    report_control(fmt::format("{} row {}", name_, number));
  }
  for (const RegionColumn& column : rows.columns) {
    const std::string cell = column.text(session.scene, row);
    right_aligned_cell(cell, rows.colour);
    report_value(fmt::format("{} of {}", column.title, number), cell);
  }
  ImGui::PopID();
}

void RegionList::draw_looks(const Rows& rows, LabelMap& map, const LabelKey& label,
                            const std::string& number) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const bool is_shown = map.shown->has(label);
  if (row_part(fmt::format("{} eye {}", name_, number), px(22),
               "Show or hide it. With Ctrl, show it alone.")) {
    if (ImGui::GetIO().KeyCtrl) {
      show_only(map, std::array{label});
    } else {
      show_labels(map, std::array{label}, !is_shown);
    }
  }
  draw_eye(is_shown);

  ImGui::SetCursorScreenPos(corner + px(25, 3));
  Colour colour = rows.looks.colour(label);
  colour_control(fmt::format("{} colour {}", name_, number).c_str(), colour, usual_surface_colours(),
                 "The label's colour.", px(16));
  if (colour != rows.looks.colour(label))
    map.looks.edit([&](LabelLooks& looks) { looks[label].colour = colour; });
}

void RegionList::draw_name(const Rows& rows, LabelMap& map, const LabelKey& label) {
  ImGui::TableNextColumn();
  const float width = rest_of_row();
  if (!renaming_ || renaming_->label != label) {
    const std::string name = printable(rows.looks.name(label));
    ImGui::Dummy({width, px(row_height)});
    text_over_item(ImGui::GetItemRectMin().x, elided(name, width),
                   map.shown->has(label) ? colours::text : colours::faint);
    return report_value(fmt::format("{} name {}", name_, label.id), name);
  }
  renaming_->last_frame = ImGui::GetFrameCount();
  // The field would lose the keyboard to the click that opened it.
  if (ImGui::IsMouseDown(ImGuiMouseButton_Left) && !renaming_->has_begun) return;
  if (!std::exchange(renaming_->has_begun, true)) ImGui::SetKeyboardFocusHere();
  ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, std::floor((px(row_height) - ImGui::GetFontSize()) / 2));
  ImGui::SetNextItemWidth(width);
  ImGui::InputText("##name", &renaming_->typed, ImGuiInputTextFlags_AutoSelectAll);
  ImGui::PopStyleVar();
  report_control("Label name field");
  if (!ImGui::IsItemDeactivated()) return;
  // Escape has put the earlier name back by now.
  if (trimmed(renaming_->typed) != rows.looks.name(label))
    rename_label(map, label, std::string(trimmed(renaming_->typed)));
  renaming_.reset();
}

}  // namespace isolens::gui
