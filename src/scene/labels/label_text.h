// How flags and scene files speak of labels: by number, as "3@1" for a number in one layer, or by name.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "scene/fields/field.h"
#include "scene/scene.h"

namespace isolens {

std::string label_text(const VolumeInfo& volume, const LabelKey& label);

/// It has commas between them, and is "none" if there are none.
std::string label_list_text(const Scene& scene, const LabelMap& map, const std::set<LabelKey>& labels);

/// Throws the field's SettingError for a name that no label has. A number need not be in the data, since a
/// later frame may have it.
class LabelFinder {
 public:
  /// With no source in the scene it finds nothing.
  LabelFinder(const SceneField& field, const Scene& scene, const LabelMap& map);

  /// A name may belong to several labels, and a number may be used in several layers.
  std::vector<LabelKey> find(std::string_view text) const;
  /// A table may list layers that the volume lacks.
  bool is_in_absent_layer(std::string_view text) const;
  /// Takes a list with commas between, whose names may hold commas of their own.
  std::set<LabelKey> find_all(std::string_view text) const;

 private:
  std::vector<LabelKey> look_up(std::string_view text) const;

  const SceneField& field_;
  const VolumeInfo* volume_;
  /// The names are in lower case.
  std::multimap<std::string, LabelKey> named_;
  std::vector<std::string> names_;
};

}  // namespace isolens
