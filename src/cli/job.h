// The steps that commands share, from an input's name to a scene and a back end.
#pragma once

#include <string>

#include "app/app.h"
#include "base/progress.h"
#include "cli/arguments.h"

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

/// Says so before a mesh or a table is made from very many voxels.
void note_long_read(const Scene& scene);

}  // namespace isolens::cli
