#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <vector>

#include "base/errors.h"
#include "base/os/large_memory.h"
#include "cli/benchmarks/benchmark.h"
#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/descriptions.h"
#include "cli/job.h"
#include "scene/fields/field_values.h"

namespace isolens::cli {
namespace {

constexpr auto bench_flags =
    std::to_array<Flag>({{"stage", "NAME", "Time only this stage. Repeat it for more."},
                         {"repeats", "N", "How many times to run each stage, and how many levels to sweep."},
                         {"angle", "DEG",
                          "The field of view of every stage but scene. The default of 10.2 is a close-up, "
                          "and 30 sees the whole volume."},
                         {"path", "auto|mesh|bricks",
                          "How the stages that make pictures draw a surface: from its whole mesh, from its "
                          "visible bricks, or by default whichever is faster."}});

void check_stages(const std::vector<std::string>& stages) {
  for (const std::string& stage : stages) {
    if (std::ranges::find(benchmark_stages(), stage) != benchmark_stages().end()) continue;
    throw UsageError(
        fmt::format("--stage: expected {}, but got '{}'", fmt::join(benchmark_stages(), "|"), stage));
  }
}

SurfacePath path_named(const std::string& name) {
  if (name == "auto") return SurfacePath::automatic;
  if (name == "mesh") return SurfacePath::whole_mesh;
  if (name == "bricks") return SurfacePath::visible_bricks;
  throw UsageError(fmt::format("--path: expected auto|mesh|bricks, but got '{}'", name));
}

BenchmarkOptions chosen_options(const Arguments& arguments) {
  BenchmarkOptions options{.stages = arguments.all("stage"),
                           .path = path_named(arguments.value("path").value_or("auto"))};
  check_stages(options.stages);
  if (const auto text = arguments.value("repeats"))
    options.repeats = to_whole_number({.name = "repeats", .min = 1, .max = 1'000'000}, *text);
  if (const auto text = arguments.value("angle"))
    options.field_of_view = to_number({.name = "angle", .min = 1, .max = 120}, *text);
  return options;
}

std::string as_table(const std::string& input, const Scene& scene, const Benchmark& benchmark) {
  const std::string subject = !scene.surfaces().empty()
                                  ? fmt::format(" at level {}", scene.surfaces().front().level)
                              : scene.renderings().empty() ? " as labels"
                                                           : "";
  std::string text = fmt::format("\n{}{}: {} vertices, {} triangles, {} x {} pixels\n", input, subject,
                                 with_commas(benchmark.vertices), with_commas(benchmark.triangles),
                                 scene.width, scene.height);
  text += fmt::format("  {:<20}{:>12}{:>12}{:>12}{:>9}{:>10}\n", "stage", "median ms", "fastest", "slowest",
                      "repeats", "peak MB");
  for (const StageTiming& timing : benchmark.timings) {
    text += fmt::format("  {:<20}{:>12.3f}{:>12.3f}{:>12.3f}{:>9}{:>10.0f}\n", timing.stage,
                        timing.milliseconds, timing.fastest, timing.slowest, timing.repeats,
                        static_cast<double>(timing.peak_bytes) / 1e6);
    if (timing.slowest_level)
      text += fmt::format("  The sweep's worst frame took {:.3f} ms, at level {:.6g}.\n", timing.slowest,
                          *timing.slowest_level);
  }
  return text;
}

void append_results(Json& results, const std::string& input, const Benchmark& benchmark) {
  for (const StageTiming& timing : benchmark.timings) {
    results.push_back({{"input", input},
                       {"stage", timing.stage},
                       {"milliseconds", timing.milliseconds},
                       {"fastest", timing.fastest},
                       {"slowest", timing.slowest},
                       {"vertices", benchmark.vertices},
                       {"triangles", benchmark.triangles},
                       {"repeats", timing.repeats},
                       {"peak_bytes", timing.peak_bytes},
                       {"volume_bytes", benchmark.volume_bytes}});
    if (timing.slowest_level) results.back()["slowest_level"] = *timing.slowest_level;
  }
}

/// A billion voxels are for a GPU with room for them.
std::vector<std::string> default_inputs(const kernels::Memory& memory) {
  constexpr uint64_t room = uint64_t{10} << 30;
  std::vector<std::string> inputs{"sphere:512", "gyroid:512", "gyroid:256:32"};
  if (!memory.is_host() && memory.available() >= room && os::installed_memory() >= room)
    inputs.emplace_back("gyroid:1024");
  return inputs;
}

void run_bench(const Arguments& arguments) {
  const BenchmarkOptions options = chosen_options(arguments);
  const OpenedBackend opened = open_backend(arguments.backend);
  const std::vector<std::string> inputs =
      arguments.inputs.empty() ? default_inputs(*opened.backend->memory()) : arguments.inputs;
  if (!arguments.json) print_result(fmt::format("Back end: {}\n", describe_backend(opened)));

  Json results = Json::array();
  for (const std::string& input : inputs) {
    Progress progress;
    const Scene scene = load_scene(input, arguments, progress);
    const Benchmark benchmark = run_benchmark(opened.backend, scene, options);
    if (benchmark.triangles == 0 && !scene.surfaces().empty())
      print_notes({app::note_on_empty_surface(scene, scene.surfaces().front())});
    if (arguments.json) {
      append_results(results, input, benchmark);
    } else {
      print_result(as_table(input, scene, benchmark));
    }
  }
  if (arguments.json) {
    print_json({{"device", opened.backend->device()},
                {"backend", opened.backend->name()},
                {"angle", options.field_of_view},
                {"path", arguments.value("path").value_or("auto")},
                {"results", results}});
  }
}

}  // namespace

const Command bench_command{
    .name = "bench",
    .operands = "[INPUT...]",
    .summary = "Time each stage with a camera of its own; with no INPUT, on large samples.",
    .examples =
        "  isolens bench\n"
        "  isolens bench brain.nii.gz --level 80.5 --stage extract --stage frame\n"
        "  isolens bench gyroid:256 --backend cpu --threads 1 --json\n",
    .min_inputs = 0,
    .max_inputs = SIZE_MAX,
    .flags = {.json = true, .surface = true, .picture = true},
    .own_flags = bench_flags,
    .run = run_bench,
};

}  // namespace isolens::cli
