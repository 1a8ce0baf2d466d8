// ISOLENS_STRESS_SCENES sets the length of the random walk, and ISOLENS_STRESS_SEED its path.
#include <algorithm>
#include <set>

#include "base/errors.h"
#include "render/pipeline.h"
#include "scene/views/slice_layout.h"
#include "tests/render/random_walk.h"
#include "tests/support/backends.h"

namespace isolens {
namespace {

using testing::RandomValues;
using testing::RandomWalk;
using testing::setting_or;

/// This many steps give each feature an episode of its own.
constexpr int usual_walk_steps = 250;

/// Returns nothing for a scene that is refused, such as one with too many colourings.
std::optional<Frame> fresh_picture(const testing::BackendPointer& cpu, const Scene& scene,
                                   RandomValues& values) {
  const size_t band_fragments = size_t{20'000} << values.below(8);
  Pipeline fresh(cpu, band_fragments);
  fresh.set_path(values.one_in(4) ? SurfacePath::visible_bricks : SurfacePath::whole_mesh);
  try {
    return fresh.render(scene);
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

/// Allows the pipeline less memory than it holds already. Returns nothing if it cannot make do with that.
std::optional<Frame> picture_in_less_memory(Pipeline& pipeline, kernels::Memory& memory, const Scene& scene,
                                            RandomValues& values) {
  // A cache of blocks may count for far more, but cannot be given up.
  constexpr size_t most_freed_bytes = 4 << 20;
  const auto held = static_cast<double>(std::min(memory.used(), most_freed_bytes));
  memory.set_limit(memory.used() - static_cast<size_t>(held * values.between(0.1, 0.7)));
  std::optional<Frame> frame;
  try {
    frame = pipeline.render(scene);
  } catch (const kernels::OutOfMemory&) {
    frame.reset();
  }
  memory.set_limit(0);
  return frame;
}

bool draws_all_as_solids(const Scene& scene) {
  return scene.views.size() == 1 && scene.view().hidden.empty() && has_camera_view(scene.view()) &&
         std::ranges::none_of(scene.surfaces(),
                              [&](const Surface& surface) { return is_wire(scene, surface); });
}

void require_same_picture(const Scene& scene, const Frame& frame, const Frame& expected) {
  const bool is_same = frame.download() == expected.download();
  REQUIRE(is_same);
  // A surface is not streamed just to be counted, so one that no view draws as a solid may be missing.
  if (frame.is_streamed && !draws_all_as_solids(scene)) {
    REQUIRE(frame.triangles <= expected.triangles);
    return;
  }
  REQUIRE(frame.vertices == expected.vertices);
  REQUIRE(frame.triangles == expected.triangles);
}

TEST_CASE("The random walk can change every field", "[pipeline]") {
  constexpr int most_attempts = 1000;
  RandomWalk walk(setting_or("ISOLENS_STRESS_SEED", 1));
  for (const SceneField& field : scene_fields()) {
    bool has_changed = false;
    for (int attempt = 0; attempt < most_attempts && !has_changed; ++attempt) {
      walk.start_episode();
      has_changed = walk.change(field);
    }
    CAPTURE(field.name, field.form);
    CHECK(has_changed);
  }
}

TEST_CASE("The random walk brings every two features together", "[pipeline]") {
  constexpr int most_episodes = 1000;
  const std::span<const RandomWalk::Feature> features = RandomWalk::features();
  std::set<std::pair<std::string_view, std::string_view>> met;
  RandomWalk walk(setting_or("ISOLENS_STRESS_SEED", 1));
  for (int episode = 0; episode < most_episodes && met.size() < features.size() * features.size();
       ++episode) {
    walk.start_episode();
    for (const RandomWalk::Feature& one : features) {
      for (const RandomWalk::Feature& other : features) {
        if (one.is_in(walk.scene()) && other.is_in(walk.scene())) met.emplace(one.name, other.name);
      }
    }
  }
  for (const RandomWalk::Feature& one : features) {
    for (const RandomWalk::Feature& other : features) {
      CAPTURE(one.name, other.name);
      CHECK(met.contains({one.name, other.name}));
    }
  }
}

TEST_ON_BOTH_BACKENDS(
    "Whatever came before, and by either path, a picture is that of a fresh pipeline on the CPU",
    "[pipeline]") {
  const int count = setting_or("ISOLENS_STRESS_SCENES", usual_walk_steps);
  RandomWalk walk(setting_or("ISOLENS_STRESS_SEED", 1));
  const auto cpu = testing::BackendPointer(kernels::make_cpu_backend());
  backend->trim();
  const size_t idle_bytes = backend->memory()->used();
  int drawn = 0;
  int from_bricks = 0;
  int in_less_memory = 0;
  std::set<std::string_view> drawn_features;
  {
    Pipeline pipeline(backend);
    for (int step = 0; step < count; ++step) {
      const Scene scene = walk.step();
      CAPTURE(step, walk.path());
      pipeline.set_path(walk.values().one_in(3) ? SurfacePath::whole_mesh : SurfacePath::visible_bricks);
      const std::optional<Frame> expected = fresh_picture(cpu, scene, walk.values());
      if (!expected) {
        REQUIRE_THROWS_AS(pipeline.render(scene), UsageError);
        walk.undo();
        continue;
      }
      // Thin bands and slabs are slow and last until a surface changes, so they come late in an episode.
      std::optional<Frame> frame;
      if ((step + 2) % RandomWalk::episode_steps == 0)
        frame = picture_in_less_memory(pipeline, *backend->memory(), scene, walk.values());
      in_less_memory += frame ? 1 : 0;
      if (!frame) frame = pipeline.render(scene);
      require_same_picture(scene, *frame, *expected);
      from_bricks += frame->skips_bricks ? 1 : 0;
      drawn += frame->triangles > 0 ? 1 : 0;
      for (const RandomWalk::Feature& feature : RandomWalk::features()) {
        if (feature.is_in(scene)) drawn_features.insert(feature.name);
      }
    }
  }
  CHECK(drawn > count / 3);
  CHECK(from_bricks > count / 4);
  if (count >= usual_walk_steps) {
    CHECK(in_less_memory > 0);
    for (const RandomWalk::Feature& feature : RandomWalk::features()) {
      CAPTURE(feature.name);
      CHECK(drawn_features.contains(feature.name));
    }
  }
  backend->trim();
  // The back end keeps a few tables and counters.
  CHECK(backend->memory()->used() <= idle_bytes + 65'536);
}

}  // namespace
}  // namespace isolens
