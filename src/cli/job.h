// The steps that commands share, from an input's name to its picture.
#pragma once

#include <memory>
#include <string>

#include "base/progress.h"
#include "cli/arguments.h"
#include "render/pipeline.h"
#include "scene/scene.h"

namespace isolens::cli {

/// Both take any INPUT, and print its warnings. Of a scene's volumes, this gives the first.
std::shared_ptr<const Volume> load_volume(const std::string& input, const Arguments& arguments,
                                          Progress& progress);
Scene load_scene(const std::string& input, const Arguments& arguments, Progress& progress);

struct Job {
  Scene scene;
  OpenedBackend opened;
};

/// Starts the back end while the volume loads. When both fail, the back end's error is the one thrown.
Job start_job(const std::string& input, const Arguments& arguments);
void note_warnings(const Volume& volume);
/// Notes on stderr each empty surface, and too few layers or too little memory.
void note_flaws(const Frame& frame, const Scene& scene);

/// Throws UsageError unless `path` ends in one of `extensions`, which have spaces between them. This also
/// keeps a slip such as `-o scan.nii` from replacing a volume with a picture.
void check_extension(std::string_view flag, const std::string& path, std::string_view extensions);

/// The back end's hardware, and why it is not CUDA.
std::string describe_backend(const OpenedBackend& opened);
/// Says on stderr that the surface is empty, and which values the data holds.
void note_empty_surface(const Scene& scene, const Surface& surface);

}  // namespace isolens::cli
