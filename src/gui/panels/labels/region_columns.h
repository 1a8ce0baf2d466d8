// The columns of numbers in a table of regions.
#pragma once

#include <string>
#include <vector>

#include "export/labels/region_text.h"

namespace isolens::gui {

struct RegionColumn {
  std::string title;
  /// The rows are sorted by this, which is NaN where a row has none.
  double (*value)(const RegionRow& row);
  /// A column that shows a place has this too.
  glm::dvec3 (*place)(const RegionRow& row) = nullptr;
  float width = 82;
  const char* help = "";

  std::string text(const Scene& scene, const RegionRow& row) const;
};

std::vector<RegionColumn> region_columns(const Scene& scene, const RegionTable& table);

}  // namespace isolens::gui
