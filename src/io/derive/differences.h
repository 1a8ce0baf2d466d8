// Fields that are worked out from the derivatives of another, in world units.
#pragma once

#include "volume/volume.h"

namespace isolens {

/// For a derivation that needs vectors, the volume's three channels are their components along the world's
/// axes.
Volume derived_field(const std::shared_ptr<const Volume>& volume, Derivation derivation);

}  // namespace isolens
