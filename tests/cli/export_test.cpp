#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <numbers>

#include "export/animation.h"
#include "export/picture.h"
#include "export/surface_measures.h"
#include "export/video.h"
#include "io/formats/png/read_image.h"
#include "io/open/open_volume.h"
#include "scene/fields/settings.h"
#include "tests/cli/program.h"
#include "tests/render/following_volume.h"
#include "tests/render/mark_sprites.h"
#include "tests/render/scenes.h"

namespace isolens::test {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;

Scene scene_of(const std::string& input, const SceneSettings& settings) {
  Progress progress;
  Scene scene = make_scene(open_volume(input, progress));
  apply_settings(settings, scene);
  return scene;
}

/// An ffmpeg in bin/ that runs `body`. Returns the variable that makes it the one that is found.
std::string stand_in_for_ffmpeg(const Sandbox& sandbox, const std::string& body,
                                const std::string& encoders = "libx264") {
  const std::string listing =
      "if [ \"$last\" = -encoders ]; then printf ' V..... %s \\n' " + encoders + "; exit; fi\n";
  const fs::path script =
      sandbox.write("bin/ffmpeg", "#!/bin/sh\nfor last; do :; done\n" + listing + body + "\n");
  fs::permissions(script, fs::perms::owner_all);
  return "PATH=" + script.parent_path().string() + ":/usr/bin:/bin";
}

TEST_CASE_METHOD(Sandbox, "A picture that is saved in bands is the one that is drawn whole", "[export]") {
  const Scene scene = scene_of("gyroid:24", {{"size", {"701x403"}},
                                             {"opacity", {"0.5"}},
                                             {"samples", {"2"}},
                                             {"background", {"transparent"}},
                                             {"gizmo", {}},
                                             {"scale-bar", {}}});
  Pipeline whole(kernels::make_cpu_backend());
  Pipeline banded(kernels::make_cpu_backend(), 100000);
  Progress progress;
  save_picture(whole, scene, path() / "whole.png", {}, progress);
  save_picture(banded, scene, path() / "banded.png", {}, progress);
  CHECK(read_png(path() / "banded.png") == whole.render(scene).download());
  CHECK((read("banded.png") == read("whole.png")));

  progress.cancel();
  CHECK_THROWS_AS(save_picture(banded, scene, path() / "cancelled.png", {}, progress), Cancelled);
  CHECK(files() == Words{"banded.png", "whole.png"});
}

TEST_CASE_METHOD(Sandbox, "Every PNG of render states the resolution that --dpi gives", "[export]") {
  const auto render = [&](Words words) {
    words.insert(words.begin(), {"render", "sphere:8", "--size", "9x7"});
    return run(words).exit_code;
  };
  REQUIRE(render({"-o", "plain.png"}) == 0);
  CHECK_THAT(read("plain.png"), !ContainsSubstring("pHYs"));
  REQUIRE(render({"--dpi", "300", "-o", "a.png"}) == 0);
  REQUIRE(render({"--dpi", "300", "--no-scene", "--reference", "plain.png", "-o", "b.png"}) == 0);
  REQUIRE(render({"--dpi", "300", "--turntable", "2", "-o", "c.png"}) == 0);
  // 11811 pixels a metre, both ways.
  const std::string chunk("\0\0\0\x09pHYs\0\0\x2e\x23\0\0\x2e\x23\x01", 17);
  for (const char* name : {"a.png", "b.png", "c-0001.png"})
    CHECK(read(name).find(chunk) < read(name).find("IDAT"));
  CHECK(read_png(path() / "a.png") == read_png(path() / "plain.png"));
  CHECK(render({"--dpi", "0", "-o", "d.png"}) == 2);
  CHECK(render({"--dpi", "300", "--turntable", "2", "-o", "d.mp4"}) == 2);
}

TEST_CASE("A picture draws the capped surfaces that were measured for it", "[export]") {
  const Scene scene = scene_of("gyroid:12", {{"size", {"40x30"}}, {"cap", {}}});
  Pipeline pipeline(kernels::make_cpu_backend());
  REQUIRE(measure_surfaces(pipeline, scene).at(0).volume.has_value());
  pipeline.render(scene);
  CHECK(pipeline.runs().extract == 2);
}

TEST_CASE("The scale bar is as long as it says, at any size", "[export]") {
  const std::string size = GENERATE("600x400", "1200x2000");
  const Scene scene = scene_of("sphere:41", {{"size", {size}},
                                             {"scale-bar", {}},
                                             {"orthographic", {}},
                                             {"samples", {"1"}},
                                             {"background", {"transparent"}}});
  // The view is 71.7 voxels across, so the bar stands for 20. The ball's width gives the true scale.
  Pipeline pipeline(kernels::make_cpu_backend());
  const double diameter = std::sqrt(measure_surfaces(pipeline, scene).at(0).area / std::numbers::pi);
  const Image picture = pipeline.render(scene).download();
  const auto opaque_in_row = [](const Image& image, int y) {
    const auto row = std::span(image.pixels).subspan(static_cast<size_t>(y) * image.width, image.width);
    return static_cast<double>(
        std::ranges::count_if(row, [](Colour pixel) { return pixel.alpha > 230 && pixel.blue < 230; }));
  };
  const double pixels_per_voxel = opaque_in_row(picture, picture.height / 2) / diameter;
  const Sprite sprite = testing::mark_sprites(scene).at(0);
  double bar = 0;
  for (int y = 0; y < sprite.image.height; ++y) bar = std::max(bar, opaque_in_row(sprite.image, y));
  CHECK(std::abs(bar / pixels_per_voxel - 20) < 0.5);
}

TEST_CASE("Overlays stay within a picture of any shape, and apart", "[export]") {
  const std::string size = GENERATE("1x1", "9x4096", "300x5", "37x41", "640x480");
  const Scene scene =
      scene_of("head:16", {{"size", {size}}, {"gizmo", {}}, {"scale-bar", {}}, {"zoom", {"1000"}}});
  int free_from = 0;
  const std::vector<Sprite> sprites = testing::mark_sprites(scene);
  for (const Sprite& sprite : sprites) {
    CHECK(sprite.x >= free_from);
    free_from = sprite.x + sprite.image.width;
    CHECK(sprite.y >= 0);
    CHECK(sprite.y + sprite.image.height <= scene.height);
  }
  CHECK(free_from <= scene.width);
  if (std::min(scene.width, scene.height) > 8) CHECK(sprites.size() == 2);
}

TEST_CASE_METHOD(Sandbox, "Each picture of an animation is the one that its flags give", "[export]") {
  write("ramp.npy", ramp_npy());
  const auto [animation, still, count] = GENERATE(table<Words, Words, size_t>({
      {{"gyroid:12", "--turntable", "4"}, {"gyroid:12", "--azimuth", "300"}, 4},
      {{"orbital:12", "--level", "1", "--level", "-1", "--inside", "above", "--inside", "below", "--sweep",
        "0.5,0.001,3"},
       {"orbital:12", "--level", "0.001", "--level", "-0.001", "--inside", "above", "--inside", "below"},
       3},
      {{"ramp.npy", "--level", "101.5", "--colour-by", "volume", "--colour-range", "0,200", "--time-series"},
       {"ramp.npy", "--level", "101.5", "--colour-by", "volume", "--colour-range", "0,200", "--frame", "1",
        "--colour-frame", "1"},
       2},
      {{"sphere:8", "--colour-from", "ramp.npy", "--colour-range", "0,200", "--time-series"},
       {"sphere:8", "--colour-from", "ramp.npy", "--colour-range", "0,200", "--colour-frame", "1"},
       2},
      {{"ramp.npy", "--level", "101.5", "--time-series"},
       {"ramp.npy", "--level", "101.5", "--frame", "1"},
       2},
  }));
  const auto render = [&](Words words, const std::string& output) {
    words.insert(words.begin(), {"render", "--size", "40x30", "-o", output});
    REQUIRE(run(words).exit_code == 0);
  };
  render(animation, "a.png");
  CHECK(files().size() == count + 1);
  render(still, "still.png");
  CHECK((read("a-000" + std::to_string(count - 1) + ".png") == read("still.png")));
  CHECK(read_png(path() / "a-0000.png") != read_png(path() / "still.png"));
}

TEST_CASE_METHOD(Sandbox, "An animation says when it has run out of detail", "[export]") {
  Scene scene = testing::following_view(
      testing::scene_of_field({600, 600, 16}, glm::dmat4(1), [](glm::ivec3 voxel) { return voxel.x; }));
  apply_settings({{"level", {"none"}},
                  {"slices", {"true"}},
                  {"layout", {"slice"}},
                  {"size", {"700x700"}},
                  {"detail", {"1"}}},
                 scene);
  Pipeline pipeline(kernels::make_cpu_backend());
  Progress progress;
  CHECK(save_animation(pipeline, scene, {.pictures = 2}, path() / "a.png", {.embeds_scene = false}, progress)
            .is_detail_limited);
}

TEST_CASE_METHOD(Sandbox, "A video goes through ffmpeg, and a failure spares the earlier one",
                 "[export][posix]") {
  const std::string name = "-it's $(a); b.mp4";
  const Words words{"render", "sphere:8", "--size", "301x200", "--turntable", "3", "-o", name};
  REQUIRE(run(words, {stand_in_for_ffmpeg(*this, R"(cat >"$last")")}).exit_code == 0);
  CHECK(read(name).size() == 301 * 200 * 4 * 3);

  write(name, "earlier");
  const Outcome failed =
      run(words, {stand_in_for_ffmpeg(*this, R"(echo part >"$last"; echo no encoder >&2; exit 1)")});
  CHECK(failed.exit_code == 5);
  CHECK_THAT(failed.err, ContainsSubstring("ffmpeg failed: no encoder"));
  const Outcome missing = run(words, {"PATH=" + path().string()});
  CHECK(missing.exit_code == 5);
  CHECK_THAT(missing.err, ContainsSubstring("needs ffmpeg"));
  CHECK(read(name) == "earlier");
  CHECK(files() == Words{name, "bin"});
}

TEST_CASE_METHOD(Sandbox, "A video gets the best encoder that ffmpeg has, and names it", "[export][posix]") {
  const auto save = [&](const std::string& name, const std::string& encoders) {
    return run({"render", "sphere:8", "--size", "32x20", "--turntable", "2", "-o", name},
               {stand_in_for_ffmpeg(*this, R"(cat >/dev/null; echo "$@" >"$last")", encoders)});
  };
  CHECK_THAT(save("a.mp4", "mpeg4 libopenh264 libx264").out, ContainsSubstring("H.264 (libx264)"));
  CHECK_THAT(read("a.mp4"), ContainsSubstring("-c:v libx264 -crf 18"));
  CHECK_THAT(save("a.mp4", "mpeg4 libopenh264 libx264rgb").out, ContainsSubstring("H.264 (libopenh264)"));
  CHECK_THAT(read("a.mp4"), ContainsSubstring("-b:v 19200"));
  CHECK_THAT(save("a.webm", "libx264 libvpx-vp9").out, ContainsSubstring("VP9"));
  const Outcome refused = save("b.webm", "libx264");
  CHECK(refused.exit_code == 5);
  CHECK_THAT(refused.err, ContainsSubstring("none of the encoders libvpx-vp9, libvpx"));
}

TEST_CASE_METHOD(Sandbox, "The real ffmpeg takes pictures with odd sides", "[export][posix]") {
  if (!can_make_video()) SKIP("ffmpeg is not installed");
  REQUIRE(run({"render", "sphere:8", "--size", "31x21", "--turntable", "3", "-o", "a.mp4"}).exit_code == 0);
  CHECK(read("a.mp4").substr(4, 4) == "ftyp");
}

}  // namespace
}  // namespace isolens::test
