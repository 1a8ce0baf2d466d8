// A random walk through scenes. It goes in episodes, each of which starts from a new volume with a few
// features, and then changes a few settings at each step.
#pragma once

#include <span>

#include "scene/fields/settings.h"
#include "tests/render/random_values.h"
#include "tests/render/small_scenes.h"

namespace isolens::testing {

class RandomWalk {
 public:
  /// Single settings would seldom bring several of these together, and some need a volume of their own.
  struct Feature {
    std::string_view name;
    void (*add)(RandomWalk& walk);
    bool (*is_in)(const Scene& scene);
  };

  static constexpr int episode_steps = 12;
  static std::span<const Feature> features();

  explicit RandomWalk(int seed) : values_(seed) {}

  /// Returns the next scene to draw.
  Scene step();
  /// Takes back the latest step, whose scene could not be drawn.
  void undo();

  /// The volumes and the features take turns, so a few episodes reach them all. Other features join at
  /// random.
  void start_episode();
  /// Gives the field a random value, and returns whether that was taken and has changed it.
  bool change(const SceneField& field);

  const Scene& scene() const { return scene_; }
  /// Says how the scene came about.
  const std::string& path() const { return path_; }
  RandomValues& values() { return values_; }

 private:
  /// Without an index, they are applied as flags are. Returns false, and changes nothing, if they are
  /// refused.
  bool apply(const SceneSettings& settings, std::optional<size_t> index = std::nullopt);
  void change_any_field();
  /// Adds the other scene's volume with its first surface.
  Surface& add_surface_of(const Scene& other);
  void add_label_map();
  void add_second_view();

  RandomValues values_;
  SmallScenes small_;
  Scene scene_, before_step_;
  std::string path_;
  int steps_ = 0;
  size_t episodes_ = 0;
};

}  // namespace isolens::testing
