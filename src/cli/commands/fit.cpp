#include <fmt/format.h>

#include <array>
#include <chrono>
#include <nlohmann/json.hpp>

#include "base/errors.h"
#include "cli/check_paths.h"
#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/descriptions.h"
#include "cli/job.h"
#include "fit/fit.h"
#include "io/decode/text.h"
#include "io/formats/png/read_image.h"
#include "scene/coordinates.h"
#include "scene/sources.h"

namespace isolens::cli {
namespace {

constexpr auto fit_flags = std::to_array<Flag>(
    {{"target", "FILE.png", "The picture to match, on a plain or transparent background."}});

Json fit_json(const fit::Match& match) {
  const Camera& camera = match.scene.camera();
  return {{"level", match.scene.surfaces().front().level},
          {"azimuth", camera.azimuth},
          {"elevation", camera.elevation},
          {"roll", camera.roll},
          {"zoom", camera.zoom},
          {"pan", {camera.pan.x, camera.pan.y, camera.pan.z}},
          {"error", match.error},
          {"overlap", match.overlap}};
}

std::string fit_text(const fit::Result& result) {
  const Scene& scene = result.descended.scene;
  const Camera& camera = scene.camera();
  const auto shares = [&](double fit::Match::* share) {
    return fmt::format("{:.2f}% ({:.2f}% before the descent)", 100 * result.descended.*share,
                       100 * result.searched.*share);
  };
  return labelled("Level", fmt::format("{:.6g}", scene.surfaces().front().level)) +
         labelled("Direction", fmt::format("azimuth {:.2f}, elevation {:.2f}, roll {:.2f}", camera.azimuth,
                                           camera.elevation, camera.roll)) +
         labelled("Zoom", fmt::format("{:.4g}", camera.zoom)) +
         labelled("Pan", std::string(trimmed(fmt::format("{} {}", position_text(scene, camera.pan, 4),
                                                         coordinates_name(scene))))) +
         labelled("Error", shares(&fit::Match::error)) + labelled("Overlap", shares(&fit::Match::overlap));
}

void run_fit(const Arguments& arguments) {
  const auto target_path = arguments.value("target");
  if (!target_path || !arguments.output) throw UsageError("fit needs --target FILE.png and -o SCENE.json");
  check_extension("-o", *arguments.output, ".json");
  check_differs("-o", *arguments.output, *target_path, "target");
  const fit::Target target(read_png(*target_path), *target_path);
  Job job = start_job(arguments.inputs.front(), arguments);
  app::check_output(job.scene, *arguments.output);
  // One label says little about a picture of them all.
  give_labels_a_level(job.scene);
  std::vector<Surface>& surfaces = job.scene.surfaces();
  if (surfaces.size() > 1 && surfaces.front().inside == Inside::label &&
      !arguments.settings.contains("level")) {
    const Surface first = surfaces.front();
    surfaces.clear();
    job.scene.items.add(
        Surface{.source = first.source, .frame = first.frame, .level = 0.5, .colour = first.colour});
  }
  if (job.scene.surfaces().size() > 1)
    print_note("only the first surface is matched, and the others are left out");

  Progress progress;
  const auto start = std::chrono::steady_clock::now();
  const fit::Result result = fit::fit_picture(job.opened.backend, job.scene, target, progress);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  app::save_scene(result.descended.scene, *arguments.output);
  if (!result.descended.is_close()) print_note(fmt::format("the match is poor. {}", fit::poor_match_advice));

  if (arguments.json) {
    Json report = fit_json(result.descended);
    report.update({{"close", result.descended.is_close()},
                   {"before_descent", fit_json(result.searched)},
                   {"seconds", elapsed.count()},
                   {"backend", job.opened.backend->name()}});
    print_json(report);
    return;
  }
  print_result(fit_text(result) + labelled("Time", fmt::format("{:.1f} s", elapsed.count())) +
               labelled("Back end", describe_backend(job.opened)) + labelled("Saved", *arguments.output));
}

}  // namespace

const Command fit_command{
    .name = "fit",
    .operands = "INPUT --target FILE.png -o SCENE.json",
    .summary = "Find the camera and the level that reproduce a picture.",
    .examples =
        "  isolens fit ct.nrrd --target figure.png -o figure.json\n"
        "  isolens fit map.mrc --target figure.png --orthographic -o figure.json\n",
    .output_help = "The scene file to write.",
    .flags = {.json = true, .surface = true, .picture = true},
    .own_flags = fit_flags,
    .run = run_fit,
};

}  // namespace isolens::cli
