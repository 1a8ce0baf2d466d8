// The steps that commands share, from an input's name to its picture.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "app/app.h"
#include "base/progress.h"
#include "cli/arguments.h"
#include "cli/console.h"

namespace isolens::cli {

/// Takes any INPUT, applies the flags, and prints the warnings.
Scene load_scene(const std::string& input, const Arguments& arguments, Progress& progress);

struct Job {
  Scene scene;
  OpenedBackend opened;
  /// The input is a scene, and not a volume.
  bool is_stored = false;
};

/// Starts the back end while the volume loads. When both fail, the back end's error is the one thrown.
Job start_job(const std::string& input, const Arguments& arguments);
void note_warnings(const Volume& volume);
void print_notes(const app::Notes& notes);

/// Throws UsageError unless `path` ends in one of `extensions`, which have spaces between them. This also
/// keeps a slip such as `-o scan.nii` from replacing a volume with a picture.
void check_extension(std::string_view flag, const std::string& path, std::string_view extensions);

/// Throws UsageError if `output` would replace an input that is no part of the scene, such as a reference.
void check_differs(std::string_view flag, const std::filesystem::path& output, const std::string& input,
                   std::string_view role);

/// Gives three numbers with commas between, in the scene's `--coordinates`.
std::string position_text(const Scene& scene, const glm::dvec3& world, int digits);

/// The back end's hardware, and why it is not CUDA.
std::string describe_backend(const OpenedBackend& opened);
/// Says so before a mesh or a table is made from very many voxels.
void note_long_read(const Scene& scene);
/// These give the sizes of a pyramid's levels.
Json sizes_json(std::span<const glm::ivec3> sizes);
std::string sizes_text(std::span<const glm::ivec3> sizes);

/// Says which resolution, and which crop of it, a mesh or a table was made from. It is empty for a volume
/// that has only one, and is loaded whole.
std::string resolution_text(const Volume& volume, const kernels::CropBox& crop);

template <class Kind>
std::string resolution_text(const Scene& scene, const Kind& item) {
  return resolution_text(*scene.volume(item.source), item.crop);
}

}  // namespace isolens::cli
