// From a scene to a PNG of any size, for the window and the command line alike.
#pragma once

#include <filesystem>

#include "base/progress.h"
#include "export/png_options.h"
#include "io/writers/png.h"
#include "render/pipeline.h"

namespace isolens {

/// The scene with its volumes' hashes and its surfaces' measures, for a PNG in `folder`.
std::string embedded_scene(Pipeline& pipeline, const Scene& scene, const std::filesystem::path& folder);

/// Renders bands of rows as they are asked for, and then fills in `counts` unless that is null. It refers to
/// its arguments. `report` gets the share that is done, and may throw to cancel.
PngSource picture_source(Pipeline& pipeline, const Scene& scene, std::string scene_text,
                         std::function<void(double)> report = {}, Frame* counts = nullptr);

/// The whole picture in host memory, of which the back end holds only a band at a time.
Image render_image(Pipeline& pipeline, const Scene& scene, Frame* counts = nullptr);

/// Returns the picture's counts, with no pixels. Throws OutputError, kernels::BackendError or Cancelled.
Frame save_picture(Pipeline& pipeline, const Scene& scene, const std::filesystem::path& path,
                   const PngOptions& options, Progress& progress);

}  // namespace isolens
