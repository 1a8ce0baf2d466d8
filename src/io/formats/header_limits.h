// These limits suit the headers of several formats.
#pragma once

#include <cstdint>

namespace isolens {

/// A size in a header may be up to this before the limits of a volume are applied, which give a better
/// message. A double holds every whole number up to it.
inline constexpr int64_t max_header_number = 1'000'000'000'000'000;
/// This is far more than any calculation on a grid has, and takes 128 MiB.
inline constexpr int64_t max_atoms = 1 << 22;

}  // namespace isolens
