#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/progress.h"
#include "io/open/loading.h"
#include "volume/volume.h"

namespace isolens {

class GeometryOverrides;
class ReadRequest;

/// Opens a file, a folder or a URL, or makes a built-in sample. A large series stays in its files where their
/// format allows it, and only its first frame is read now. Throws InputError (which may be ReadFlagsNeeded),
/// UsageError for an option that is malformed or does not suit the input, or Cancelled.
std::shared_ptr<const Volume> open_volume(const std::string& input, Progress& progress,
                                          const ReadOptions& options = {}, const Loading& loading = {});

/// Does the same with whatever `read` gives. `name` is what messages call it.
std::shared_ptr<const Volume> open_with(const std::string& name, Progress& progress,
                                        const ReadOptions& options, const Loading& loading,
                                        const std::function<Volume(ReadRequest&)>& read);

// Every input goes through these two steps once its voxels have a source. They throw BadData too.

/// Refuses the options that nothing took, and applies those that suit every input. `given` are the user's
/// own.
void finish_geometry(Volume& volume, ReadRequest& request, const GeometryOverrides& overrides,
                     const ReadOptions& given);
/// Works out what the values are, and what the first picture needs.
void look_at_values(Volume& volume, ReadRequest& request, const Progress& progress);

}  // namespace isolens
