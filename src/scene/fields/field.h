// One setting of a scene. Its declaration gives the flag, the scene file's key, the keyword, the tooltip, a
// slider's limits and the line in the reference.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace isolens {

struct Scene;
struct SceneField;

/// A setting's value. The first alternative stands for "none". A choice or a colour is text, and any field
/// also takes its value as the text that a person would type.
using FieldValue =
    std::variant<std::monostate, bool, double, std::string, std::vector<double>, std::vector<std::string>>;

/// Fields that reach a mesh file apply to every command, and the others only to those that draw.
enum class FieldScope : uint8_t { mesh, picture };

/// Settings that are given together are applied stage by stage. Within a stage their order makes no
/// difference.
enum class FieldStage : uint8_t {
  /// It chooses a source, and resets what belonged to the earlier one.
  source,
  /// It chooses the values within that source.
  frame,
  /// A level such as 3sigma depends on those values.
  level,
  /// It sets several other fields, which may then be overruled.
  preset,
  plain,
  /// It is fitted to, or checked against, what the plain fields have made.
  fitted,
  /// It overrules what was fitted.
  after_fitting,
  /// It refers to the finished items and views.
  keyframes,
  /// It plays those keyframes.
  moment,
};

/// When a scene file holds the field under its own key.
enum class FieldStorage : uint8_t {
  always,
  /// A scene that does not use it is then written just as it was before the field existed.
  if_changed,
  never,
};

/// `index` says which item or view is meant. It is 0 for a field of the scene as a whole.
struct FieldAccess {
  /// Throws SettingError, and then changes nothing. With no source in the scene it only checks the value's
  /// form. An index just past the end of the list adds an item or a view.
  void (*set)(const SceneField& field, const FieldValue& value, Scene& scene, size_t index) = nullptr;
  /// The value in force, never "automatic". Null for a shorthand that only sets other fields.
  FieldValue (*get)(const Scene& scene, size_t index) = nullptr;
  /// The names of the choices, for a field that has an enum table.
  std::string (*choices)() = nullptr;
};

struct SceneField {
  /// The flag, without its dashes.
  std::string_view name;
  /// How the value is written, such as "WxH". It is empty for a switch, and an enum table fills it in.
  std::string form;
  std::string_view help;
  /// The limits of each number in the value.
  double min = -std::numeric_limits<double>::infinity();
  double max = std::numeric_limits<double>::infinity();
  FieldAccess access;
  FieldScope scope = FieldScope::picture;
  FieldStage stage = FieldStage::plain;
  FieldStorage storage = FieldStorage::always;
  /// Its key in a scene file. By default that is its name, with _ for -.
  std::string key;
  /// The characters that may stand between its numbers in text. The first is the one that is written.
  std::string_view separators = ",";
  /// An item has no meaning without it.
  bool is_required = false;
  /// False for a setting that only makes sense in a scene file.
  bool is_flag = true;
  /// Its numbers are points, or a plane, in world coordinates, so they change with `--coordinates`.
  bool is_position = false;
  /// Its flag may be repeated, and the value is then the list of all those texts.
  bool is_list = false;
  /// Its kind of item has `is_repeated`.
  bool is_repeated = false;
  /// The list of items or views that it belongs to, such as "surfaces". Empty for the scene as a whole.
  std::string_view list;

  /// The word none is then a text like any other.
  bool takes_any_text() const { return form == "TEXT"; }
  bool is_switch() const { return form.empty(); }
};

}  // namespace isolens
