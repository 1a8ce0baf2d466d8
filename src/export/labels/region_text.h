// A table of regions, as it is shown and saved.
#pragma once

#include <string>

#include "export/labels/region_table.h"
#include "scene/labels/label_maps.h"

namespace isolens {

/// Gives the rows of a table their names and colours, as a scene now has them. It refers to the scene.
class RegionLooks {
 public:
  RegionLooks(const Scene& scene, const RegionTable& table);

  std::string_view name(const LabelKey& key) const;
  Colour colour(const LabelKey& key) const;
  bool is_shown(const LabelKey& key) const;
  const Volume& volume(const LabelKey& key) const;

 private:
  const Scene& scene_;
  const LabelMap* map_;
  std::optional<LabelColours> colours_;
};

void drop_hidden_rows(const Scene& scene, RegionTable& table);

/// The text has a heading, and a line for each row. Positions are in the scene's coordinates. The separator
/// is a comma for CSV, and a tab for the clipboard.
std::string region_table_text(const Scene& scene, const RegionTable& table, char separator);

}  // namespace isolens
