// The first regular grid and the first array of an OpenDX file make a volume.
#pragma once

#include <bit>
#include <glm/mat4x4.hpp>
#include <optional>
#include <vector>

#include "io/decode/stored_array.h"
#include "io/decode/text_reader.h"
#include "io/streams/source.h"

namespace isolens {

struct DxEncoding {
  bool is_binary = false;
  /// The format leaves it to the platform.
  std::endian byte_order = std::endian::little;
};

struct DxArray {
  ElementType element{ElementType::Kind::real, 4};
  uint64_t components = 1;
  std::optional<uint64_t> items;
  DxEncoding encoding;
  /// Its values start at this byte of the file.
  uint64_t offset = 0;
};

struct DxHeader {
  /// There are three, and the slowest comes first.
  std::vector<uint64_t> counts;
  glm::dmat4 placement{1};
  DxArray array;
  /// This covers only as much of the header as was read.
  bool has_more_arrays = false;
  /// Other arrays' values may come right after this one's.
  bool is_in_data_section = false;
};

/// Stops at the values if they follow the grid, and otherwise at the header's end. Throws BadData.
DxHeader read_opendx_header(Source& source, TextReader& text);

}  // namespace isolens
