// Reads PNGs with libpng alone, so that a fault in the program's reader cannot hide one in its writer.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace isolens::test::release {

struct Picture {
  uint32_t width = 0;
  uint32_t height = 0;
  /// Each is four bytes: red, green, blue and alpha.
  std::vector<uint32_t> pixels;
  /// The embedded scene's text, or empty.
  std::string scene;
  /// The bytes of the pHYs chunk, or empty.
  std::string resolution;
};

/// Throws when the bytes are no whole PNG.
Picture decode_png(const std::string& bytes);

}  // namespace isolens::test::release
