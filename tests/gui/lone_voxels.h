#pragma once

#include <string>

namespace isolens::test {

/// 4x5x6 bytes, with up to four bright voxels. Each stands alone, and so gives 6 vertices.
inline std::string lone_voxels(int bright_count) {
  std::string bytes(120, '\0');
  for (int i = 0; i < bright_count; ++i) bytes[1 + 4 * (1 + 2 * (i % 2) + 5 * (1 + 2 * (i / 2)))] = 100;
  return bytes;
}

inline const std::string lone_voxels_header =
    "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 4 5 6\nencoding: raw\n";

inline std::string lone_voxels_nrrd(int bright_count) {
  return lone_voxels_header + "\n" + lone_voxels(bright_count);
}

}  // namespace isolens::test
