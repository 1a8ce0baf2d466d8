// Writes 8-bit sRGB with straight alpha. Each function throws OutputError, and then leaves nothing behind.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "base/image.h"

namespace isolens {

/// This keyword marks the text chunk that holds a picture's scene.
inline constexpr std::string_view png_scene_keyword = "isolens";

/// Takes whole rows, from the top down. How they are grouped does not change the file.
using TakeRows = std::function<void(std::span<const Colour>)>;

/// The picture is drawn as it is written, so it need never be in memory as a whole.
struct PngSource {
  int width = 0;
  int height = 0;
  std::function<void(const TakeRows&)> draw;
  /// An empty text is left out of the file.
  std::string scene_text;
  /// This is the resolution to print at. Zero states none.
  double dots_per_inch = 0;
};

/// An earlier file of that name stays whole until the new one is complete.
void stream_png(const std::filesystem::path& path, const PngSource& source);
void write_png(const std::filesystem::path& path, const Image& image, std::string_view scene_text = {},
               double dots_per_inch = 0);

/// Returns the bytes of the file, with no scene.
std::string encode_png(const Image& image);

/// Takes the first free name of stem-001.png, stem-002.png and so on, and returns its absolute path.
std::filesystem::path stream_new_png(const std::filesystem::path& folder, std::string_view stem,
                                     const PngSource& source);

}  // namespace isolens
