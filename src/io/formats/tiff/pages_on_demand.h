#pragma once

#include "io/formats/tiff/stack.h"
#include "io/sources/region_array.h"

namespace isolens {

/// Returns the finest level of a stack, and one for each of the smaller images that its first page has as
/// SubIFDs. `paths` are the opened file and then the stack's other files. They are opened again, and read
/// when asked.
std::vector<ArrayLevel> levels_of_pages(const std::vector<std::filesystem::path>& paths,
                                        const TiffStack& stack, ReadRequest& request);

}  // namespace isolens
