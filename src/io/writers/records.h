#pragma once

#include <algorithm>
#include <glm/vec3.hpp>
#include <string>

#include "core/chunks.h"
#include "core/os/files.h"
#include "io/byte_order.h"

namespace isolens {

/// Writes `count` records of one size. Several threads call `fill(index, destination)`.
template <class Fill>
void write_records(os::OutputFile& file, size_t count, size_t record_size, Fill fill) {
  constexpr size_t records_per_block = 1 << 16;
  std::string block;
  for (size_t start = 0; start < count; start += records_per_block) {
    const size_t records = std::min(records_per_block, count - start);
    block.resize(records * record_size);
    for_each_chunk(records, 1 << 12, [&](size_t first, size_t end) {
      for (size_t record = first; record < end; ++record) fill(start + record, &block[record * record_size]);
    });
    file.write(block);
  }
}

/// Three little-endian numbers. Returns the place after them.
template <class Number, class Vector>
char* store_vector(char* destination, const Vector& vector) {
  destination = store_number(destination, static_cast<Number>(vector.x));
  destination = store_number(destination, static_cast<Number>(vector.y));
  return store_number(destination, static_cast<Number>(vector.z));
}

}  // namespace isolens
