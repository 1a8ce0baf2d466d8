// The fields that can be worked out from the derivatives of another.
#pragma once

#include <cstdint>

#include "base/enum_table.h"

namespace isolens {

enum class Derivation : uint8_t { gradient, vorticity, q_criterion, divergence };

template <>
inline constexpr auto enum_table<Derivation> =
    std::to_array<EnumEntry<Derivation>>({{Derivation::gradient, "gradient", "Gradient magnitude"},
                                          {Derivation::vorticity, "vorticity", "Vorticity magnitude"},
                                          {Derivation::q_criterion, "q-criterion", "Q-criterion"},
                                          {Derivation::divergence, "divergence", "Divergence"}});

inline bool needs_vectors(Derivation derivation) { return derivation != Derivation::gradient; }

}  // namespace isolens
