// Writes 8-bit sRGB with straight alpha. Both functions throw OutputError, and then leave nothing behind.
#pragma once

#include <filesystem>
#include <string_view>

#include "core/image.h"

namespace isolens {

/// An earlier file of that name stays whole until the new one is complete.
void write_png(const std::filesystem::path& path, const Image& image);

/// Takes the first free name of stem-001.png, stem-002.png and so on, and returns its absolute path.
std::filesystem::path write_new_png(const std::filesystem::path& folder, std::string_view stem,
                                    const Image& image);

}  // namespace isolens
