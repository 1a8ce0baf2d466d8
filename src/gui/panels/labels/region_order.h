#pragma once

#include <memory>

#include "gui/panels/labels/region_columns.h"

namespace isolens::gui {

/// The rows of a table that a search finds, in the order of one column. It works only when something has
/// changed.
class RegionOrder {
 public:
  struct Wish {
    /// A row is found if its name holds any of the parts between commas, or its number is one of them.
    std::string search;
    /// With neither of these, the rows are in the order of their numbers.
    bool is_by_name = false;
    double (*value)(const RegionRow& row) = nullptr;
    bool descends = false;

    bool operator==(const Wish&) const = default;
  };

  /// `names` stands for whatever gives `looks` its names. Returns whether anything has changed.
  bool follow(const std::shared_ptr<const RegionTable>& table, const RegionLooks& looks,
              const SharedValue<LabelLooks>& names, const Wish& wish);

  std::span<const RegionRow* const> rows() const { return rows_; }
  std::vector<LabelKey> keys() const;

 private:
  std::shared_ptr<const RegionTable> table_;
  SharedValue<LabelLooks> names_;
  Wish wish_;
  std::vector<const RegionRow*> rows_;
};

}  // namespace isolens::gui
