#include "scene/colours/transfer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "kernels/shared/maths/elementary.h"
#include "scene/fields/field_values.h"

namespace isolens {
namespace {

glm::dvec3 shares_of(Colour colour) { return glm::dvec3(colour.red, colour.green, colour.blue) / 255.0; }

std::vector<std::string_view> parts_of(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    std::string_view part = text.substr(start, end - start);
    part.remove_prefix(std::min(part.find_first_not_of(" \t\r\n"), part.size()));
    parts.push_back(part.substr(0, part.find_last_not_of(" \t\r\n") + 1));
    start = end + 1;
  }
  return parts;
}

int brightness_of(Colour colour) { return std::max({colour.red, colour.green, colour.blue}); }

}  // namespace

double with_gamma(const Transfer& transfer, double gamma, double value) {
  const glm::dvec2 span = span_of(transfer);
  const bool is_within = value > span.x && value < span.y;
  if (gamma == 1 || !is_within) return value;
  const double place = (value - span.x) / (span.y - span.x);
  return place > 0 ? span.x + (span.y - span.x) * kernels::exponential(gamma * kernels::logarithm(place))
                   : value;
}

TransferValue transfer_at(const Transfer& transfer, double value) {
  const auto above = std::ranges::upper_bound(transfer, value, {}, &TransferPoint::value);
  const TransferPoint& low = above == transfer.begin() ? *above : *std::prev(above);
  const TransferPoint& high = above == transfer.end() ? low : *above;
  const double share = high.value > low.value ? (value - low.value) / (high.value - low.value) : 0;
  const glm::dvec3 colour = shares_of(low.colour);
  return {colour + (shares_of(high.colour) - colour) * share,
          low.opacity + (high.opacity - low.opacity) * share};
}

Transfer parse_transfer(const SceneField& field, std::string_view text) {
  Transfer transfer;
  for (const std::string_view point : parts_of(text, ',')) {
    const auto fault = [&](std::string_view cause) {
      return SettingError(field.name, fmt::format("point {}, '{}', {}", transfer.size() + 1, point, cause));
    };
    const auto read = [&](auto convert, std::string_view part, std::string_view cause) {
      try {
        return convert(std::string(part));
      } catch (const SettingError&) {
        throw fault(cause);
      }
    };
    const auto number = [&](const FieldValue& value) { return to_number(field, value); };
    const auto colour = [&](const FieldValue& value) { return to_colour(field, value); };
    const std::vector<std::string_view> parts = parts_of(point, ':');
    if (parts.size() != 3) throw fault("is not VALUE:COLOUR:OPACITY, as in 300:#ffeedd:0.5");
    const TransferPoint next{read(number, parts[0], "does not start with a number"),
                             read(colour, parts[1], "has no colour such as #ffeedd or ivory"),
                             read(number, parts[2], "does not end with a number")};
    if (std::abs(next.value) > largest_transfer_value) throw fault("has a value beyond 1e300");
    if (next.opacity < 0 || next.opacity > 1) throw fault("has an opacity that is not from 0 to 1");
    if (!transfer.empty() && next.value < transfer.back().value)
      throw fault(fmt::format("has a lower value than the {} before it", transfer.back().value));
    if (transfer.size() == most_transfer_points) throw fault("is one more than a function may have");
    transfer.push_back(next);
  }
  return transfer;
}

std::string transfer_text(const Transfer& transfer) {
  std::string text;
  for (const auto& [value, colour, opacity] : transfer)
    text += fmt::format("{}{}:{}:{}", text.empty() ? "" : ",", value, colour_text(colour), opacity);
  return text;
}

void set_span(Transfer& transfer, const glm::dvec2& span) {
  const glm::dvec2 earlier = span_of(transfer);
  for (TransferPoint& point : transfer) {
    const double place = earlier.y > earlier.x ? (point.value - earlier.x) / (earlier.y - earlier.x) : 0;
    point.value = std::lerp(span.x, span.y, place);
  }
}

void tint(Transfer& transfer, Colour colour) {
  int brightest = 0;
  for (const TransferPoint& point : transfer) brightest = std::max(brightest, brightness_of(point.colour));
  for (TransferPoint& point : transfer) {
    const double share = brightest > 0 ? 1.0 * brightness_of(point.colour) / brightest : 1;
    const auto scaled = [&](uint8_t code) { return static_cast<uint8_t>(std::lround(code * share)); };
    point.colour = {scaled(colour.red), scaled(colour.green), scaled(colour.blue)};
  }
}

}  // namespace isolens
