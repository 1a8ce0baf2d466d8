#include "scene/fields/field_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <utility>

#include "base/errors.h"
#include "base/lower_case.h"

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

template <class Number>
Number parse_in_range(const SceneField& field, std::string_view text, std::string_view kind) {
  const bool has_plus = text.starts_with('+') && !text.starts_with("+-");
  const std::optional<Number> value = read_all<Number>(text.substr(has_plus ? 1 : 0));
  if (value && std::isfinite(*value) && *value >= field.min && *value <= field.max) return *value;
  if (std::isinf(field.max)) reject_value(field, text, fmt::format("a finite {}", kind));
  reject_value(field, text, fmt::format("a {} from {} to {}", kind, field.min, field.max));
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

void reject_value(const SceneField& field, std::string_view text, std::string_view expected) {
  throw UsageError(fmt::format("--{}: expected {}, but got '{}'", field.name, expected, text));
}

double parse_number(const SceneField& field, std::string_view text) {
  return parse_in_range<double>(field, text, "number");
}

int parse_whole_number(const SceneField& field, std::string_view text) {
  return parse_in_range<int>(field, text, "whole number");
}

bool parse_switch(const SceneField& field, std::string_view text) {
  if (text != "true" && text != "false") reject_value(field, text, "true or false");
  return text == "true";
}

std::vector<std::string_view> split_value(const SceneField& field, std::string_view text,
                                          std::string_view separators, size_t count) {
  std::vector<std::string_view> parts = split(text, separators);
  if (parts.size() != count) reject_value(field, text, field.form);
  return parts;
}

size_t parse_choice(const SceneField& field, std::string_view text) {
  const std::vector<std::string_view> choices = split(field.form, "|");
  const auto choice = std::ranges::find(choices, lower_case(text));
  if (choice == choices.end()) reject_value(field, text, field.form);
  return static_cast<size_t>(choice - choices.begin());
}

Colour parse_colour(const SceneField& field, std::string_view text, bool allow_transparent) {
  const std::string name = lower_case(text);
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
  reject_value(field, text, expected);
}

std::string_view choice_name(const SceneField& field, size_t position) {
  return split(field.form, "|").at(position);
}

std::string colour_text(Colour colour) {
  return colour.alpha == 0 ? "transparent"
                           : fmt::format("#{:02x}{:02x}{:02x}", colour.red, colour.green, colour.blue);
}

std::string field_text(const SceneField& field, const FieldValue& value) {
  if (const auto* const is_on = std::get_if<bool>(&value)) return *is_on ? "true" : "false";
  if (const auto* const number = std::get_if<double>(&value)) return number_text(*number);
  if (const auto* const text = std::get_if<std::string>(&value)) return *text;
  const auto* const numbers = std::get_if<std::vector<double>>(&value);
  if (numbers == nullptr) return "none";
  const std::string_view separator = field.form == "WxH" ? "x" : ",";
  std::string text;
  for (const double number : *numbers) text.append(text.empty() ? "" : separator).append(number_text(number));
  return text;
}

}  // namespace isolens
