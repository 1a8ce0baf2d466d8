#include "mesh/elements.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <gemmi/elem.hpp>
#include <string>

#include "base/lower_case.h"

namespace isolens {
namespace {

struct Appearance {
  int atomic_number;
  double radius;
  uint32_t colour;
};

/// Release 0.1 drew these right, in chemists' customary hues, and users keep its pictures as tests. So they
/// keep their values to the last bit. Each radius is within 0.08 Å of the published one. Number 0 is a ghost
/// atom.
constexpr auto released = std::to_array<Appearance>({{0, 0.33, 0xd8b48c},
                                                     {1, 0.33, 0xf2f2f0},
                                                     {6, 0.74147125, 0x74787e},
                                                     {7, 0.6913091875, 0x4264e8},
                                                     {8, 0.663720053125, 0xe63830},
                                                     {9, 0.64854602921875, 0x56cc52},
                                                     {15, 1.080352, 0xf08c28},
                                                     {16, 1.0482112, 0xecd43a},
                                                     {17, 1.02892672, 0x56cc52}});

/// These are Jmol's CPK colours, by atomic number. Jmol gives the first to any element that it has no colour
/// for.
// clang-format off
constexpr auto jmol_colours = std::to_array<uint32_t>({
    0xff1493, 0xffffff, 0xd9ffff, 0xcc80ff, 0xc2ff00, 0xffb5b5, 0x909090, 0x3050f8, 0xff0d0d, 0x90e050,  // 0
    0xb3e3f5, 0xab5cf2, 0x8aff00, 0xbfa6a6, 0xf0c8a0, 0xff8000, 0xffff30, 0x1ff01f, 0x80d1e3, 0x8f40d4,  // 10
    0x3dff00, 0xe6e6e6, 0xbfc2c7, 0xa6a6ab, 0x8a99c7, 0x9c7ac7, 0xe06633, 0xf090a0, 0x50d050, 0xc88033,  // 20
    0x7d80b0, 0xc28f8f, 0x668f8f, 0xbd80e3, 0xffa100, 0xa62929, 0x5cb8d1, 0x702eb0, 0x00ff00, 0x94ffff,  // 30
    0x94e0e0, 0x73c2c9, 0x54b5b5, 0x3b9e9e, 0x248f8f, 0x0a7d8c, 0x006985, 0xc0c0c0, 0xffd98f, 0xa67573,  // 40
    0x668080, 0x9e63b5, 0xd47a00, 0x940094, 0x429eb0, 0x57178f, 0x00c900, 0x70d4ff, 0xffffc7, 0xd9ffc7,  // 50
    0xc7ffc7, 0xa3ffc7, 0x8fffc7, 0x61ffc7, 0x45ffc7, 0x30ffc7, 0x1fffc7, 0x00ff9c, 0x00e675, 0x00d452,  // 60
    0x00bf38, 0x00ab24, 0x4dc2ff, 0x4da6ff, 0x2194d6, 0x267dab, 0x266696, 0x175487, 0xd0d0e0, 0xffd123,  // 70
    0xb8b8d0, 0xa6544d, 0x575961, 0x9e4fb5, 0xab5c00, 0x754f45, 0x428296, 0x420066, 0x007d00, 0x70abfa,  // 80
    0x00baff, 0x00a1ff, 0x008fff, 0x0080ff, 0x006bff, 0x545cf2, 0x785ce3, 0x8a4fe3, 0xa136d4, 0xb31fd4,  // 90
    0xb31fba, 0xb30da6, 0xbd0d87, 0xc70066, 0xcc0059, 0xd1004f, 0xd90045, 0xe00038, 0xe6002e, 0xeb0026,  // 100
});
// clang-format on

const Appearance* find_released(int atomic_number) {
  const auto* const found = std::ranges::find(released, atomic_number, &Appearance::atomic_number);
  return found == released.end() ? nullptr : found;
}

/// gemmi's radii are those of Cordero et al., "Covalent radii revisited", Dalton Transactions, 2008.
Appearance appearance_of(int atomic_number) {
  if (const Appearance* const kept = find_released(atomic_number)) return *kept;
  const auto index = static_cast<size_t>(atomic_number);
  return {atomic_number, gemmi::Element(atomic_number).covalent_r(),
          jmol_colours[index < jmol_colours.size() ? index : 0]};
}

}  // namespace

int atomic_number_of(std::string_view symbol) {
  // gemmi looks at two letters only, so it would take "Feature" for iron.
  const int number = gemmi::Element(std::string(symbol)).atomic_number();
  return lower_case(gemmi::Element(number).name()) == lower_case(symbol) ? number : 0;
}

double covalent_radius(int atomic_number) { return appearance_of(atomic_number).radius; }

double van_der_waals_radius(int atomic_number) { return gemmi::Element(atomic_number).vdw_r(); }

Colour element_colour(int atomic_number) {
  const uint32_t colour = appearance_of(atomic_number).colour;
  return {static_cast<uint8_t>(colour >> 16), static_cast<uint8_t>(colour >> 8),
          static_cast<uint8_t>(colour)};
}

bool is_corrected_element(int atomic_number) { return find_released(atomic_number) == nullptr; }

}  // namespace isolens
