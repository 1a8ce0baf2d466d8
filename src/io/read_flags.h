#pragma once

#include <span>

#include "core/flag.h"

namespace isolens {

/// The flags that say how an input is read. Each takes a value.
std::span<const Flag> read_flags();

}  // namespace isolens
