// Fields that are worked out from the derivatives of another, in world units.
#pragma once

#include "base/enum_table.h"
#include "volume/volume.h"

namespace isolens {

enum class Derivation : uint8_t { gradient, vorticity, q_criterion, divergence };

template <>
inline constexpr auto enum_table<Derivation> =
    std::to_array<EnumEntry<Derivation>>({{Derivation::gradient, "gradient", "Gradient magnitude"},
                                          {Derivation::vorticity, "vorticity", "Vorticity magnitude"},
                                          {Derivation::q_criterion, "q-criterion", "Q-criterion"},
                                          {Derivation::divergence, "divergence", "Divergence"}});

inline bool needs_vectors(Derivation derivation) { return derivation != Derivation::gradient; }

/// For a derivation that needs vectors, the volume's three channels are their components along the world's
/// axes.
Volume derived_field(const std::shared_ptr<const Volume>& volume, Derivation derivation);

}  // namespace isolens
