#include "io/overrides.h"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "io/geometry.h"
#include "io/text.h"
#include "io/units.h"

namespace isolens {

GeometryOverrides::GeometryOverrides(ReadRequest& request) {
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
  if (const std::optional<std::string> text = request.take("units")) {
    const std::optional<LengthUnit> unit = find_length_unit(*text);
    if (!unit) request.reject("units", "it must be km, m, cm, mm, um, nm, angstrom or in");
    units_ = unit->symbol;
  }
}

void GeometryOverrides::apply(Volume& volume) const {
  if (units_) volume.units = *units_;
  if (!spacing_) return;
  glm::dmat4 placement = volume.index_to_world;
  for (int axis = 0; axis < 3; ++axis)
    placement[axis] = placement[axis] / glm::length(placement[axis]) * (*spacing_)[axis];
  const glm::dmat4 move = placement * glm::inverse(volume.index_to_world);
  for (Atom& atom : volume.atoms) atom.position = move * glm::dvec4(atom.position, 1);
  place_volume(volume, placement);
}

}  // namespace isolens
