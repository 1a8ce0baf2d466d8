// Says how one array of a store is cut into chunks, and how those are encoded.
#pragma once

#include <string>
#include <vector>

#include "io/decode/stored_array.h"
#include "io/formats/zarr/codecs.h"
#include "io/formats/zarr/node.h"

namespace isolens::zarr {

/// It has a number for each axis of an array, in the metadata's order.
using Extent = std::vector<uint64_t>;

/// A shard is one file of several chunks, with an index of their offsets and sizes.
struct ShardIndex {
  bool is_at_start = false;
  std::endian byte_order = std::endian::little;
  std::vector<Codec> codecs;
};

struct ArrayLayout {
  std::string key;
  Extent shape;
  /// They are empty, or one for each axis.
  std::vector<std::string> axis_names;
  ElementType element;
  std::endian byte_order = std::endian::little;
  /// This is one value in this machine's byte order, which a chunk that is not stored has throughout.
  std::vector<std::byte> fill;
  Extent chunk;
  /// A file holds this much of the array. Without shards, that is one chunk.
  Extent file;
  std::optional<ShardIndex> shard_index;
  /// These are the axes of a chunk as it is stored, slowest first.
  std::vector<size_t> order;
  std::vector<Codec> codecs;
  std::string key_prefix;
  /// One of these stands between the numbers of a key. There are two unless the metadata says which.
  std::string separators;

  size_t chunk_bytes() const;
  /// Returns the key of the file at this place in the grid of files.
  std::string key_of(const Extent& place, char separator) const;
};

/// Throws BadData for what cannot be read, and for sizes that no real array has.
ArrayLayout layout_of(const Node& array);

/// No codec makes a chunk larger than this.
uint64_t most_stored_bytes(const ArrayLayout& layout);

uint64_t product_of(const Extent& extent);

}  // namespace isolens::zarr
