#include <format>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/job.h"
#include "gui/viewer.h"
#include "io/samples.h"
#include "io/scene/scene_file.h"
#include "io/writers/png.h"

namespace isolens::cli {
namespace {

void run(const Arguments& arguments) {
  const std::string input = arguments.inputs.empty() ? std::string(default_sample) : arguments.inputs.front();
  try {
    gui::run_viewer({.input = input,
                     .read_options = arguments.read_options,
                     .settings = arguments.settings,
                     .backend = arguments.backend,
                     .present = arguments.present});
  } catch (const gui::NoDisplay& error) {
    print_note(std::format("cannot open a window, so rendering to a file instead: {}", error.what()));
    const Job job = start_job(input, arguments);
    Pipeline pipeline(job.opened.backend);
    const Image image = render_job(job, pipeline).download();
    print_result(std::format(
        "Saved {}\n",
        write_new_png(".", "isolens", image, scene_json(job.scene, record_scene(job.scene), ".")).string()));
  }
}

}  // namespace

const Command view_command{
    .operands = "[INPUT]",
    .summary = "A live isosurface viewer for 3D volumes. With no display, it renders to a new PNG.",
    .examples =
        "  isolens\n"
        "  isolens brain.nii.gz --level 80.5\n"
        "  isolens info scan.nrrd\n"
        "  isolens mesh scan.nrrd --level 300.5 --cap -o bone.stl\n"
        "  isolens render gyroid:256 --size 1200x800 -o gyroid.png\n",
    .min_inputs = 0,
    .flags = {.surface = true, .picture = true, .window = true},
    .run = run,
};

}  // namespace isolens::cli
