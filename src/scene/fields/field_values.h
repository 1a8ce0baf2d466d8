// The text of one scene field. Each parser throws a UsageError that says what the field takes.
#pragma once

#include <string_view>
#include <vector>

#include "scene/fields/scene_fields.h"

namespace isolens {

[[noreturn]] void reject_value(const SceneField& field, std::string_view text, std::string_view expected);

double parse_number(const SceneField& field, std::string_view text);
int parse_whole_number(const SceneField& field, std::string_view text);
/// "true" or "false".
bool parse_switch(const SceneField& field, std::string_view text);
/// Splits at any of `separators` into exactly `count` parts.
std::vector<std::string_view> split_value(const SceneField& field, std::string_view text,
                                          std::string_view separators, size_t count);
/// The position of `text` among the choices that the field's form lists, as in "a|b|c".
size_t parse_choice(const SceneField& field, std::string_view text);
/// #rrggbb, #rgb or a name; "transparent" only if allowed.
Colour parse_colour(const SceneField& field, std::string_view text, bool allow_transparent);

std::string_view choice_name(const SceneField& field, size_t position);
std::string colour_text(Colour colour);
/// What the field's flag takes to give exactly `value`.
std::string field_text(const SceneField& field, const FieldValue& value);

}  // namespace isolens
