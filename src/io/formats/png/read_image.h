#pragma once

#include <filesystem>

#include "base/image.h"

namespace isolens {

/// Reads any kind of PNG as 8-bit sRGB with straight alpha. Throws InputError.
Image read_png(const std::filesystem::path& path);

}  // namespace isolens
