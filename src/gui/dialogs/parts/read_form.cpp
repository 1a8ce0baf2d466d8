#include "gui/dialogs/parts/read_form.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "gui/common/text.h"
#include "io/decode/text.h"

namespace isolens::gui {
namespace {

bool is_blank(const std::string& field) { return trimmed(field).empty(); }

/// A blank field has the value `if_blank`.
std::optional<uint64_t> whole_number(const std::string& field, uint64_t least,
                                     std::optional<uint64_t> if_blank = {}) {
  const auto number = is_blank(field) ? if_blank : to_number<uint64_t>(trimmed(field));
  return number >= least ? number : std::nullopt;
}

std::optional<uint64_t> side_of(const ReadForm& form, size_t axis) {
  return whole_number(form.dims[axis], 1, axis == 3 ? std::optional<uint64_t>(1) : std::nullopt);
}

void spread(std::span<std::string> fields, const std::string& list, std::string_view separators) {
  const std::vector<std::string_view> words = split_words(list, separators);
  for (size_t i = 0; i < std::min(words.size(), fields.size()); ++i) fields[i] = words[i];
}

std::optional<double> spacing_along(const ReadForm& form, size_t axis) {
  const bool is_shared = is_blank(form.spacing[1]) && is_blank(form.spacing[2]);
  const auto length = parse_typed_number(form.spacing[is_shared ? 0 : axis]);
  return length > 0 ? length : std::nullopt;
}

}  // namespace

ReadForm ReadForm::from(ReadOptions options, bool is_raw) {
  const auto take = [&](const char* flag) {
    auto option = options.extract(flag);
    return option ? std::move(option.mapped()) : std::string();
  };
  ReadForm form{.units = take("units"), .is_raw = is_raw};
  spread(form.spacing, take("spacing"), ",xX ");
  if (is_raw) {
    spread(form.dims, take("dims"), ",xX ");
    if (const std::string type = lower_case(take("type")); !type.empty()) form.type = type;
    form.is_big_endian = lower_case(take("endian")) == "big";
    form.header_bytes = take("header-bytes");
  }
  form.others = std::move(options);
  return form;
}

std::string ReadForm::problem() const {
  if (is_raw && !whole_number(header_bytes, 0, 0)) return "The header is a whole number of bytes.";
  if (is_raw && !raw_bytes()) return "Give the number of voxels along x, y and z.";
  const bool has_spacing = spacing_along(*this, 0) && spacing_along(*this, 1) && spacing_along(*this, 2);
  if (has_spacing || std::ranges::all_of(spacing, is_blank)) return {};
  return "The spacing is one number above zero, or three, such as 0.5.";
}

ReadOptions ReadForm::options() const {
  ReadOptions all = others;
  if (!is_blank(spacing[0])) {
    all["spacing"] =
        fmt::format("{},{},{}", *spacing_along(*this, 0), *spacing_along(*this, 1), *spacing_along(*this, 2));
  }
  if (!units.empty()) all["units"] = units;
  if (!is_raw) return all;
  all["dims"] = fmt::format("{}x{}x{}", *side_of(*this, 0), *side_of(*this, 1), *side_of(*this, 2));
  if (side_of(*this, 3) > 1U) all["dims"] += fmt::format("x{}", *side_of(*this, 3));
  all["type"] = type;
  all["endian"] = is_big_endian ? "big" : "little";
  if (!is_blank(header_bytes)) all["header-bytes"] = trimmed(header_bytes);
  return all;
}

std::optional<double> ReadForm::raw_bytes() const {
  const auto bits = to_number<uint64_t>(type.substr(std::min(type.find_first_of("0123456789"), type.size())));
  const auto header = whole_number(header_bytes, 0, 0);
  if (!bits || !header) return std::nullopt;
  double bytes = static_cast<double>(*bits) / 8;
  for (size_t axis = 0; axis < dims.size(); ++axis) {
    const auto side = side_of(*this, axis);
    if (!side) return std::nullopt;
    bytes *= static_cast<double>(*side);
  }
  return bytes + static_cast<double>(*header);
}

}  // namespace isolens::gui
