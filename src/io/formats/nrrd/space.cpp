#include "io/formats/nrrd/space.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "io/decode/geometry.h"
#include "io/decode/message.h"
#include "io/decode/stored_array.h"
#include "io/decode/text.h"
#include "io/decode/units.h"
#include "io/open/first_views.h"

namespace isolens {
namespace {

using Axes = std::array<size_t, 3>;
using Directions = std::vector<std::optional<glm::dvec3>>;

struct Space {
  /// It is 4 when time is a coordinate, and 0 when the header does not say.
  size_t dimension = 0;
  /// These signs turn an anatomical space into LPS.
  std::optional<glm::dvec3> to_lps;
  bool is_left_handed = false;
};

Space parse_space(const NrrdHeader& header) {
  if (!header.has("space")) return {static_cast<size_t>(header.whole_number("space dimension", 1, 8))};
  std::string name = nrrd_keyword(header.text("space"));
  Space space{3};
  if (name.ends_with("time") || is_one_of(name, "rast last lpst")) {
    name.resize(name.size() - (name.ends_with("time") ? 4 : 1));
    space.dimension = 4;
  }
  if (is_one_of(name, "ras rightanteriorsuperior")) {
    space.to_lps = {-1, -1, 1};
  } else if (is_one_of(name, "las leftanteriorsuperior")) {
    space.to_lps = {1, -1, 1};
  } else if (is_one_of(name, "lps leftposteriorsuperior")) {
    space.to_lps = {1, 1, 1};
  } else if (is_one_of(name, "rightup rightdown")) {
    space.dimension = 2;
  } else if (name == "3dlefthanded") {
    space.is_left_handed = true;
  } else if (!is_one_of(name, "scannerxyz 3drighthanded")) {
    header.reject("space", "it is not a space that NRRD defines");
  }
  return space;
}

/// Returns nothing for "none", for NaN throughout, and for a step in time alone.
std::optional<glm::dvec3> parse_vector(const NrrdHeader& header, std::string_view field,
                                       std::string_view item, const Space& space) {
  if (lower_case(item) == "none") return std::nullopt;
  const size_t dimension = space.dimension == 0 ? 3 : space.dimension;
  const std::vector<std::string_view> words = split_words(item, "(), \t");
  if (!item.starts_with('(') || !item.ends_with(')') || words.size() != dimension) {
    header.reject(field, fmt::format("{} is not a vector of {} numbers", in_quotes(item), dimension));
  }
  glm::dvec3 vector(0);
  for (size_t i = 0; i < dimension; ++i) {
    const std::optional<double> value = to_number<double>(words[i]);
    if (!value) header.reject(field, in_quotes(words[i]) + " is not a number");
    if (i < 3) vector[static_cast<int>(i)] = *value;
  }
  const bool is_unknown = std::isnan(vector.x) && std::isnan(vector.y) && std::isnan(vector.z);
  if (is_unknown || (dimension > 3 && vector == glm::dvec3(0))) return std::nullopt;
  return vector;
}

/// Returns nothing unless some axis has one.
Directions parse_directions(const NrrdHeader& header, size_t rank, const Space& space) {
  Directions directions;
  for (const std::string& item : header.items("space directions", rank)) {
    directions.push_back(parse_vector(header, "space directions", item, space));
  }
  if (std::ranges::none_of(directions, &std::optional<glm::dvec3>::has_value)) directions.clear();
  return directions;
}

/// Directions decide. Without them, kinds rule axes out, and so do spacings and sizes while too many remain.
Axes choose_spatial_axes(const NrrdHeader& header, const std::vector<uint64_t>& sizes,
                         const Directions& directions, std::vector<std::string>& warnings) {
  std::vector<size_t> axes;
  const std::vector<std::string> kinds =
      directions.empty() ? header.items("kinds", sizes.size()) : std::vector<std::string>();
  const auto kind = [&](size_t axis) { return kinds.empty() ? "none" : lower_case(kinds[axis]); };
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    if (directions.empty() ? is_one_of(kind(axis), "domain space time none ???")
                           : directions[axis].has_value()) {
      axes.push_back(axis);
    }
  }
  const auto prefer = [&](auto is_likely) {
    if (std::ranges::count_if(axes, is_likely) >= 3) std::erase_if(axes, std::not_fn(is_likely));
  };
  if (directions.empty()) {
    const std::vector<double> spacings = header.numbers("spacings", sizes.size());
    prefer([&](size_t axis) { return kind(axis) != "time"; });
    prefer([&](size_t axis) { return is_one_of(kind(axis), "domain space"); });
    prefer([&](size_t axis) { return !std::isnan(spacings[axis]); });
    prefer([&](size_t axis) { return sizes[axis] > 1; });
  }
  if (axes.size() < 3) {
    std::vector<uint64_t> sides;
    sides.reserve(axes.size());
    for (const size_t axis : axes) sides.push_back(sizes[axis]);
    reject_flat_array(sides);
  }
  // An axis that is no longer than RGBA may well hold channels.
  constexpr uint64_t most_colours = 4;
  if (axes.size() > 3 && sizes[axes[0]] <= most_colours && sizes[axes[3]] > most_colours) {
    warnings.emplace_back("its first axis is taken as x; if it holds channels, say so in the 'kinds' field");
  }
  return {axes[0], axes[1], axes[2]};
}

/// Uses the older fields, which describe each axis alone. Returns nothing if none of them is there.
std::optional<glm::dmat4> per_axis_placement(const NrrdHeader& header, const std::vector<uint64_t>& sizes,
                                             const Axes& axes, std::vector<std::string>& warnings) {
  if (!header.has("spacings") && !header.has("axis mins") && !header.has("space origin")) return std::nullopt;
  const std::vector<double> spacings = header.numbers("spacings", sizes.size());
  const std::vector<double> mins = header.numbers("axis mins", sizes.size());
  const std::vector<double> maxs = header.numbers("axis maxs", sizes.size());
  const std::vector<std::string> centers = header.items("centers", sizes.size());
  const auto is_node = [&](size_t axis) { return !centers.empty() && lower_case(centers[axis]) == "node"; };

  glm::dvec3 spacing(0);
  for (int i = 0; i < 3; ++i) {
    const size_t axis = axes[i];
    const double steps = static_cast<double>(sizes[axis]) - (is_node(axis) ? 1 : 0);
    spacing[i] = std::isnan(spacings[axis]) ? (maxs[axis] - mins[axis]) / steps : spacings[axis];
  }
  glm::dmat4 placement = grid_placement(spacing, warnings);
  for (int i = 0; i < 3; ++i) {
    if (!std::isnan(mins[axes[i]]))
      placement[3][i] = mins[axes[i]] + (is_node(axes[i]) ? 0 : placement[i][i] / 2);
  }
  return placement;
}

/// Returns the units of the three world coordinates, which are empty where the header gives none.
std::array<std::string, 3> unit_names(const NrrdHeader& header, const Space& space, size_t rank,
                                      const Axes& axes) {
  if (header.has("space units")) {
    const auto names = header.items("space units", std::max<size_t>(space.dimension, 3));
    return {names[0], names[1], names[2]};
  }
  if (!header.has("units")) return {};
  const auto names = header.items("units", rank);
  return {names[axes[0]], names[axes[1]], names[axes[2]]};
}

/// Sets the volume's units, and returns what takes each coordinate to them.
glm::dvec3 choose_units(const std::array<std::string, 3>& names, Volume& volume) {
  const std::array units{find_length_unit(names[0]), find_length_unit(names[1]), find_length_unit(names[2])};
  if (units[0] && units[1] && units[2]) {
    const LengthUnit common = volume.is_lps ? LengthUnit{"mm", 1} : *units[0];
    volume.units = common.symbol;
    return glm::dvec3(units[0]->millimetres, units[1]->millimetres, units[2]->millimetres) /
           common.millimetres;
  }
  if (names[0] == names[1] && names[1] == names[2]) {
    volume.units = names[0].empty() && volume.is_lps ? "mm" : printable(names[0]);
  } else {
    volume.warnings.emplace_back("its axes have units that cannot be compared; lengths are left as stored");
  }
  return glm::dvec3(1);
}

}  // namespace

