// Each setting of a Scene, declared once. Flags, the scene file, sliders' limits and tooltips come from here.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "scene/scene.h"

namespace isolens {

/// Fields that reach a mesh file apply to every command; the others only to those that draw.
enum class FieldScope : uint8_t { mesh, picture };

enum class FieldArity : uint8_t { none, one, one_per_surface };

/// A field's value as a scene file holds it. The first alternative stands for "none".
using FieldValue = std::variant<std::monostate, bool, double, std::string, std::vector<double>>;

struct SceneField;

struct FieldAccess {
  /// Throws UsageError, which names the flag and what it takes.
  void (*apply)(const SceneField& field, std::span<const std::string> values, Scene& scene);
  /// Resolved, never "automatic". Only a field of FieldArity::one_per_surface reads `surface`. Null for a
  /// shorthand, which sets other fields and is not stored.
  FieldValue (*value)(const SceneField& field, const Scene& scene, size_t surface);
};

struct SceneField {
  /// The flag, without its dashes.
  std::string_view name;
  /// How the value is written, such as "WxH".
  std::string_view form;
  std::string_view help;
  FieldScope scope;
  FieldArity arity;
  /// The limits of each number in the value, where it has any.
  double min, max;
  FieldAccess access;
  /// A scene file holds it under its own name.
  bool is_key = true;
};

/// In the order in which they are applied.
std::span<const SceneField> scene_fields();
/// The name must be one of `scene_fields`.
const SceneField& scene_field(std::string_view name);

/// Text as typed, by field name. A field of FieldArity::none is set by being present, unless as "false".
using SceneSettings = std::map<std::string, std::vector<std::string>, std::less<>>;

/// Throws UsageError for a malformed value, with no need to load a volume first.
void check_settings(const SceneSettings& settings);

struct SettingOptions {
  /// How many of the last surfaces came with --add. --level, --inside and --frame pass them by. With
  /// --surface-volume, the levels replace them too.
  size_t added_surfaces = 0;
  /// If there is one, it gets each error, and only that flag is left out.
  std::function<void(std::string_view flag, std::string_view error)> on_error;
};

/// Also throws UsageError for a value that does not suit the scene's volume, such as a missing frame.
void apply_settings(const SceneSettings& settings, Scene& scene, const SettingOptions& options = {});

}  // namespace isolens
