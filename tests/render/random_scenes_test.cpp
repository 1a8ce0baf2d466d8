// A random walk through every scene setting. ISOLENS_STRESS_SCENES sets its length, and ISOLENS_STRESS_SEED
// its path.
#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "io/decode/text.h"
#include "render/pipeline.h"
#include "scene/fields/field_values.h"
#include "scene/fields/settings.h"
#include "scene/sources.h"
#include "scene/transfer_presets.h"
#include "tests/render/following_volume.h"
#include "tests/render/scenes.h"
#include "tests/support/backends.h"
#include "tests/support/repeatable.h"

namespace isolens {
namespace {

using testing::setting_or;

class Walk {
 public:
  explicit Walk(int seed) : random_(seed) {
    for (const char* name : {"gyroid:21:2", "orbital:26", "head:24", "molecule:28", "drops:20"})
      starts_.push_back(testing::sample_scene(name));
    starts_.push_back(testing::following_view(testing::sample_scene("head:40")));
  }

  /// Changes a setting or two, and now and then the volumes.
  const Scene& step() {
    if (scene_.sources.empty() || below(40) == 0) start_afresh();
    if (below(30) == 0) add_view();
    for (int changes = 1 + below(3); changes > 0; --changes) {
      const SceneField& field = scene_fields()[below(scene_fields().size())];
      std::vector<FieldValue> values(field.name == "level" ? 1 + below(3) : 1);
      std::ranges::generate(values, [&] { return value_for(field); });
      try {
        Scene next = scene_;
        apply_settings({{std::string(field.name), values}}, next);
        // Only the head has whole numbers. Fractions cannot be labels, which is found when they are drawn.
        const auto has_fractions = [&](const LabelMap& map) {
          return !next.volume(map.source)->source.starts_with("head");
        };
        if (std::ranges::any_of(next.label_maps(), has_fractions)) continue;
        scene_ = next;
        path_ += fmt::format(" --{} {}", field.name, field_text(field, values.front()));
      } catch (const UsageError&) {
        ++changes;
      }
    }
    return scene_;
  }

  const std::string& path() const { return path_; }
  int below(size_t count) { return random_.between(0, static_cast<int>(count) - 1); }

 private:
  double between(double low, double high) { return low + (high - low) * below(1001) / 1000; }

  void start_afresh() {
    scene_ = starts_[below(starts_.size())];
    scene_.width = 90;
    scene_.height = 61;
    path_ = scene_.first_volume()->source;
    if (below(2) == 0) return;
    const Scene& other = starts_[below(starts_.size())];
    add_source(scene_, other.first_volume());
    scene_.items.add(other.surfaces().front()).source = SourceId{1};
    path_ += " --add " + other.first_volume()->source;
  }

  /// The first view, which settings change, gets a copy of itself over one corner.
  void add_view() {
    scene_.views.resize(2, scene_.view());
    scene_.views.back().place = {between(0.3, 0.8), between(0.3, 0.8), 1, 1};
    path_ += " (second view)";
  }

  std::string transfer_over(const Statistics& values) {
    if (below(2) != 0)
      return std::string(enum_table<TransferPreset>[below(enum_table<TransferPreset>.size())].name);
    const auto value = [&] { return between(values.min, values.max); };
    return fmt::format("{}:#803010:0,{}:#{:06x}:{}", value(), value(), below(1 << 24), between(0, 1));
  }

  std::optional<std::string> figure_value_for(const SceneField& field) {
    if (field.takes_any_text()) return below(3) == 0 ? "" : "α_{1} b";
    if (field.form == "X,Y" || field.name == "light-turn")
      return fmt::format("{},{}", between(0, 1), between(0, field.max));
    if (field.name == "print-width") return std::to_string(30 + below(200));
    if (field.name == "keyframe")
      return fmt::format("{}: azimuth={} opacity={}", between(0, 4), below(300), between(0, 1));
    return std::nullopt;
  }

