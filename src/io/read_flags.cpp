#include "io/read_flags.h"

namespace isolens {

std::span<const Flag> read_flags() { return {}; }

}  // namespace isolens
