#include "cli/job.h"

#include <format>
#include <future>
#include <utility>

#include "cli/console.h"
#include "core/statistics.h"
#include "io/open_volume.h"

namespace isolens::cli {

std::shared_ptr<const Volume> load_volume(const std::string& input, const Arguments& arguments,
                                          Progress& progress) {
  std::shared_ptr<const Volume> volume = open_volume(input, progress, arguments.read_options);
  for (const std::string& warning : volume->warnings) {
    print_note(std::format("warning: {}: {}", input, warning));
  }
  return volume;
}

Scene load_scene(const std::string& input, const Arguments& arguments, Progress& progress) {
  Scene scene = make_scene(load_volume(input, arguments, progress));
  apply_settings(arguments.settings, scene);
  return scene;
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

Frame render_job(const Job& job, Pipeline& pipeline) {
  Frame frame = pipeline.render(job.scene);
  if (frame.starved_pixels > 0) {
    print_note(std::format(
        "at {} pixels, light passes all {} layers and more surface may lie behind; --layers takes up to {}",
        with_commas(frame.starved_pixels), layer_count(job.scene), kernels::max_layers));
  }
  if (frame.triangles == 0) {
    for (const Surface& surface : job.scene.surfaces) note_empty_surface(job.scene, surface);
  }
  return frame;
}

std::string describe_backend(const OpenedBackend& opened) {
  std::string text = opened.backend->device();
  if (!opened.why_not_cuda.empty()) text += std::format(" ({})", opened.why_not_cuda);
  return text;
}

void note_empty_surface(const Scene& scene, const Surface& surface) {
  const Volume& volume = *scene.volumes[surface.volume];
  Progress progress;
  const Statistics statistics =
      surface.frame == 0 ? volume.statistics : compute_statistics(volume, progress, surface.frame);
  const std::string subject =
      volume.frames > 1 ? std::format("frame {} of {}", surface.frame, volume.name) : volume.name;
  const std::string values = statistics.finite_count == 0 ? "no finite value"
                                                          : std::format("values from {:.7g} to {:.7g}",
                                                                        statistics.min, statistics.max);
  const bool is_cut = scene.clip_plane || surface.crop != kernels::CropBox{};
  print_note(std::format("the surface at level {} is empty{}: {} holds {}", surface.level,
                         is_cut ? " in the part that is kept" : "", subject, values));
}

}  // namespace isolens::cli
