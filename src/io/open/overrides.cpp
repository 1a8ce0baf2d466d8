#include "io/open/overrides.h"

#include <fmt/format.h>

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <utility>

#include "io/decode/geometry.h"
#include "io/decode/text.h"

namespace isolens {
namespace {

std::optional<LengthUnit> take_unit(ReadRequest& request, std::string_view flag) {
  const std::optional<std::string> text = request.take(flag);
  if (!text) return std::nullopt;
  const std::optional<LengthUnit> unit = find_length_unit(*text);
  if (!unit) request.reject(flag, "it must be km, m, cm, mm, um, nm, angstrom or in");
  return unit;
}

std::optional<glm::dmat4> take_placement(ReadRequest& request) {
  const std::optional<std::string> text = request.take("index-to-world");
  if (!text) return std::nullopt;
  const std::vector<std::string_view> words = split_words(*text, ", ");
  if (words.size() != 12 && words.size() != 16)
    request.reject("index-to-world", "it must be 12 or 16 numbers, row by row");
  glm::dmat4 rows(1);
  for (int place = 0; std::cmp_less(place, words.size()); ++place)
    rows[place / 4][place % 4] = to_number<double>(words[place]).value_or(NAN);
  if (rows[3] != glm::dvec4(0, 0, 0, 1) || !is_usable_placement(glm::transpose(rows)))
    request.reject(
        "index-to-world",
        "its numbers must be finite, its axes must span a volume, and a fourth row must be 0,0,0,1");
  return glm::transpose(rows);
}

/// The atoms move with the grid, which becomes even.
void move_grid(Volume& volume, const glm::dmat4& placement) {
  const glm::dmat4 move = placement * glm::inverse(volume.index_to_world);
  volume.stretch.reset();
  for (Atom& atom : volume.atoms) atom.position = move * glm::dvec4(atom.position, 1);
  place_volume(volume, placement);
}

}  // namespace

ReadOptions options_to_place_like(const VolumeInfo& volume) {
  ReadOptions options;
  for (int place = 0; place < 12 && volume.has_geometry; ++place)
    options["index-to-world"] +=
        fmt::format("{}{}", place == 0 ? "" : ",", volume.index_to_world[place % 4][place / 4]);
  if (const auto unit = find_length_unit(volume.units)) options["units"] = unit->symbol;
  if (volume.is_lps) options["patient-axes"] = "lps";
  return options;
}

GeometryOverrides::GeometryOverrides(ReadRequest& request) : placement_(take_placement(request)) {
  if (const std::optional<std::string> text = request.take("spacing")) {
    const std::vector<std::string_view> words = split_words(*text, ",x ");
    if (words.size() != 1 && words.size() != 3)
      request.reject("spacing", "it must be one number or three, as in 0.5,0.5,2");
    spacing_.emplace();
    for (int axis = 0; axis < 3; ++axis) {
      const double value = to_number<double>(words[words.size() == 1 ? 0 : axis]).value_or(0);
      const bool is_in_range = value > 1e-30 && value < 1e30;
      if (!is_in_range) request.reject("spacing", "each number must be above zero, from 1e-30 to 1e30");
      (*spacing_)[axis] = value;
    }
  }
  units_ = take_unit(request, "units");
  patient_axes_ = request.take("patient-axes");
  if (patient_axes_ && patient_axes_ != "lps" && patient_axes_ != "ras")
    request.reject("patient-axes", "it must be lps or ras");
  converted_units_ = take_unit(request, "convert-units");
}

void GeometryOverrides::apply(Volume& volume) const {
  if (units_) volume.units = units_->symbol;
  if (placement_) move_grid(volume, *placement_);
  if (spacing_) respace(volume);
  if (converted_units_) convert(volume);
  if (!patient_axes_) return;
  volume.is_lps = true;
  volume.is_stored_as_ras = patient_axes_ == "ras";
  if (!volume.is_stored_as_ras) return;
  for (Atom& atom : volume.atoms) atom.position *= glm::dvec3(-1, -1, 1);
  place_volume(volume, scaled_world(volume.index_to_world, {-1, -1, 1}));
}

void GeometryOverrides::convert(Volume& volume) const {
  const std::optional<LengthUnit> own = find_length_unit(volume.units);
  if (!own) {
    volume.warnings.push_back(
        fmt::format("its unit of length is unknown, and is taken to be {}", converted_units_->symbol));
  } else if (own->symbol == converted_units_->symbol) {
    volume.read_options.erase("convert-units");
  } else {
    const double factor = own->millimetres / converted_units_->millimetres;
    for (Atom& atom : volume.atoms) atom.position *= factor;
    place_volume(volume, scaled_world(volume.index_to_world, glm::dvec3(factor)));
  }
  volume.units = converted_units_->symbol;
}

void GeometryOverrides::respace(Volume& volume) const {
  glm::dmat4 placement = volume.index_to_world;
  for (int axis = 0; axis < 3; ++axis)
    placement[axis] = placement[axis] / glm::length(placement[axis]) * (*spacing_)[axis];
  move_grid(volume, placement);
}

}  // namespace isolens
