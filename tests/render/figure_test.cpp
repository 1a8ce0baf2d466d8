#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "render/pipeline.h"
#include "scene/colours/fit_colouring.h"
#include "scene/fields/settings.h"
#include "scene/figure/layout.h"
#include "scene/views/framing.h"
#include "tests/render/cpu_picture.h"
#include "tests/render/scenes.h"
#include "tests/support/backends.h"

namespace isolens {
namespace {

Scene figure_of(const std::string& sample, const SceneSettings& settings) {
  Scene scene = testing::sample_scene(sample);
  apply_settings({{"size", {"600x400"}}, {"background", {"white"}}}, scene);
  apply_settings(settings, scene);
  return scene;
}

using testing::cpu_picture;

Scene full_figure() {
  return figure_of("orbital:26", {{"title", {"ψ_{3d} and |ψ|^{2}"}},
                                  {"legend", {true}},
                                  {"letters", {true}},
                                  {"panels", {"each"}},
                                  {"caption", {"plus", "minus"}},
                                  {"box", {true}},
                                  {"scale-bar", {true}},
                                  {"gizmo", {true}},
                                  {"time-stamp", {true}},
                                  {"text", {"free", "pinned"}},
                                  {"text-point", {"none", "0,0,1"}},
                                  {"surface-colour-by", {"radius", "height"}},
                                  {"surface-colour-map", {"viridis", "coolwarm"}},
                                  {"surface-colour-log", {true, false}},
                                  {"surface-colour-threshold", {"none", 1.0}},
                                  {"surface-style", {"solid", "wire"}},
                                  {"look", {"paper"}},
                                  {"light-turn", {"40,-20"}},
                                  {"brightness", {1.3}}});
}

TEST_ON_BOTH_BACKENDS("A figure has the same pixels on each back end, and in bands", "[figure]") {
  Scene scene = full_figure();
  apply_settings(
      GENERATE(SceneSettings(), SceneSettings{{"panels", {"pipeline"}}, {"opacity", {0.5}}},
               SceneSettings{{"mode", {"both"}}, {"thin-points", {true}}, {"point-radius", {4.0}}},
               SceneSettings{
                   {"volume-render", {"composite"}}, {"background", {"transparent"}}, {"slices", {true}}}),
      scene);
  const size_t band_fragments = GENERATE(Pipeline::default_band_fragments, size_t{300'000});
  const bool is_same = Pipeline(backend, band_fragments).render(scene).download() == cpu_picture(scene);
  CHECK(is_same);
}

TEST_CASE("Marks that have no place cover neither a view nor each other", "[figure]") {
  const Scene scene = full_figure();
  const FigureLayout layout = lay_out(scene);
  // These are the title, the stamp, the free text, the legend, two bars and two headings.
  REQUIRE(layout.graphics.size() == 8);
  for (const Graphic& graphic : layout.graphics) {
    const Bounds body = graphic.body();
    CHECK(body.joined({{0, 0}, {600, 400}}) == Bounds{{0, 0}, {600, 400}});
    for (const kernels::PixelRect& place : layout.places)
      CHECK_FALSE(body.overlaps({{place.left, place.top}, {place.right, place.bottom}}));
    for (const Graphic& other : layout.graphics) CHECK((&other == &graphic || !body.overlaps(other.body())));
  }
}

TEST_CASE("A mark goes where it is put, and gives its margin back", "[figure]") {
  Scene scene = figure_of("sphere:16", {{"title", {"A ball"}}});
  CHECK(view_place(scene, 0).top > 0);
  place_graphic(scene, figure_graphics(scene).front().grip, glm::dvec2(150, 300));
  CHECK(view_place(scene, 0).top == 0);
  CHECK(glm::distance(figure_graphics(scene).front().body().middle(), glm::dvec2(150, 300)) < 1);
}

TEST_CASE("From any side, the numbers of the axes lie outside their box", "[figure]") {
  const double azimuth = GENERATE(0, 8, 45, 100, 185, 260);
  const Scene scene = figure_of("sphere:16", {{"box", {true}}, {"azimuth", {azimuth}}});
  const std::vector<Graphic> graphics = figure_graphics(scene);
  REQUIRE(graphics.size() > 5);
  for (const Graphic& graphic : graphics) {
    const Ray ray = Framing(scene).ray_through(graphic.body().middle());
    const std::vector<glm::dvec3> corners = corners_of_sources(scene);
    const glm::dvec3 one = (corners.front() - ray.origin) / ray.direction;
    const glm::dvec3 other = (corners.back() - ray.origin) / ray.direction;
    const glm::dvec3 entry = glm::min(one, other);
    const glm::dvec3 exit = glm::max(one, other);
    CHECK(std::max({entry.x, entry.y, entry.z}) > std::min({exit.x, exit.y, exit.z}));
  }
}

TEST_CASE("Type has its size in points at the resolution of print", "[figure]") {
  Scene scene = figure_of("sphere:16", {{"text", {"H"}}, {"level", {"none"}}, {"text-size", {12.0}}});
  size_type_for(scene, 360);
  const Image image = cpu_picture(scene);
  std::set<size_t> rows;
  for (size_t pixel = 0; pixel < image.pixels.size(); ++pixel) {
    if (image.pixels[pixel].red < 128) rows.insert(pixel / 600);
  }
  // 12 points are 60 pixels.
  CHECK(static_cast<double>(rows.size()) == Catch::Approx(60 * capital_share).margin(2));
}

TEST_CASE("A time stamp has the decimals of its first time and of its step", "[figure]") {
  const auto stamp = [](const char* times) {
    return figure_graphics(
               figure_of(
                   "drops:16",
                   {{"time-stamp", {true}}, {"times", {times}}, {"time-unit", {"ms"}}, {"step", {1.0}}}))
        .front()
        .texts.front()
        .text;
  };
  CHECK(stamp("0.05,10") == "t = 10.05 ms");
  CHECK(stamp("-1,0.125") == "t = −0.875 ms");
}

TEST_CASE("Nothing changes for a scene that asks for nothing new", "[figure]") {
  const Scene scene = figure_of("sphere:16", {{"colour-by", {"height"}}, {"scale-bar", {true}}});
  CHECK(figure_graphics(scene).empty());
  CHECK(view_place(scene, 0) == kernels::PixelRect{0, 0, 600, 400});
}

TEST_ON_BOTH_BACKENDS("With only ambient light, a mapped colour is that of its bar", "[figure]") {
  Scene scene =
      testing::scene_of_field({9, 9, 41}, glm::dmat4(1), [](glm::ivec3 voxel) { return voxel.y - 3.5; });
  apply_settings({{"azimuth", {0.0}},
                  {"elevation", {0.0}},
                  {"orthographic", {true}},
                  {"ambient", {1.0}},
                  {"colour", {"red"}},
                  {"colour-by", {"height"}},
                  {"size", {"200x801"}},
                  {"colour-map", {"viridis"}},
                  {"colour-range", {"2,40"}},
                  {"colour-bar", {false}},
                  {"colour-log", {GENERATE(false, true)}},
                  {"colour-threshold", {6.0}},
                  {"zoom", {3.0}}},
                 scene);
  const Image image = Pipeline(backend).render(scene).download();
  for (const double height : {3.0, 8.0, 20.0, 35.0}) {
    CAPTURE(height);
    const glm::ivec2 pixel = *Framing(scene).image_point({4, 3.5, height});
    const Colour drawn = image.pixels[static_cast<size_t>(pixel.y) * image.width + pixel.x];
    const Colour wanted = mapped_colour(scene.colouring, height, {255, 0, 0});
    CHECK(std::abs(drawn.red - wanted.red) + std::abs(drawn.green - wanted.green) +
              std::abs(drawn.blue - wanted.blue) <=
          5);
  }
  CHECK(mapped_colour(scene.colouring, 3, {255, 0, 0}) == Colour{255, 0, 0});
  // This is the last colour of Matplotlib's table.
  CHECK(mapped_colour(scene.colouring, 40, {}) == Colour{0xfd, 0xe7, 0x25});
}

TEST_CASE("A light that turns right brightens the right side", "[figure]") {
  const auto right_over_left = [](const char* turn) {
    const Image image = cpu_picture(figure_of("sphere:32", {{"light-turn", {turn}}}));
    return image.pixels[200 * 600 + 360].red - image.pixels[200 * 600 + 240].red;
  };
  CHECK(right_over_left("80,0") > right_over_left("0,0") + 20);
}

TEST_CASE("A linked view follows the first camera, and moves it", "[figure]") {
  Scene scene = figure_of("orbital:16", {{"panels", {"sides"}}, {"azimuth", {10.0}}, {"zoom", {2.0}}});
  REQUIRE(scene.views.size() == 4);
  Camera camera = isolate_view(scene, 2).camera();
  CHECK(camera.azimuth == 190);
  CHECK(camera.zoom == 2);
  camera.azimuth = 200;
  set_camera(scene, 2, camera);
  CHECK(camera_of(scene, 1).azimuth == 110);
}

TEST_CASE("Thinned vertices leave most of their surface's colour in view", "[figure]") {
  const auto share_changed = [](bool thins) {
    const Image plain = cpu_picture(figure_of("sphere:160", {}));
    const Image both = cpu_picture(figure_of("sphere:160", {{"mode", {"both"}}, {"thin-points", {thins}}}));
    double changed = 0;
    for (size_t pixel = 0; pixel < plain.pixels.size(); ++pixel)
      changed += plain.pixels[pixel] != both.pixels[pixel] ? 1 : 0;
    return changed /
           static_cast<double>(std::ssize(plain.pixels) - std::ranges::count(plain.pixels, plain.pixels[0]));
  };
  CHECK(share_changed(false) > 0.8);
  CHECK(share_changed(true) == Catch::Approx(0.2).margin(0.15));
}

}  // namespace
}  // namespace isolens
