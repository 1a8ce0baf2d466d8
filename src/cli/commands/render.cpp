#include <fmt/format.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "app/export_values.h"
#include "cli/check_paths.h"
#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/descriptions.h"
#include "cli/image_tests/reports.h"
#include "cli/image_tests/tolerance_flags.h"
#include "cli/job.h"
#include "cli/progress_line.h"
#include "export/video.h"
#include "io/formats/png/read_image.h"
#include "io/scene/scene_file.h"
#include "io/writers/png.h"
#include "scene/fields/field_values.h"
#include "scene/sources.h"

namespace isolens::cli {
namespace {

namespace fs = std::filesystem;

constexpr auto render_flags = with_tolerance_flags(std::to_array<Flag>({
    no_scene_flag,
    {"dpi", "N", "The resolution that a PNG states for print, such as 300. Type is sized for it."},
    {"save-scene", "FILE.json", "Also write the scene as a file."},
    {"save-layers", "FILE.npz", "Also write the fragment arrays, at one sample for each pixel."},
    {"turntable", "N", "Render N pictures around the z axis."},
    {"sweep", "FROM,TO,N", "Render N pictures as the first surface's level goes from one value to another."},
    {"time-series", "", "Render a picture of each frame."},
    {"movie", "", "Render the movie of the keyframes."},
    {"fps", "RATE", "The pictures a second of a video or a movie; 30 by default."},
    {"reference", "FILE.png", "Compare with this picture, and write a difference image on a mismatch."},
}));

std::optional<Animation> parse_animation(const Arguments& arguments) {
  std::vector<Animation> asked;
  if (const auto text = arguments.value("turntable"))
    asked.push_back({.pictures = app::to_picture_count("turntable", *text)});
  if (const auto text = arguments.value("sweep")) {
    const SceneField field{.name = "sweep", .form = "FROM,TO,N"};
    const auto parts = split_value(field, *text, 3);
    asked.push_back({Animation::Kind::level_sweep, app::to_picture_count("sweep", parts[2]),
                     to_number(field, parts[0]), to_number(field, parts[1])});
  }
  if (arguments.has("time-series")) asked.push_back({.kind = Animation::Kind::time_series});
  const bool implies_movie = asked.empty() && arguments.settings.contains("keyframe") && arguments.output &&
                             is_video_path(*arguments.output);
  if (arguments.has("movie") || implies_movie) asked.push_back({.kind = Animation::Kind::keyframes});
  if (asked.size() > 1) throw UsageError("give only one of --turntable, --sweep, --time-series and --movie");
  if (asked.empty()) return std::nullopt;
  if (arguments.has("reference") || arguments.has("save-layers")) {
    throw UsageError("--reference and --save-layers are for a single picture");
  }
  if (const auto text = arguments.value("fps"))
    asked.front().pictures_per_second = app::to_pictures_per_second(*text);
  return asked.front();
}

PngOptions parse_png_options(const Arguments& arguments) {
  PngOptions options{.embeds_scene = !arguments.has("no-scene")};
  if (const auto text = arguments.value("dpi")) options.dots_per_inch = app::to_dots_per_inch(*text);
  return options;
}

void check_output_flags(const Arguments& arguments, bool is_animated) {
  if (!arguments.output) throw UsageError("render needs -o FILE.png");
  if (is_video_path(*arguments.output) && !is_animated)
    throw UsageError("a video needs --turntable, --sweep, --time-series or --movie");
  check_extension("-o", *arguments.output, is_animated ? ".png .mp4 .webm" : ".png");
  if (arguments.has("fps") && !arguments.has("movie") && !is_video_path(*arguments.output))
    throw UsageError("--fps is for a video");
  if (arguments.has("dpi") && is_video_path(*arguments.output)) throw UsageError("--dpi is for PNGs");
  if (const auto path = arguments.value("save-scene")) check_extension("--save-scene", *path, ".json");
  if (const auto path = arguments.value("save-layers")) check_extension("--save-layers", *path, ".npz");
  for (const Flag& flag : tolerance_flags) {
    if (arguments.has(flag.name) && !arguments.has("reference"))
      throw UsageError(fmt::format("--{} needs --reference", flag.name));
  }
}

void check_outputs(const Arguments& arguments, const Scene& scene,
                   const std::optional<Animation>& animation) {
  std::vector<fs::path> paths{*arguments.output};
  if (animation) paths = animation_paths(scene, *animation, *arguments.output);
  for (const std::string_view flag : {"save-scene", "save-layers"}) {
    if (const auto path = arguments.value(flag)) paths.emplace_back(*path);
  }
  if (const auto reference = arguments.value("reference")) {
    paths.push_back(app::with_suffix(*arguments.output, app::difference_suffix));
    for (const fs::path& path : paths) check_differs("-o", path, *reference, "reference");
  }
  app::check_outputs(scene, paths);
  // A scene may be saved over itself, but a link must not turn it into another kind of file.
  const fs::path input = arguments.inputs.front();
  for (const fs::path& path : paths) {
    if (path.extension() != input.extension()) check_differs("-o", path, input.string(), "input");
  }
}

struct Result {
  Frame counts;
  std::string saved;
  int pictures = 1;
  /// Only a video has one.
  std::string codec;
  std::optional<app::Verdict> verdict;
};

Result save_pictures(const Arguments& arguments, app::Engine& engine, const Scene& scene,
                     const std::optional<Animation>& animation, const PngOptions& options) {
  const std::string& path = *arguments.output;
  Progress progress;
  const ProgressLine line("Rendering", progress);
  if (!animation) return {engine.save_picture(scene, path, options, progress), path};

  const int count = picture_count(scene, *animation);

  const std::string names =
      fmt::format("{} to {}", numbered_path(path, 0).string(), numbered_path(path, count - 1).string());
  return {engine.save_animation(scene, *animation, path, options, progress),
          is_video_path(path) ? path : names, count, is_video_path(path) ? video_codec(path) : ""};
}

Result save_and_compare(const Arguments& arguments, app::Engine& engine, const Scene& scene,
                        const app::Baseline& baseline, const app::Tolerances& tolerances,
                        const PngOptions& options) {
  const fs::path path = *arguments.output;
  SceneRecord record = engine.record(scene);
  const auto [actual, counts] = engine.render(scene);
  Result result{counts, path.string()};
  write_png(path, actual, options.embeds_scene ? scene_json(scene, record, path.parent_path()) : "",
            options.dots_per_inch);
  if (baseline.scene) record = with_hashes_like(std::move(record), scene, baseline.scene->record);
  result.verdict = app::compare(baseline, actual, scene, record, tolerances);
  if (result.verdict->status == app::Verdict::Status::failed) {
    result.verdict->actual = path;
    result.verdict->difference = app::with_suffix(path, app::difference_suffix);
    write_png(result.verdict->difference, app::difference_image(baseline.image, actual, tolerances.steps));
  }
  return result;
}

void print(const Result& result, const Job& job, bool as_json) {
  const Frame& counts = result.counts;
  if (as_json) {
    Json object{{"vertices", counts.vertices},
                {"triangles", counts.triangles},
                {"width", job.scene.width},
                {"height", job.scene.height},
                {"backend", job.opened.backend->name()}};
    if (result.pictures > 1) object["pictures"] = result.pictures;
    if (!result.codec.empty()) object["codec"] = result.codec;
    if (result.verdict) object["reference"] = verdict_json(*result.verdict);
    print_json(object);
    return;
  }
  print_result(labelled("Vertices", with_commas(counts.vertices)) +
               labelled("Triangles", with_commas(counts.triangles)) +
               labelled("Pixels", fmt::format("{} x {}", job.scene.width, job.scene.height)) +
               labelled("Back end", describe_backend(job.opened)) +
               (result.codec.empty() ? "" : labelled("Codec", result.codec)) +
               labelled("Saved", result.saved) + (result.verdict ? verdict_text(*result.verdict) : ""));
}

void run_render(const Arguments& arguments) {
  const std::optional<Animation> animation = parse_animation(arguments);
  const app::Tolerances tolerances = parse_tolerances(arguments);
  const PngOptions options = parse_png_options(arguments);
  check_output_flags(arguments, animation.has_value());
  std::optional<app::Baseline> baseline;
  if (const auto path = arguments.value("reference"))
    baseline = {*path, read_png(*path), read_stored_scene(*path)};

  Job job = start_job(arguments.inputs.front(), arguments);
  if (arguments.has("time-series") && !arguments.settings.contains("level") && !job.is_stored)
    add_later_labels(job.scene);
  if (arguments.has("sweep")) give_labels_a_level(job.scene);
  if (options.dots_per_inch > 0 && !arguments.settings.contains("print-width"))
    size_type_for(job.scene, options.dots_per_inch);
  const Scene& scene = job.scene;
  if (animation) check_animation(scene, *animation);
  check_outputs(arguments, scene, animation);
  app::Engine engine(job.opened.backend);
  const Result result = baseline ? save_and_compare(arguments, engine, scene, *baseline, tolerances, options)
                                 : save_pictures(arguments, engine, scene, animation, options);
  print_notes(app::notes_on_picture(result.counts, animation ? animated_scene(scene, *animation, 0) : scene));
  if (const auto path = arguments.value("save-scene")) app::save_scene(scene, *path);
  if (const auto path = arguments.value("save-layers")) engine.save_layers(scene, *path);
  print(result, job, arguments.json);
  if (result.verdict && result.verdict->status == app::Verdict::Status::failed) {
    throw Error(ExitCode::comparison_failed,
                "it differs from the reference: " + result.verdict->problems.front());
  }
}

}  // namespace

const Command render_command{
    .name = "render",
    .operands = "INPUT -o FILE.png",
    .summary = "Render a picture or an animation, with no display and no OpenGL.",
    .examples =
        "  isolens render brain.nii.gz --level 80.5 --gizmo --scale-bar -o brain.png\n"
        "  isolens render brain.png --size 8000x6000 --background transparent -o poster.png\n"
        "  isolens render ct.nrrd --level -380.5 --azimuth 90 --elevation 0 --orthographic -o side.png\n"
        "  isolens render head --level -400 --level 500 --opacity 0.3 --opacity 1 -o skin.png\n"
        "  isolens render gyroid --colour gold --turntable 120 -o gyroid.mp4\n",
    .output_help = "The PNG to write. An animation's are numbered, or it is a video: .mp4 or .webm.",
    .flags = {.json = true, .surface = true, .picture = true},
    .own_flags = render_flags,
    .run = run_render,
};

}  // namespace isolens::cli
