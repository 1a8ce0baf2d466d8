// The parts of a scene refer to one another by id, so that adding or removing one disturbs no other.
#pragma once

#include <cstdint>

namespace isolens {

/// Flags and scene files count the sources from 0 instead, in their order.
enum class SourceId : uint32_t {};

/// Unique among a scene's items of all kinds. An item has `none` until it is added to a scene.
enum class ItemId : uint32_t { none };

}  // namespace isolens
