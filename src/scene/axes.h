#pragma once

#include <cstdint>

#include "base/enum_table.h"
#include "base/image.h"

namespace isolens {

/// A set of a volume's voxel axes, with a bit for each.
enum class Axes : uint8_t { none = 0, x = 1, y = 2, z = 4, xy = x | y, xz = x | z, yz = y | z, xyz = xy | z };

template <>
inline constexpr auto enum_table<Axes> = std::to_array<EnumEntry<Axes>>({{Axes::none, "none"},
                                                                         {Axes::x, "x"},
                                                                         {Axes::y, "y"},
                                                                         {Axes::xy, "xy"},
                                                                         {Axes::z, "z"},
                                                                         {Axes::xz, "xz"},
                                                                         {Axes::yz, "yz"},
                                                                         {Axes::xyz, "xyz"}});

/// The gizmo and the slices show world x, y and z in these colours.
inline constexpr std::array<Colour, 3> world_axis_colours{
    {{0xf2, 0x6b, 0x63}, {0x7d, 0xc9, 0x5e}, {0x62, 0xa8, 0xff}}};

inline bool has_axis(Axes axes, int axis) { return (static_cast<int>(axes) >> axis & 1) != 0; }

}  // namespace isolens
