#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/progress.h"
#include "io/open/read_request.h"
#include "volume/volume.h"

namespace isolens {

/// It must own whatever it refers to, since a series that is read on demand calls it again, on any thread.
using ReadStep = std::function<Volume(size_t step, ReadRequest& request, Progress& progress)>;

/// Makes one volume of the frames of several, one for each name. The first settles the options and gives the
/// geometry. Unless the series is small, the others are only described now, and read when they are used.
/// Throws BadData unless all have the size of the first.
Volume stack_frames(const std::vector<std::string>& names, ReadRequest& request, Progress& progress,
                    const ReadStep& read);

}  // namespace isolens
