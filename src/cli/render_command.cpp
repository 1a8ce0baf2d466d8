#include <algorithm>
#include <cctype>
#include <filesystem>
#include <format>
#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/job.h"
#include "core/errors.h"
#include "io/writers/png.h"

namespace isolens::cli {
namespace {

/// This also keeps a slip such as `-o scan.nii` from replacing a volume with a picture.
const std::string& png_path(const Arguments& arguments) {
  if (!arguments.output) throw UsageError("render needs -o FILE.png");
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  const std::string extension = std::filesystem::path(*arguments.output).extension().string();
  if (!std::ranges::equal(extension, std::string_view(".png"), {}, lower)) {
    throw UsageError(std::format("-o: expected a name that ends in .png, but got '{}'", *arguments.output));
  }
  return *arguments.output;
}

void run(const Arguments& arguments) {
  const std::string& path = png_path(arguments);
  const Job job = start_job(arguments.inputs.front(), arguments);
  const Frame frame = render_job(job);
  write_png(path, frame.download());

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
        "  isolens render gyroid --colour gold --background transparent --size 800x600 -o gyroid.png\n",
    .output_help = "The PNG file to write.",
    .flags = {.json = true, .surface = true, .picture = true},
    .run = run,
};

}  // namespace isolens::cli
