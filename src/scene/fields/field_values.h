// From a field's value to the type that it needs. Each throws a SettingError that says what the field takes.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/enum_table.h"
#include "base/image.h"
#include "base/lower_case.h"
#include "base/setting_error.h"
#include "scene/fields/field.h"

namespace isolens {

/// The text that the field's flag takes to give exactly `value`.
std::string field_text(const SceneField& field, const FieldValue& value);
std::string colour_text(Colour colour);

[[noreturn]] void reject_value(const SceneField& field, const FieldValue& value, std::string_view expected);

bool is_none(const FieldValue& value);
bool to_bool(const SceneField& field, const FieldValue& value);
double to_number(const SceneField& field, const FieldValue& value);
int to_whole_number(const SceneField& field, const FieldValue& value);
/// Takes #rrggbb, #rgb or a name, and "transparent" only if that is allowed.
Colour to_colour(const SceneField& field, const FieldValue& value, bool allow_transparent = false);

/// The parts of a value of several numbers. There must be `count` of them, if that is given.
std::vector<FieldValue> split_value(const SceneField& field, const FieldValue& value,
                                    std::optional<size_t> count = std::nullopt);

/// The texts of a field that `is_list`.
std::vector<std::string> list_entries(const SceneField& field, const FieldValue& value);

template <class Enum>
Enum to_enum(const SceneField& field, const FieldValue& value) {
  if (const auto found = find_enum<Enum>(lower_case(field_text(field, value)))) return *found;
  reject_value(field, value, enum_form<Enum>());
}

}  // namespace isolens
