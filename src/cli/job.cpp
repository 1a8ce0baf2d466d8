#include "cli/job.h"

#include <fmt/format.h>

#include <future>
#include <utility>

#include "cli/check_paths.h"
#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/progress_line.h"
#include "export/large/reading_cost.h"

namespace isolens::cli {
namespace {

OpenedScene open_with_progress(const app::Input& input, Progress& progress) {
  const ProgressLine line("Loading", progress);
  return app::open(input, progress);
}

OpenedScene open_and_edit(const std::string& input, const Arguments& arguments, Progress& progress) {
  const bool is_for_mesh = !arguments.command->flags.picture;
  OpenedScene opened = open_with_progress({input,
                                           arguments.read_options,
                                           arguments.additions,
                                           is_for_mesh,
                                           arguments.defaults,
                                           {},
                                           arguments.allows_network},
                                          progress);
  for (const SceneSource& source : opened.scene.sources) note_warnings(*source.volume);
  for (const std::string& note : opened.notes) print_note(note);
  print_notes(app::edit_opened(opened, arguments.defaults, arguments.settings));
  return opened;
}

}  // namespace

Scene load_scene(const std::string& input, const Arguments& arguments, Progress& progress) {
  return open_and_edit(input, arguments, progress).scene;
}

Job start_job(const std::string& input, const Arguments& arguments) {
  // A table of names is an input too, though the scene does not need it again.
  if (const std::optional<std::string> csv = arguments.value("csv")) {
    for (const std::string& table : arguments.all("label-names"))
      check_differs("--csv", *csv, table, "table of names");
  }
  Progress progress;
  std::future<OpenedBackend> opening = std::async(std::launch::async, [&] {
    try {
      return open_backend(arguments.backend);
    } catch (...) {
      progress.cancel();
      throw;
    }
  });
  OpenedScene loaded;
  try {
    loaded = open_and_edit(input, arguments, progress);
  } catch (...) {
    opening.get();
    throw;
  }
  Job job{std::move(loaded.scene), opening.get(), loaded.is_stored};
  if (arguments.fits_view) {
    app::Engine engine(job.opened.backend);
    app::fit_view(engine, job.scene, arguments.settings);
  }
  return job;
}

void note_warnings(const Volume& volume) { print_notes(app::notes_on_volume(volume)); }

void print_notes(const app::Notes& notes) {
  for (const app::Note& note : notes) print_note(note.worded(Spelling::flag));
}

void note_long_read(const Scene& scene) {
  if (const size_t size = daunting_gibibytes(scene); size > 0)
    print_note(fmt::format("this goes through {} GiB of voxels; --resolution or --crop takes fewer",
                           with_commas(size)));
}

}  // namespace isolens::cli
