#pragma once

#include <filesystem>
#include <vector>

#include "base/progress.h"
#include "export/png_options.h"
#include "render/pipeline.h"

namespace isolens {

struct Animation {
  enum class Kind : uint8_t { turntable, level_sweep, time_series, keyframes };
  static constexpr int most_pictures = 9999;
  static constexpr double lowest_rate = 0.1;
  static constexpr int highest_rate = 240;

  Kind kind = Kind::turntable;
  /// A time series has one picture for each frame instead, and keyframes as many as their time takes.
  int pictures = 120;
  /// A level sweep goes from the first to the last.
  double first_level = 0;
  double last_level = 0;
  /// Only a video and keyframes have a rate.
  double pictures_per_second = 30;
};

int picture_count(const Scene& scene, const Animation& animation);
/// Throws SettingError if the scene has nothing that such an animation could move.
void check_animation(const Scene& scene, const Animation& animation);
/// A turntable stops one step short of a whole turn, so that it loops. A sweep moves the first surface's
/// level, and that of any surface at the opposite level which encloses the other side.
Scene animated_scene(Scene scene, const Animation& animation, int picture);

/// turn.png gives turn-0000.png, turn-0001.png and so on.
std::filesystem::path numbered_path(const std::filesystem::path& path, int picture);
/// All the files that `save_animation` writes.
std::vector<std::filesystem::path> animation_paths(const Scene& scene, const Animation& animation,
                                                   const std::filesystem::path& path);

/// Writes a video, or numbered PNGs, by the extension. If it fails or is cancelled, the PNGs so far stay, and
/// no part of a video does. Returns the greatest counts that any picture had, and the surfaces that were
/// empty in all. Throws OutputError, kernels::BackendError or Cancelled.
Frame save_animation(Pipeline& pipeline, const Scene& scene, const Animation& animation,
                     const std::filesystem::path& path, const PngOptions& options, Progress& progress);

}  // namespace isolens
