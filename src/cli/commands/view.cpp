#include <fmt/format.h>

#include <array>

#include "base/errors.h"
#include "base/os/terminal.h"
#include "base/os/user_folders.h"
#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/job.h"
#include "gui/state/last_view.h"
#include "gui/viewer.h"
#include "io/samples/samples.h"

namespace isolens::cli {
namespace {

constexpr auto view_flags = std::to_array<Flag>({
    {"restore", "", "Go back to the last view, even after a crash."},
    no_scene_flag,
});

std::string input_of(const Arguments& arguments) {
  if (!arguments.has("restore"))
    return arguments.inputs.empty() ? std::string(default_sample) : arguments.inputs.front();
  if (!arguments.inputs.empty()) throw UsageError("--restore takes no INPUT");
  const std::filesystem::path file = gui::last_view_file(os::state_folder());
  std::error_code ignored;
  if (!std::filesystem::exists(file, ignored)) throw InputError("the last view", "none has been kept yet");
  return file.string();
}

void render_instead(const std::string& input, const Arguments& arguments) {
  const Job job = start_job(input, arguments);
  const auto [path, counts] =
      app::Engine(job.opened.backend)
          .save_new_picture(job.scene, {}, "isolens", {.embeds_scene = !arguments.has("no-scene")});
  print_notes(app::notes_on_picture(counts, job.scene));
  print_result(fmt::format("Saved {}\n", path.string()));
}

void run_view(const Arguments& arguments) {
  const std::string input = input_of(arguments);
  os::close_own_terminal();
  try {
    gui::Viewer viewer({input, arguments.read_options, arguments.additions, arguments.settings,
                        arguments.fits_view, arguments.allows_network},
                       {.backend = arguments.backend,
                        .present = arguments.present,
                        .fit_window = !arguments.settings.contains("size"),
                        .embeds_scene = !arguments.has("no-scene")});
    viewer.run();
  } catch (const gui::NoDisplay& error) {
    if (os::show_without_terminal(fmt::format("The window cannot open: {}", error.what()))) return;
    print_note(fmt::format("cannot open a window, so rendering to a file instead: {}", error.what()));
    render_instead(input, arguments);
  }
}

}  // namespace

const Command view_command{
    .operands = "[INPUT]",
    .summary = "A live isosurface viewer for 3D volumes. With no display, it renders to a new PNG.",
    .examples =
        "  isolens\n"
        "  isolens brain.nii.gz --level 80.5\n"
        "  isolens brain-001.png\n"
        "  isolens info scan.nrrd\n"
        "  isolens mesh scan.nrrd --level 300.5 --cap -o bone.stl\n"
        "  isolens render gyroid:256 --size 1200x800 -o gyroid.png\n",
    .min_inputs = 0,
    .flags = {.surface = true, .picture = true, .window = true},
    .own_flags = view_flags,
    .run = run_view,
};

}  // namespace isolens::cli
