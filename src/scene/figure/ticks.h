// Round values for an axis or a colour bar, with their labels in type.
#pragma once

#include <glm/vec2.hpp>
#include <string>
#include <vector>

namespace isolens {

struct Tick {
  double value = 0;
  std::string label;
};

/// The greatest of ..., 0.5, 1, 2, 5, 10, ... that is at most `limit`, which must be finite and above zero.
double round_length(double limit);
/// Takes one of those lengths to the next.
double next_round_length(double length);

/// A scale bar is the longest round length within this share of half of its view's short side.
inline constexpr double scale_bar_share = 0.6;
/// Returns what follows a scale bar's length: a space and the unit, or nothing if there is none.
std::string unit_after(double length, const std::string& unit);

/// The ticks lie within the range, whose ends may come in any order. There are at most `most`, unless that
/// would leave fewer than two.
std::vector<Tick> round_ticks(glm::dvec2 range, int most);
/// Both ends must be above zero.
std::vector<Tick> logarithmic_ticks(glm::dvec2 range, int most);

/// Gives a number's text a true minus sign, and writes its exponent as a power of ten.
std::string as_type(std::string number);

}  // namespace isolens
