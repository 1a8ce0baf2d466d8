#pragma once

#include <imgui.h>
#include "gui/jobs/studies/region_study.h"
#include "gui/panels/labels/region_order.h"
#include "gui/workspace.h"

namespace isolens::gui {

/// A table of labels or pieces, which draws only the rows that are in view.
class RegionList {
 public:
  /// `name` begins the names of its controls.
  explicit RegionList(std::string name) : name_(std::move(name)) {}

  /// Draws the field to search in, and the buttons that show or hide the labels that it finds.
  void draw_search(std::string& search, LabelMap& map, float width);
  /// Without `with_measures` it has only the labels' looks and numbers.
  void draw(Workspace& workspace, const RegionStudy& study, bool with_measures, float height);

 private:
  struct Renaming {
    LabelKey label;
    std::string typed;
    bool has_begun = false;
    int last_frame = 0;
  };
  /// What the rows of one frame have in common. `map` is null for pieces.
  struct Rows {
    Workspace& workspace;
    LabelMap* map;
    const RegionLooks& looks;
    std::span<const RegionColumn> columns;
    ImU32 colour;
  };

  void follow_order(const std::shared_ptr<const RegionTable>& table, const Rows& rows);
  void set_up_columns(const Rows& rows, const RegionTable& table);
  void draw_rows(const Rows& rows);
  void draw_row(const Rows& rows, const RegionRow& row);
  void draw_looks(const Rows& rows, LabelMap& map, const LabelKey& label, const std::string& number);
  void draw_name(const Rows& rows, LabelMap& map, const LabelKey& label);
  std::optional<LabelKey> selection(const Rows& rows) const;

  std::string name_;
  RegionOrder order_;
  RegionOrder::Wish wish_;
  float name_width_ = 0;
  std::optional<Renaming> renaming_;
  /// The list scrolls to a label that has been selected elsewhere.
  std::optional<LabelKey> last_selected_;
};

}  // namespace isolens::gui
