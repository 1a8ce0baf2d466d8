#include "cli/job.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <future>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/errors.h"
#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/progress_line.h"
#include "export/large/reading_cost.h"
#include "io/decode/text.h"
#include "scene/coordinates.h"
#include "volume/large/pyramid.h"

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

void check_extension(std::string_view flag, const std::string& path, std::string_view extensions) {
  if (is_one_of(lower_case(std::filesystem::path(path).extension().string()), extensions)) return;
  throw UsageError(fmt::format("{}: expected a name that ends in {}, but got '{}'", flag,
                               fmt::join(split_words(extensions), " or "), path));
}

void check_differs(std::string_view flag, const std::filesystem::path& output, const std::string& input,
                   std::string_view role) {
  std::error_code not_there;
  if (std::filesystem::equivalent(std::filesystem::weakly_canonical(output, not_there), input, not_there))
    throw UsageError(fmt::format("{}: '{}' is the {}, and would be replaced", flag, output.string(), role));
}

std::string position_text(const Scene& scene, const glm::dvec3& world, int digits) {
  const glm::dvec3 shown = shown_position(scene, world);
  return fmt::format("{:.{}g}, {:.{}g}, {:.{}g}", shown.x, digits, shown.y, digits, shown.z, digits);
}

std::string describe_backend(const OpenedBackend& opened) {
  std::string text = opened.backend->device();
  if (!opened.why_not_cuda.empty()) text += fmt::format(" ({})", opened.why_not_cuda);
  return text;
}

void note_long_read(const Scene& scene) {
  if (const size_t size = daunting_gibibytes(scene); size > 0)
    print_note(fmt::format("this goes through {} GiB of voxels; --resolution or --crop takes fewer",
                           with_commas(size)));
}

Json sizes_json(std::span<const glm::ivec3> sizes) {
  Json list = Json::array();
  for (const glm::ivec3& dims : sizes) list.push_back({dims.x, dims.y, dims.z});
  return list;
}

std::string sizes_text(std::span<const glm::ivec3> sizes) {
  return fmt::to_string(fmt::join(sizes | std::views::transform(size_text), ", "));
}

std::string resolution_text(const Volume& volume, const kernels::CropBox& crop) {
  if (!volume.is_large() && volume.stored_resolutions.size() < 2) return {};
  std::string text = fmt::format("{}{} ({})", volume.chosen_resolution,
                                 volume.chosen_resolution == 0 ? ", the finest" : "", size_text(volume.dims));
  if (const IndexBox kept = cropped_box(volume.dims, crop); kept.dims != volume.dims)
    text += ", cropped to " + size_text(kept.dims);
  return labelled("Resolution", text);
}

}  // namespace isolens::cli
