#include "mesh/elements.h"

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <vector>

#include "mesh/bonds.h"
#include "mesh/molecule.h"

namespace isolens::test {
namespace {

using Catch::Approx;

/// Release 0.1 let the radius fall along each row of the periodic table, by this rule.
double released_radius(int steps, double widest, double narrowest, double decay) {
  double excess = widest - narrowest;
  for (int step = 0; step < steps; ++step) excess *= decay;
  return narrowest + excess;
}

TEST_CASE("The elements that release 0.1 drew right keep their radii and colours", "[mesh]") {
  struct Case {
    int number;
    double radius;
    Colour colour;
  };
  const auto first_row = released_radius(0, 0.33, 0.3, 0);
  const auto second_row = [](int number) { return released_radius(number - 3, 1.3, 0.63, 0.55); };
  const auto third_row = [](int number) { return released_radius(number - 11, 1.62, 1.0, 0.6); };
  const std::vector<Case> cases{
      {0, first_row, {0xd8, 0xb4, 0x8c}},      {1, first_row, {0xf2, 0xf2, 0xf0}},
      {6, second_row(6), {0x74, 0x78, 0x7e}},  {7, second_row(7), {0x42, 0x64, 0xe8}},
      {8, second_row(8), {0xe6, 0x38, 0x30}},  {9, second_row(9), {0x56, 0xcc, 0x52}},
      {15, third_row(15), {0xf0, 0x8c, 0x28}}, {16, third_row(16), {0xec, 0xd4, 0x3a}},
      {17, third_row(17), {0x56, 0xcc, 0x52}}};
  for (const Case& element : cases) {
    CAPTURE(element.number);
    CHECK(covalent_radius(element.number) == element.radius);
    CHECK(element_colour(element.number) == element.colour);
    CHECK(!is_corrected_element(element.number));
  }
}

TEST_CASE("The other elements have published radii and Jmol's colours", "[mesh]") {
  CHECK(covalent_radius(92) == Approx(1.96));
  CHECK(covalent_radius(26) == Approx(1.32));
  CHECK(element_colour(26) == Colour{0xe0, 0x66, 0x33});
  CHECK(element_colour(79) == Colour{0xff, 0xd1, 0x23});
  CHECK(element_colour(92) == Colour{0x00, 0x8f, 0xff});
  CHECK(is_corrected_element(92));
}

TEST_CASE("A number that is past the table of elements is still drawn", "[mesh]") {
  for (const int number : {110, 118, 119, 999, -1}) {
    CAPTURE(number);
    CHECK(covalent_radius(number) > 0);
    CHECK(element_colour(number) == Colour{0xff, 0x14, 0x93});
  }
}

TEST_CASE("A symbol names an element only as a whole", "[mesh]") {
  CHECK(atomic_number_of("H") == 1);
  CHECK(atomic_number_of("fe") == 26);
  CHECK(atomic_number_of("OG") == 118);
  for (const char* const symbol : {"", "X", "Feature", "H+", " H", "Qq"}) {
    CAPTURE(symbol);
    CHECK(atomic_number_of(symbol) == 0);
  }
}

TEST_CASE("The largest atoms are bonded as far as their radii reach", "[mesh]") {
  // Uranium and chlorine bond up to 3.59 Å, and two francium atoms up to 6.24 Å.
  CHECK(find_bonds(std::vector<Atom>{{92, {0, 0, 0}}, {17, {3.2, 0, 0}}}).size() == 1);
  CHECK(find_bonds(std::vector<Atom>{{92, {0, 0, 0}}, {17, {3.7, 0, 0}}}).empty());
  CHECK(find_bonds(std::vector<Atom>{{87, {0, 0, 0}}, {87, {6, 0, 0}}}).size() == 1);
}

}  // namespace
}  // namespace isolens::test