  std::string value_for(const SceneField& field) {
    const Statistics values = scene_.first_volume()->statistics();
    const BoundingSphere bounds = bounding_sphere(scene_);
    const auto value = [&] { return between(values.min, values.max); };
    const auto point = [&](const glm::dvec3& centre) {
      const auto near = [&](double middle) { return middle + between(-0.4, 0.4) * bounds.radius; };
      return fmt::format("{},{},{}", near(centre.x), near(centre.y), near(centre.z));
    };
    if (field.is_switch()) return below(2) == 0 ? "true" : "false";
    if (field.name == "transfer") return transfer_over(values);
    // Nearly every one of its settings adds a rendering, so most of these take one away again.
    if (field.name == "volume-render" && below(2) == 0) return "none";
    if (field.name == "inspect" && below(4) != 0) return "none";
    if (const auto choices = split_words(field.form, "|"); choices.size() > 1)
      return std::string(choices[below(choices.size())]);
    if (field.name == "place")
      return fmt::format("{},{},{},{}", between(0, 0.3), between(0, 0.3), between(0.6, 1), between(0.6, 1));
    if (const auto value_of_figure = figure_value_for(field)) return *value_of_figure;
    if (field.name == "hide") return below(2) == 0 ? "none" : std::to_string(1 + below(5));
    if (field.name == "level") return fmt::format("{}", value());
    if (field.name == "size") return fmt::format("{}x{}", 1 + below(200), 1 + below(140));
    if (field.name == "layers") return std::to_string(1 + below(below(4) == 0 ? 32 : 6));
    if (field.name == "ruler") return point(bounds.centre) + "," + point(bounds.centre);
    if (field.name == "clip") return point({}) + ",1";
    if (field.name.ends_with("crop"))
      return fmt::format("{},{},{},{},{},{}", below(9), below(9), below(9), below(30), below(30), below(30));
    if (field.form == "LOW,HIGH") return fmt::format("{},{}", value(), value());
    if (field.form == "X,Y,Z") return point({});
    if (field.form == "I,J,K") return fmt::format("{},{},{}", below(20), below(20), below(20));
    if (field.form == "COLOUR") return below(5) == 0 ? "transparent" : fmt::format("#{:06x}", below(1 << 24));
    if (field.form == "N") return std::to_string(below(6));
    if (field.form == "DEG") return std::to_string(below(300) - 150);
    return fmt::format("{}", between(field.min, std::min(field.max, 4.0)));
  }

  testing::Random random_;
  std::vector<Scene> starts_;
  Scene scene_;
  std::string path_;
};

TEST_ON_BOTH_BACKENDS(
    "Whatever came before, and by either path, a picture is that of a fresh pipeline on the CPU",
    "[pipeline]") {
  const int count = setting_or("ISOLENS_STRESS_SCENES", 250);
  Walk walk(setting_or("ISOLENS_STRESS_SEED", 1));
  const auto cpu = testing::BackendPointer(kernels::make_cpu_backend());
  backend->trim();
  const size_t idle_bytes = backend->memory()->used();
  int drawn = 0;
  int from_bricks = 0;
  {
    Pipeline pipeline(backend);
    for (int step = 0; step < count; ++step) {
      Scene scene = walk.step();
      // Most walks soon hide some pieces, and from then on would need whole meshes.
      for (Surface& surface : scene.surfaces()) {
        if (step % 16 >= 4 || scene.volume(surface.source)->follows_view) surface.pieces = {};
      }
      CAPTURE(step, walk.path());
      pipeline.set_path(walk.below(3) == 0 ? SurfacePath::whole_mesh : SurfacePath::visible_bricks);
      const Frame frame = pipeline.render(scene);
      const size_t band_fragments = size_t{20'000} << walk.below(8);
      Pipeline fresh(cpu, band_fragments);
      fresh.set_path(walk.below(4) == 0 ? SurfacePath::visible_bricks : SurfacePath::whole_mesh);
      const Frame expected = fresh.render(scene);
      const bool is_same = frame.download() == expected.download();
      REQUIRE(is_same);
      REQUIRE(frame.vertices == expected.vertices);
      REQUIRE(frame.triangles == expected.triangles);
      from_bricks += frame.skips_bricks ? 1 : 0;
      drawn += frame.triangles > 0 ? 1 : 0;
    }
  }
  CHECK(drawn > count / 3);
  CHECK(from_bricks > count / 4);
  backend->trim();
  // The back end keeps a few tables and counters.
  CHECK(backend->memory()->used() <= idle_bytes + 65'536);
}

}  // namespace
}  // namespace isolens
