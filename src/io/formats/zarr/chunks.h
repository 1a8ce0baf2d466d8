// Goes through the chunks that hold a part of an array.
#pragma once

#include <functional>

#include "base/progress.h"
#include "io/formats/zarr/array_layout.h"

namespace isolens::zarr {

/// It reaches from `first` up to, but without, `end`.
struct Region {
  Extent first, end;
};

struct Chunk {
  /// This is the place of its first value in the array, and the part of the region that it holds.
  Extent origin;
  Region part;
  /// They are in this machine's byte order. There are none if the chunk is not stored.
  std::span<std::byte> values;
};

/// Calls `use` from several threads. Throws BadData, which names the file, or Cancelled.
void for_each_chunk_in(const Store& store, const ArrayLayout& layout, const Region& region, const Progress& progress, const std::function<void(const Chunk&)>& use);

/// Returns the distances in a chunk between neighbours along each axis, in values.
Extent strides_in_chunk(const ArrayLayout& layout);

}  // namespace isolens::zarr
