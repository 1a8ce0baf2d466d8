#pragma once

#include <string_view>

#include "io/decode/pixel_density.h"
#include "io/decode/slice.h"
#include "io/streams/source.h"

namespace isolens {

inline bool is_png(std::string_view head) { return head.starts_with("\x89PNG"); }

/// Returns the values as stored, with no gamma and no alpha. A palette of colours gives its indices, which
/// are labels, and one of greys gives the greys. Throws BadData.
Slice read_png_slice(Source& source);

PixelDensity read_png_density(Source& source);

}  // namespace isolens
