#include "export/animation.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/errors.h"
#include "base/setting_error.h"
#include "export/picture.h"
#include "export/surface_measures.h"
#include "export/video.h"
#include "io/scene/scene_file.h"
#include "scene/time/movie.h"
#include "scene/time/series.h"

namespace isolens {
namespace {

void set_level(Scene& scene, double level) {
  if (scene.surfaces().empty()) throw UsageError("the scene has no surface, so there is no level to sweep");
  const Surface first = scene.surfaces().front();
  for (Surface& surface : scene.surfaces()) {
    const bool is_opposite =
        surface.source == first.source && surface.level == -first.level && surface.inside != first.inside;
    if (is_opposite) surface.level = -level;
  }
  scene.surfaces().front().level = level;
}

/// Keeps the greatest counts, the surfaces that were empty in both, and whatever ran short in either.
void add_counts(Frame& most, const Frame& counts) {
  most.vertices = std::max(most.vertices, counts.vertices);
  most.triangles = std::max(most.triangles, counts.triangles);
  most.truncated_pixels = std::max(most.truncated_pixels, counts.truncated_pixels);
  std::erase_if(most.empty_surfaces,
                [&](size_t surface) { return !std::ranges::binary_search(counts.empty_surfaces, surface); });
  most.is_streamed |= counts.is_streamed;
  most.is_detail_limited |= counts.is_detail_limited;
}

}  // namespace

int picture_count(const Scene& scene, const Animation& animation) {
  if (animation.kind == Animation::Kind::time_series) return series_steps(scene);
  if (animation.kind != Animation::Kind::keyframes) return animation.pictures;
  return static_cast<int>(std::ceil(movie_seconds(scene) * animation.pictures_per_second - 1e-6)) + 1;
}

void check_animation(const Scene& scene, const Animation& animation) {
  const int count = picture_count(scene, animation);
  if (animation.kind == Animation::Kind::time_series && count == 1)
    throw SettingError("time-series", scene.first_volume()->name + " has only one frame");
  if (animation.kind != Animation::Kind::keyframes) return;
  if (count == 1) throw SettingError({"a movie needs a ", SettingName{"keyframe"}, " after its start"});
  if (count > Animation::most_pictures)
    throw SettingError("fps", fmt::format("the movie would have {} pictures, and {} are the most", count,
                                          Animation::most_pictures));
}

Scene animated_scene(Scene scene, const Animation& animation, int picture) {
  if (animation.kind == Animation::Kind::turntable) {
    for (View& view : scene.views) view.camera.azimuth += 360.0 * picture / animation.pictures;
  } else if (animation.kind == Animation::Kind::level_sweep) {
    const double share = static_cast<double>(picture) / std::max(animation.pictures - 1, 1);
    set_level(scene, animation.first_level * (1 - share) + animation.last_level * share);
  } else if (animation.kind == Animation::Kind::keyframes) {
    return scene_at(std::move(scene), picture / animation.pictures_per_second);
  } else {
    show_step(scene, picture);
  }
  return scene;
}

std::vector<std::filesystem::path> animation_paths(const Scene& scene, const Animation& animation,
                                                   const std::filesystem::path& path) {
  if (is_video_path(path)) return {path};
  std::vector<std::filesystem::path> paths(picture_count(scene, animation));
  for (size_t picture = 0; picture < paths.size(); ++picture)
    paths[picture] = numbered_path(path, static_cast<int>(picture));
  return paths;
}

std::filesystem::path numbered_path(const std::filesystem::path& path, int picture) {
  return path.parent_path() /
         fmt::format("{}-{:04}{}", path.stem().string(), picture, path.extension().string());
}

Frame save_animation(Pipeline& pipeline, const Scene& scene, const Animation& animation,
                     const std::filesystem::path& path, const PngOptions& options, Progress& progress) {
  Scene start = scene;
  std::optional<Video> video;
  if (is_video_path(path)) {
    // A video has no alpha.
    if (start.background.alpha == 0) start.background = {0, 0, 0};
    video.emplace(path, start, animation.pictures_per_second);
  }
  SceneRecord record = options.embeds_scene && !video ? record_scene(scene) : SceneRecord();
  const int count = picture_count(scene, animation);
  Frame most{.width = scene.width, .height = scene.height};
  for (int picture = 0; picture < count; ++picture) {
    const Scene step = animated_scene(start, animation, picture);
    std::string text;
    if (!record.volumes.empty()) {
      record.volumes = record_scene(step).volumes;
      if (picture == 0 || animation.kind != Animation::Kind::turntable)
        record.measures = measure_surfaces(pipeline, step);
      text = scene_json(step, record, path.parent_path());
    }
    Frame counts;
    const auto report = [&](double share) { progress.report((picture + share) / count); };
    PngSource source = picture_source(pipeline, step, std::move(text), report, &counts);
    source.dots_per_inch = options.dots_per_inch;
    if (video) {
      source.draw([&](std::span<const Colour> rows) {
        progress.check();
        video->add(rows);
      });
    } else {
      stream_png(numbered_path(path, picture), source);
    }
    if (picture == 0) most.empty_surfaces = counts.empty_surfaces;
    add_counts(most, counts);
  }
  if (video) video->finish();
  return most;
}

}  // namespace isolens
