#include "io/formats/cf_conventions.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "io/decode/text.h"

namespace isolens {

char axis_letter_of(std::string_view name) {
  const std::string lowered = lower_case(name);
  if (is_one_of(lowered, "x lon longitude")) return 'x';
  if (is_one_of(lowered, "y lat latitude")) return 'y';
  if (is_one_of(lowered, "t time")) return 't';
  return lowered == "z" ? 'z' : '?';
}

double mark_as_stored(double mark, ElementType element) {
  if (element.kind != ElementType::Kind::real || element.size == 8 || std::abs(mark) > FLT_MAX) return mark;
  const auto single = static_cast<float>(mark);
  return element.size == 4 ? single : kernels::to_real(kernels::to_half(single));
}

bool blanks_marked_voxels(ElementType element, double slope, double intercept) {
  return element.kind == ElementType::Kind::real || slope != 1 || intercept != 0;
}

void blank_marked(std::span<double> values, std::span<const double> marks) {
  for (const double mark : marks) std::ranges::replace(values, mark, NAN);
}

}  // namespace isolens
