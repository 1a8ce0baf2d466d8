// Writes 8-bit sRGB with straight alpha. Both functions throw OutputError, and then leave nothing behind.
#pragma once

#include <filesystem>
#include <string_view>

#include "core/image.h"

namespace isolens {

/// Of the text chunk that holds a picture's scene.
inline constexpr std::string_view png_scene_keyword = "isolens";

/// An earlier file of that name stays whole until the new one is complete. An empty `scene_text` is left out.
void write_png(const std::filesystem::path& path, const Image& image, std::string_view scene_text = {});

/// Takes the first free name of stem-001.png, stem-002.png and so on, and returns its absolute path.
std::filesystem::path write_new_png(const std::filesystem::path& folder, std::string_view stem,
                                    const Image& image, std::string_view scene_text = {});

}  // namespace isolens
