#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/progress.h"
#include "io/open/read_request.h"
#include "volume/volume.h"

namespace isolens {

using ReadStep = std::function<Volume(size_t step, ReadRequest& request, Progress& progress)>;

/// Makes one volume of the frames of several, one for each name, which are read on all threads. The first
/// settles the options and gives the geometry. Throws BadData unless all have its size.
Volume stack_frames(const std::vector<std::string>& names, ReadRequest& request, Progress& progress,
                    const ReadStep& read);

}  // namespace isolens
