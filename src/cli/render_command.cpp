#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <format>
#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/job.h"
#include "core/errors.h"
#include "io/scene/scene_file.h"
#include "io/writers/layers_npz.h"
#include "io/writers/png.h"

namespace isolens::cli {
namespace {

constexpr auto own_flags = std::to_array<Flag>(
    {{"save-layers", "FILE.npz", "Also write the fragment arrays, at one sample for each pixel."}});

void check_outputs(const Arguments& arguments) {
  if (!arguments.output) throw UsageError("render needs -o FILE.png");
  check_extension("-o", *arguments.output, ".png");
  const auto layers_file = arguments.value("save-layers");
  if (!layers_file) return;
  check_extension("--save-layers", *layers_file, ".npz");
  std::error_code not_there;
  if (std::filesystem::equivalent(*layers_file, arguments.inputs.front(), not_there)) {
    throw UsageError(std::format("--save-layers: '{}' is the input, and would be replaced", *layers_file));
  }
}

void run(const Arguments& arguments) {
  check_outputs(arguments);
  const std::string& path = *arguments.output;
  const Job job = start_job(arguments.inputs.front(), arguments);
  Pipeline pipeline(job.opened.backend);
  const Frame frame = render_job(job, pipeline);
  write_png(path, frame.download(),
            scene_json(job.scene, record_scene(job.scene), std::filesystem::path(path).parent_path()));
  if (const auto layers_file = arguments.value("save-layers"))
    write_layers_npz(*layers_file, pipeline.layers(job.scene, {0, 0, frame.width, frame.height}));

  if (arguments.json) {
    print_json({{"vertices", frame.vertices},
                {"triangles", frame.triangles},
                {"width", frame.width},
                {"height", frame.height},
                {"backend", job.opened.backend->name()}});
    return;
  }
  print_result(labelled("Vertices", with_commas(frame.vertices)) +
               labelled("Triangles", with_commas(frame.triangles)) +
               labelled("Pixels", std::format("{} x {}", frame.width, frame.height)) +
               labelled("Back end", describe_backend(job.opened)) + labelled("Saved", path));
}

}  // namespace

const Command render_command{
    .name = "render",
    .operands = "INPUT -o FILE.png",
    .summary = "Render a picture, with no display and no OpenGL.",
    .examples =
        "  isolens render brain.nii.gz --level 80.5 -o brain.png\n"
        "  isolens render ct.nrrd --level -380.5 --azimuth 90 --elevation 0 --orthographic -o side.png\n"
        "  isolens render head --level -400 --level 500 --opacity 0.3 --opacity 1 -o skin.png\n"
        "  isolens render gyroid --colour gold --background transparent --size 800x600 -o gyroid.png\n",
    .output_help = "The PNG file to write.",
    .flags = {.json = true, .surface = true, .picture = true},
    .own_flags = own_flags,
    .run = run,
};

}  // namespace isolens::cli
