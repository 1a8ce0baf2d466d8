#include "cli/job.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <future>
#include <utility>

#include "base/errors.h"
#include "cli/console.h"
#include "cli/progress_line.h"
#include "io/decode/text.h"
#include "io/scene/open_scene.h"
#include "volume/statistics.h"

namespace isolens::cli {

namespace {

OpenedScene open_with_progress(const std::string& input, const Arguments& arguments, Progress& progress) {
  const ProgressLine line("Loading", progress);
  return open_scene(input, progress, arguments.read_options, arguments.additions);
}

/// A flag that only refines another would otherwise be ignored in silence.
void note_idle_flags(const SceneSettings& settings, const Scene& scene) {
  const auto note_unless = [&](bool is_used, std::string_view flags, std::string_view needed) {
    for (const std::string_view flag : split_words(flags)) {
      if (!is_used && settings.contains(flag))
        print_note(fmt::format("--{} has no effect without {}", flag, needed));
    }
  };
  const auto keeps_nearest = [](const Surface& surface) { return surface.pieces.keep == Keep::nearest; };
  note_unless(std::ranges::any_of(scene.surfaces, keeps_nearest), "keep-point", "--keep nearest");
  note_unless(scene.colouring.by != ColourBy::none, "colour-map colour-range", "--colour-by");
  note_unless(scene.colouring.by == ColourBy::volume, "colour-volume colour-frame", "--colour-by volume");
  note_unless(scene.slices.views, "slice-zoom slice-pan slice-mip", "--slices");
  note_unless(scene.slices.views || scene.slices.in_3d != Axes::none,
              "slice-volume slice-cursor slice-window", "--slices or --slice-planes");
  note_unless(scene.inspection != Inspection::none, "inspect-layer", "--inspect");
  note_unless(scene.mode != DrawMode::surface, "point-radius", "--mode points or both");
}

}  // namespace

std::shared_ptr<const Volume> load_volume(const std::string& input, const Arguments& arguments,
                                          Progress& progress) {
  return load_scene(input, arguments, progress).volumes.front();
}

Scene load_scene(const std::string& input, const Arguments& arguments, Progress& progress) {
  OpenedScene opened = open_with_progress(input, arguments, progress);
  for (const auto& volume : opened.scene.volumes) note_warnings(*volume);
  for (const std::string& note : opened.notes) print_note(note);
  apply_settings(arguments.settings, opened.scene, {.added_surfaces = opened.added_surfaces});
  note_idle_flags(arguments.settings, opened.scene);
  return std::move(opened.scene);
}

Job start_job(const std::string& input, const Arguments& arguments) {
  Progress progress;
  std::future<OpenedBackend> opening = std::async(std::launch::async, [&] {
    try {
      return open_backend(arguments.backend);
    } catch (...) {
      progress.cancel();
      throw;
    }
  });
  Scene scene;
  try {
    scene = load_scene(input, arguments, progress);
  } catch (...) {
    opening.get();
    throw;
  }
  return {std::move(scene), opening.get()};
}

void note_warnings(const Volume& volume) {
  for (const std::string& warning : volume.warnings)
    print_note(fmt::format("warning: {}: {}", volume.source, warning));
}

void note_flaws(const Frame& frame, const Scene& scene) {
  if (frame.is_streamed)
    print_note("the surface did not fit in memory, so it was drawn in slabs: same picture, slower");
  if (frame.starved_pixels > 0) {
    print_note(fmt::format(
        "at {} pixels, light passes all {} layers and more surface may lie behind; --layers takes up to {}",
        with_commas(frame.starved_pixels), layer_count(scene), kernels::max_layers));
  }
  if (std::ranges::none_of(scene.surfaces, &Surface::visible)) {
    print_note("every surface is hidden; --visible true shows them");
    return;
  }
  // A cut through a label map may leave out hundreds.
  constexpr size_t most_notes = 4;
  const std::vector<size_t>& empty = frame.empty_surfaces;
  for (size_t i = 0; i < std::min(empty.size(), most_notes); ++i)
    note_empty_surface(scene, scene.surfaces[empty[i]]);
  if (empty.size() > most_notes)
    print_note(fmt::format("in all, {} of the {} surfaces are empty", empty.size(), scene.surfaces.size()));
}

void check_extension(std::string_view flag, const std::string& path, std::string_view extensions) {
  if (is_one_of(lower_case(std::filesystem::path(path).extension().string()), extensions)) return;
  std::string expected;
  for (const std::string_view one : split_words(extensions))
    expected.append(expected.empty() ? "" : " or ").append(one);
  throw UsageError(fmt::format("{}: expected a name that ends in {}, but got '{}'", flag, expected, path));
}

std::string describe_backend(const OpenedBackend& opened) {
  std::string text = opened.backend->device();
  if (!opened.why_not_cuda.empty()) text += fmt::format(" ({})", opened.why_not_cuda);
  return text;
}

void note_empty_surface(const Scene& scene, const Surface& surface) {
  const Volume& volume = *scene.volumes[surface.volume];
  const Statistics statistics = volume.statistics(surface.frame);
  const std::string subject =
      volume.frames > 1 ? fmt::format("frame {} of {}", surface.frame, volume.name) : volume.name;
  const std::string values = statistics.finite_count == 0 ? "no finite value"
                                                          : fmt::format("values from {:.7g} to {:.7g}",
                                                                        statistics.min, statistics.max);
  std::string steps;
  const auto name_step = [&](bool is_taken, std::string_view step) {
    if (is_taken) steps.append(steps.empty() ? " after " : " and ").append(step);
  };
  name_step(surface.smoothing > 0, "--smooth");
  name_step(surface.crop != kernels::CropBox{}, "--crop");
  name_step(scene.clip_plane.has_value(), "--clip");
  name_step(surface.pieces.min_size > 0, "--min-piece");
  print_note(
      fmt::format("the surface at level {} is empty{}: {} holds {}", surface.level, steps, subject, values));
}

}  // namespace isolens::cli