Axes place_nrrd(const NrrdHeader& header, const std::vector<uint64_t>& sizes, Volume& volume) {
  const Space space = parse_space(header);
  const Directions directions = parse_directions(header, sizes.size(), space);
  const Axes axes = choose_spatial_axes(header, sizes, directions, volume.warnings);

  if (space.is_left_handed) volume.suggested_view = z_down_view;
  std::optional<glm::dmat4> placement;
  if (directions.empty()) {
    placement = per_axis_placement(header, sizes, axes, volume.warnings);
    if (!placement) return axes;
  } else {
    placement.emplace(1);
    for (int i = 0; i < 3; ++i) (*placement)[i] = glm::dvec4(directions[axes[i]].value_or(glm::dvec3(0)), 0);
    if (!is_usable_placement(*placement)) header.reject("space directions", "they do not span a volume");
  }
  for (const std::string& item : header.items("space origin", 1)) {
    if (const auto origin = parse_vector(header, "space origin", item, space))
      (*placement)[3] = glm::dvec4(*origin, 1);
  }
  volume.is_lps = space.to_lps.has_value();
  if (volume.is_lps && directions.empty()) {
    volume.warnings.emplace_back(
        "it has no space directions, so its axes are taken to be those of its space");
  }
  const glm::dvec3 to_units = choose_units(unit_names(header, space, sizes.size(), axes), volume);
  place_volume(volume, scaled_world(*placement, to_units * space.to_lps.value_or(glm::dvec3(1))));
  return axes;
}

}  // namespace isolens
