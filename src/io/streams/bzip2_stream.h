#pragma once

#include "io/streams/source.h"

namespace isolens {

/// Looks at the first `bzip2_signature_size` bytes, or as many as there are.
bool is_bzip2(std::string_view head);
inline constexpr size_t bzip2_signature_size = 10;

/// Returns what the rest of `packed` decompresses to.
Source through_bzip2(Source packed);

}  // namespace isolens
