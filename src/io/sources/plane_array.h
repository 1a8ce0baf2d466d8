// Makes an array of images, such as the pages of a TIFF file or the files of a folder.
#pragma once

#include "io/decode/slice.h"
#include "io/sources/region_array.h"

namespace isolens {

/// Fills in a rectangle of one image, with all of its channels. Any thread may call it.
using ReadPlane = std::function<void(size_t plane, const SliceRect& rect, std::byte* values)>;

/// The array's first axes are the channels, the width and the height of `shape`, and `counts` has the sizes
/// of those that count the planes. `tile` is the size of what is decoded together.
ArrayLevel plane_level(const SliceShape& shape, const std::vector<uint64_t>& counts, const glm::u64vec2& tile,
                       ReadPlane read);

}  // namespace isolens
