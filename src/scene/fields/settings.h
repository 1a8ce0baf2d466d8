// Changes to a scene, as a front end states them: values by the names of their fields.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/setting_error.h"
#include "scene/fields/field_table.h"
#include "volume/levels/opening_levels.h"

namespace isolens {

/// A setting of surfaces has one value for all, or one for each. Of any other the last value counts, and a
/// switch with no value is on. The levels replace the scene's list of surfaces, and a level of none leaves it
/// empty.
using SceneSettings = std::map<std::string, std::vector<FieldValue>, std::less<>>;

/// Throws SettingError for an unknown name or a malformed value, with no need to load a volume first.
void check_settings(const SceneSettings& settings);

struct SettingOptions {
  /// How many of the last surfaces came with added volumes. The levels, insides and frames pass them by,
  /// unless the settings say which volume each surface is of.
  size_t added_surfaces = 0;
  /// If there is one, it gets each error, and only that setting is left out.
  std::function<void(const SettingError& error)> on_error;
  /// It is set when the scene's surfaces are still those that its volume opened with. A frame that is given
  /// with no level then gets the levels that suit it.
  std::optional<Defaults> opened_with;
};

/// Also throws SettingError for a value that does not suit the scene's volumes, such as a missing frame. The
/// scene is then as it was.
void apply_settings(const SceneSettings& settings, Scene& scene, const SettingOptions& options = {});

/// Sets the fields of the one item or view at `index` of its list, which must be there. Earlier fields stay
/// set if a later one throws.
void apply_settings_at(const SceneSettings& settings, Scene& scene, size_t index);

}  // namespace isolens
