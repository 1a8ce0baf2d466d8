#include "scene/fields/field_values.h"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <array>
#include <charconv>
#include <climits>
#include <cmath>
#include <optional>
#include <utility>

namespace isolens {
namespace {

// The values are those of CSS.
constexpr auto named_colours = std::to_array<std::pair<std::string_view, uint32_t>>({
    {"black", 0x000000},  {"white", 0xffffff},   {"grey", 0x808080},   {"gray", 0x808080},
    {"silver", 0xc0c0c0}, {"red", 0xff0000},     {"green", 0x008000},  {"blue", 0x0000ff},
    {"cyan", 0x00ffff},   {"magenta", 0xff00ff}, {"yellow", 0xffff00}, {"orange", 0xffa500},
    {"purple", 0x800080}, {"pink", 0xffc0cb},    {"brown", 0xa52a2a},  {"gold", 0xffd700},
    {"ivory", 0xfffff0},  {"navy", 0x000080},    {"teal", 0x008080},   {"lime", 0x00ff00},
});

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; (end = text.find_first_of(separators)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

template <class Number, class... Base>
std::optional<Number> read_all(std::string_view text, Base... base) {
  Number value{};
  const char* const first = std::to_address(text.begin());
  const auto [end, error] = std::from_chars(first, first + text.size(), value, base...);
  if (error != std::errc() || end != first + text.size()) return std::nullopt;
  return value;
}

/// Nothing unless it is one number of that type.
template <class Number>
std::optional<Number> number_in(const FieldValue& value) {
  if (const auto* const text = std::get_if<std::string>(&value)) {
    const bool has_plus = text->starts_with('+') && !text->starts_with("+-");
    return read_all<Number>(std::string_view(*text).substr(has_plus ? 1 : 0));
  }
  const auto* const list = std::get_if<std::vector<double>>(&value);
  const double* const number =
      list != nullptr && list->size() == 1 ? list->data() : std::get_if<double>(&value);
  if (number == nullptr) return std::nullopt;
  if (std::is_integral_v<Number> && (*number != std::trunc(*number) || std::abs(*number) > INT_MAX))
    return std::nullopt;
  return static_cast<Number>(*number);
}

template <class Number>
Number number_in_range(const SceneField& field, const FieldValue& value, std::string_view kind) {
  const std::optional<Number> number = number_in<Number>(value);
  if (number && std::isfinite(*number) && *number >= field.min && *number <= field.max) return *number;
  if (std::isinf(field.min)) reject_value(field, value, fmt::format("a finite {}", kind));
  if (std::isinf(field.max))
    reject_value(field, value, fmt::format("a finite {} of at least {}", kind, field.min));
  reject_value(field, value, fmt::format("a {} from {} to {}", kind, field.min, field.max));
}

/// The shortest text that reads back exactly, but with no exponent in what may have to be a whole number.
std::string number_text(double number) {
  const bool is_whole = number == std::trunc(number) && std::abs(number) < 1e15;
  return is_whole ? fmt::format("{:.0f}", number) : fmt::format("{}", number);
}

Colour colour_from_hex(uint32_t rgb) {
  return {static_cast<uint8_t>(rgb >> 16), static_cast<uint8_t>(rgb >> 8), static_cast<uint8_t>(rgb)};
}

}  // namespace

void reject_value(const SceneField& field, const FieldValue& value, std::string_view expected) {
  throw SettingError(field.name,
                     fmt::format("expected {}, but got '{}'", expected, field_text(field, value)));
}

bool is_none(const FieldValue& value) {
  return std::holds_alternative<std::monostate>(value) || value == FieldValue("none");
}

bool to_bool(const SceneField& field, const FieldValue& value) {
  const std::string text = field_text(field, value);
  if (text != "true" && text != "false") reject_value(field, value, "true or false");
  return text == "true";
}

double to_number(const SceneField& field, const FieldValue& value) {
  return number_in_range<double>(field, value, "number");
}

int to_whole_number(const SceneField& field, const FieldValue& value) {
  return number_in_range<int>(field, value, "whole number");
}

std::vector<FieldValue> split_value(const SceneField& field, const FieldValue& value,
                                    std::optional<size_t> count) {
  std::vector<FieldValue> parts;
  if (const auto* const numbers = std::get_if<std::vector<double>>(&value)) {
    parts.assign(numbers->begin(), numbers->end());
  } else if (const auto* const text = std::get_if<std::string>(&value)) {
    for (const std::string_view part : split(*text, field.separators)) parts.emplace_back(std::string(part));
  } else {
    parts.push_back(value);
  }
  if (parts.size() != count.value_or(parts.size())) reject_value(field, value, field.form);
  return parts;
}

std::vector<std::string> list_entries(const SceneField& field, const FieldValue& value) {
  const auto* const texts = std::get_if<std::vector<std::string>>(&value);
  return texts != nullptr ? *texts : std::vector{field_text(field, value)};
}

Colour to_colour(const SceneField& field, const FieldValue& value, bool allow_transparent) {
  const std::string name = lower_case(field_text(field, value));
  if (allow_transparent && name == "transparent") return {0, 0, 0, 0};
  if (name.starts_with('#')) {
    std::string digits = name.substr(1);
    if (digits.size() == 3) digits = {digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]};
    const std::optional<uint32_t> rgb = read_all<uint32_t>(digits, 16);
    if (rgb && digits.size() == 6) return colour_from_hex(*rgb);
  }
  std::string expected = allow_transparent ? "#rrggbb or one of: transparent" : "#rrggbb or one of:";
  for (const auto& [known, rgb] : named_colours) {
    if (known == name) return colour_from_hex(rgb);
    expected.append(" ").append(known);
  }
  reject_value(field, value, expected);
}

std::string colour_text(Colour colour) {
  return colour.alpha == 0 ? "transparent"
                           : fmt::format("#{:02x}{:02x}{:02x}", colour.red, colour.green, colour.blue);
}

std::string field_text(const SceneField& field, const FieldValue& value) {
  if (const auto* const is_on = std::get_if<bool>(&value)) return *is_on ? "true" : "false";
  if (const auto* const number = std::get_if<double>(&value)) return number_text(*number);
  if (const auto* const text = std::get_if<std::string>(&value)) return *text;
  if (const auto* const texts = std::get_if<std::vector<std::string>>(&value))
    return fmt::to_string(fmt::join(*texts, ","));
  const auto* const numbers = std::get_if<std::vector<double>>(&value);
  if (numbers == nullptr) return "none";
  const std::string_view separator = field.separators.substr(0, 1);
  std::string text;
  for (const double number : *numbers) text.append(text.empty() ? "" : separator).append(number_text(number));
  return text;
}

}  // namespace isolens
