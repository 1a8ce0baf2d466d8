#pragma once

#include "io/streams/source.h"

namespace isolens {

/// What the rest of `packed` decompresses to.
Source through_bzip2(Source packed);

}  // namespace isolens
