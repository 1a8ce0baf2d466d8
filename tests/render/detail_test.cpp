// Pictures of volumes that follow the view, against those of the same voxels held whole.
#include <algorithm>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <glm/geometric.hpp>

#include "base/errors.h"
#include "io/decode/text.h"
#include "render/detail/detail_plan.h"
#include "render/interruptible_backend.h"
#include "render/pipeline.h"
#include "scene/fields/settings.h"
#include "tests/render/cpu_picture.h"
#include "tests/render/following_volume.h"
#include "tests/render/scenes.h"
#include "tests/support/backends.h"

namespace isolens::testing {
namespace {

using Catch::Matchers::ContainsSubstring;

/// `settings` are words such as "zoom=2".
Scene with(Scene scene, std::string_view settings) {
  SceneSettings all;
  for (const std::string_view word : split_words(settings, " "))
    all[std::string(word.substr(0, word.find('=')))].emplace_back(
        std::string(word.substr(word.find('=') + 1)));
  apply_settings(all, scene);
  return scene;
}

double share_that_differs(const Image& one, const Image& other, int tolerance) {
  size_t count = 0;
  for (size_t place = 0; place < one.pixels.size(); ++place) {
    const Colour a = one.pixels[place];
    const Colour b = other.pixels[place];
    count += std::max({std::abs(a.red - b.red), std::abs(a.green - b.green), std::abs(a.blue - b.blue)}) >
                     tolerance
                 ? 1
                 : 0;
  }
  return static_cast<double>(count) / static_cast<double>(one.pixels.size());
}

Scene bumpy_ball(int side) {
  return scene_of_field(glm::ivec3(side), glm::dmat4(1), [&](const glm::ivec3& voxel) {
    const glm::dvec3 offset = glm::dvec3(voxel) - 0.49 * side;
    return 0.42 * side - glm::length(offset) +
           1.5 * std::sin(offset.x / 2) * std::sin(offset.y / 3 + offset.z / 2);
  });
}

TEST_ON_BOTH_BACKENDS("Where voxels are larger than pixels, the picture is that of the whole volume",
                      "[pipeline][detail]") {
  const Scene head = sample_scene("head:70");
  Pipeline pipeline(backend);
  for (const char* const settings :
       {"level=500", "level=-500 opacity=0.4", "level=500 clip=1,0.3,0.2,4 cap=true",
        "level=-500 crop=9,5,14,50,41,47 cap=true", "level=500 smooth=1.5", "level=-500 inside=below",
        "level=500 colour-by=height", "level=none volume-render=composite transfer=bone",
        "level=none volume-render=composite transfer=bone clip=1,0,0,0", "level=none volume-render=mip",
        "level=none volume-render=minip", "level=none volume-render=mean",
        "level=500 volume-render=composite transfer=-600:white:0,0:red:0.02",
        "level=500 slices=true layout=four-up size=700x500 slice-window=-500,1500",
        "level=500 slices=true layout=slice slice-on-clip=true clip=1,0.5,0.3,2 slice-window=-500,1500"}) {
    CAPTURE(settings);
    const Scene whole = with(head, settings);
    const Image expected = cpu_picture(whole);
    const Frame frame = pipeline.render(following_view(whole));
    CHECK_FALSE(frame.is_detail_limited);
    CHECK(share_that_differs(frame.download(), expected, 12) < 0.004);
    CHECK(std::ranges::count(expected.pixels, expected.pixels.front()) < 0.95 * expected.pixels.size());
  }
}

TEST_ON_BOTH_BACKENDS("Labels cover the pixels that they do when whole", "[pipeline][detail]") {
  const Scene whole = with(sample_scene("cells:60"), "label-style=exact samples=1 inspect=normal");
  REQUIRE(whole.label_maps().size() == 1);
  const Image tiled = Pipeline(backend).render(following_view(whole)).download();
  CHECK(share_that_differs(tiled, cpu_picture(whole), 12) < 0.01);
}

TEST_ON_BOTH_BACKENDS("No ray slips between two resolutions", "[pipeline][detail]") {
  // Perspective and a small budget both put neighbouring blocks at different levels.
  for (const char* const settings : {"field-of-view=90 size=70x60", "detail=1 size=300x300", "size=50x50",
                                     "field-of-view=110 size=110x90 azimuth=130 elevation=-40"}) {
    CAPTURE(settings);
    const Scene scene =
        with(following_view(with(bumpy_ball(110), "opacity=0.3 layers=24 samples=1")), settings);
    Pipeline pipeline(backend);
    const FragmentLayers layers = pipeline.layers(scene, {0, 0, scene.width, scene.height});
    int covered = 0;
    int odd = 0;
    for (auto pixel = layers.index.begin(); pixel != layers.index.end(); pixel += layers.layers) {
      const auto count = layers.layers - std::count(pixel, pixel + layers.layers, -1);
      covered += count > 0 ? 1 : 0;
      odd += static_cast<int>(count % 2);
    }
    CHECK(covered > scene.width * scene.height / 20);
    CHECK(odd == 0);
    CHECK(pipeline.render(scene).triangles < Pipeline(backend).render(bumpy_ball(110)).triangles);
  }
}

TEST_ON_BOTH_BACKENDS("A cap has no cracks, even where it lies between blocks", "[pipeline][detail]") {
  const Scene ball = scene_of_field(glm::ivec3(256), glm::dmat4(1), [](const glm::ivec3& voxel) {
    return std::clamp(110 - glm::length(glm::dvec3(voxel) - 127.5), -2.0, 2.0);
  });
  for (const char* const plane : {"clip=0,0,-1,128", "clip=0,0,-1,127", "clip=0,0,-1,63", "clip=0,0,-1,65",
                                  "clip=0,0,-1,193", "clip=0,0,-1,130.5", "clip=0.2,0,-1,100"}) {
    CAPTURE(plane);
    const Scene whole = with(with(ball, "cap=true elevation=80 size=400x400 zoom=1.6 samples=1"), plane);
    CHECK(share_that_differs(Pipeline(backend).render(following_view(whole)).download(), cpu_picture(whole),
                             20) < 0.002);
  }
}

TEST_ON_BOTH_BACKENDS("A finished picture does not depend on memory, or on what was seen before",
                      "[pipeline][detail]") {
  const Scene start = with(following_view(bumpy_ball(100)), "size=90x70 samples=1 detail=2");
  backend->memory()->set_limit(5 << 20);
  Pipeline pipeline(backend);
  for (const char* const settings :
       {"zoom=6 pan=30,0,0", "zoom=1", "level=3 azimuth=200",
        "volume-render=composite transfer=-4:red:0,4:white:0.2", "zoom=3", "zoom=1"}) {
    CAPTURE(settings);
    const Scene scene = with(start, settings);
    CHECK((pipeline.render(scene).download() == cpu_picture(scene)));
  }
}

TEST_CASE("A close view reads the finest voxels only where it looks", "[pipeline][detail]") {
  const Scene whole = with(bumpy_ball(200), "zoom=14 orthographic=true size=100x100");
  const Scene scene = following_view(whole);
  BlockCache blocks(size_t{1} << 28);
  const DetailPlan plan = plan_detail(scene, blocks, {}, {});
  const auto finest = std::ranges::count_if(plan.trees.begin()->second->nodes(),
                                            [](const BlockTree::Node& node) { return node.id.level == 0; });
  CHECK((finest > 0 && finest < 13 * 13 * 13 / 20));
  CHECK(share_that_differs(cpu_picture(scene), cpu_picture(whole), 12) < 0.004);
}

TEST_CASE("A read that fails is an error, and the picture comes once it works again", "[pipeline][detail]") {
  const Scene scene = following_view(bumpy_ball(60));
  Pipeline pipeline(kernels::make_cpu_backend());
  source_of(scene).fails = true;
  CHECK_THROWS_WITH(pipeline.render(scene), ContainsSubstring("the disk has gone"));
  source_of(scene).fails = false;
  CHECK((pipeline.render(scene).download() == cpu_picture(scene)));
  const size_t read = source_of(scene).voxels_read;
  pipeline.render(with(scene, "colour=red"));
  CHECK(source_of(scene).voxels_read == read);
}

TEST_CASE("An interruption ends the reads of a picture", "[pipeline][detail]") {
  const Scene scene = following_view(bumpy_ball(60));
  const auto backend = std::make_shared<InterruptibleBackend>(kernels::make_cpu_backend());
  backend->set_interrupted(true);
  CHECK_THROWS_AS(Pipeline(backend).render(scene), Cancelled);
  CHECK(source_of(scene).voxels_read == 0);
}

TEST_CASE("A slice says when it has run out of detail", "[pipeline][detail]") {
  const Scene flat = scene_of_field({600, 600, 16}, glm::dmat4(1), [](glm::ivec3 voxel) { return voxel.x; });
  const Scene scene = with(following_view(flat), "level=none slices=true layout=slice size=700x700");
  Pipeline pipeline(kernels::make_cpu_backend());
  CHECK_FALSE(pipeline.render(scene).is_detail_limited);
  CHECK(pipeline.render(with(scene, "detail=1")).is_detail_limited);
}

TEST_CASE("What needs a whole surface says how to get one", "[pipeline][detail]") {
  CHECK_THROWS_WITH(cpu_picture(with(following_view(bumpy_ball(40)), "keep=largest")),
                    ContainsSubstring("resolution"));
}

}  // namespace
}  // namespace isolens::testing
