#include <glm/geometric.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <set>

#include "mesh/bonds.h"
#include "mesh/molecule.h"
#include "render/pipeline.h"
#include "scene/colours/colour_maps.h"
#include "scene/colours/fit_colouring.h"
#include "scene/look.h"
#include "scene/sources.h"
#include "scene/surface_points.h"
#include "scene/views/framing.h"
#include "scene/views/subject.h"
#include "tests/render/mark_sprites.h"
#include "tests/render/scenes.h"
#include "tests/support/backends.h"

namespace isolens {
namespace {

using testing::scene_of_field;

constexpr glm::dvec3 ball_centre(20, 18, 13);

Image picture(const testing::BackendPointer& backend, const Scene& scene) {
  return Pipeline(backend).render(scene).download();
}

Colour colour_at(const Image& image, const Scene& scene, const glm::dvec3& world) {
  const glm::ivec2 pixel = Framing(scene).image_point(world).value_or(glm::dvec2(0));
  return image.pixels.at(static_cast<size_t>(pixel.y) * image.width + pixel.x);
}

/// A ball of radius 8 that is sunk into a floor at z = 8, seen from above.
Scene ball_on_floor() {
  Scene scene = scene_of_field({41, 37, 25}, glm::dmat4(1), [](const glm::dvec3& voxel) {
    return std::max(8 - glm::distance(voxel, ball_centre), 8.01 - voxel.z);
  });

  scene.camera() = {.azimuth = 0, .elevation = 90, .zoom = 1.5, .orthographic = true};
  return scene;
}

std::shared_ptr<const Volume> with_atoms(const Scene& scene, std::vector<Atom> atoms, bool is_periodic) {
  const auto volume = std::const_pointer_cast<Volume>(scene.first_volume());
  volume->atoms = std::move(atoms);
  volume->is_periodic = is_periodic;
  return volume;
}

TEST_ON_BOTH_BACKENDS("Occlusion darkens a fold, and neither a dome nor a plain", "[pipeline]") {
  Scene scene = ball_on_floor();
  scene.camera().elevation = 25;
  const Image plain = picture(backend, scene);
  scene.look.occlusion = 1;
  const Image shaded = picture(backend, scene);
  const auto loss_at = [&](const glm::dvec3& world) {
    return colour_at(plain, scene, world).red - colour_at(shaded, scene, world).red;
  };
  CHECK(loss_at({20, 11, 8}) > 40);
  CHECK(loss_at({20, 14, 19.9}) <= 0);
  CHECK(loss_at({3, 3, 8}) <= 0);
}

TEST_ON_BOTH_BACKENDS("Silhouettes follow steps in depth, and not slopes", "[pipeline]") {
  Scene scene = ball_on_floor();
  scene.samples = 1;
  scene.camera().elevation = 12;
  const Image plain = picture(backend, scene);
  scene.look.silhouettes = 1;
  const Image outlined = picture(backend, scene);
  CHECK(colour_at(outlined, scene, {6, 18, 8}) == colour_at(plain, scene, {6, 18, 8}));
  size_t top_of_ball = scene.width / 2;
  while (plain.pixels.at(top_of_ball) == scene.background) top_of_ball += scene.width;
  CHECK(outlined.pixels[top_of_ball] == Colour{0, 0, 0});
  CHECK(outlined.pixels[top_of_ball - scene.width] == scene.background);
  CHECK(outlined.pixels[top_of_ball + 4L * scene.width] == plain.pixels[top_of_ball + 4L * scene.width]);
}

TEST_ON_BOTH_BACKENDS("The depth cue fades what is far into the background", "[pipeline]") {
  Scene scene = ball_on_floor();
  scene.camera().elevation = 30;
  scene.background = {0, 0, 255};
  scene.look.depth_cue = 1;
  const Image image = picture(backend, scene);
  const Colour near = colour_at(image, scene, {5, 2, 8});
  const Colour far = colour_at(image, scene, {5, 34, 8});
  CHECK(near.red > near.blue);
  CHECK(far.red < 30);
  CHECK(far.blue > 235);
}

TEST_ON_BOTH_BACKENDS("A second volume colours a surface where it lies in the world", "[pipeline]") {
  Scene scene = ball_on_floor();
  scene.camera().orthographic = false;
  // Its third axis runs against world x, and its value is world x - 20. It ends at y = 27.
  const glm::dmat4 turned({0, 3, 0, 0}, {0, 0, 4, 0}, {-2, 0, 0, 0}, {44, -1.5, 0, 1});
  add_source(scene, scene_of_field({10, 7, 25}, turned, [](const glm::ivec3& voxel) {
                      return 24 - 2 * voxel.z;
                    }).first_volume());
  scene.colouring = {.by = ColourBy::volume, .source = SourceId{1}, .bar = false};
  fit_colouring(scene);
  CHECK(scene.colouring.range == glm::dvec2(-20, 20));
  CHECK(scene.colouring.map == ColourMap::balance);

  const Image mapped = picture(backend, scene);
  for (const double x : {4.0, 11.0, 30.0, 36.0}) {
    Scene uniform = scene;
    uniform.colouring.by = ColourBy::none;
    uniform.surfaces()[0].colour = map_swatch(ColourMap::balance, x / 40);
    const Colour expected = colour_at(picture(backend, uniform), scene, {x, 6, 8});
    const Colour found = colour_at(mapped, scene, {x, 6, 8});
    CAPTURE(x);
    CHECK(std::abs(found.red - expected.red) + std::abs(found.blue - expected.blue) <= 5);
  }
  const Colour outside = colour_at(mapped, scene, {4, 32, 8});
  CHECK(std::abs(outside.red - outside.blue) < 8);
}

TEST_ON_BOTH_BACKENDS("Height and radius give colours, and rerun no rasterizer", "[pipeline]") {
  Scene scene = ball_on_floor();
  Pipeline pipeline(backend);
  const auto grey_at = [&](ColourBy way, glm::dvec2 range, const glm::dvec3& world) {
    scene.colouring = {.by = way, .map = ColourMap::grey, .range = range, .bar = false};
    return colour_at(pipeline.render(scene).download(), scene, world).green;
  };
  const glm::dvec3 top(20, 18, 21);
  CHECK(grey_at(ColourBy::height, {20.5, 20.8}, top) > 150);
  CHECK(grey_at(ColourBy::height, {21.2, 21.5}, top) < 70);
  CHECK(grey_at(ColourBy::height, {21.5, 21.2}, top) > 150);
  // The volume's centre is at z = 12.
  CHECK(grey_at(ColourBy::radius, {8.5, 8.8}, top) > 150);
  CHECK(grey_at(ColourBy::radius, {9.2, 9.5}, top) < 70);
  CHECK(pipeline.runs().raster == 1);
}

TEST_ON_BOTH_BACKENDS("A slice among the surfaces shows its values unlit", "[pipeline]") {
  Scene scene = scene_of_field({21, 31, 11}, glm::scale(glm::dmat4(1), {2, 1, 3}),
                               [](const glm::ivec3& voxel) { return -10 * voxel.x - voxel.y - 1; });
  scene.camera().azimuth = 10;
  scene.slices() = {.cursor = {0, 20, 0}, .window = {-255, 0}, .in_3d = Axes::y};
  const Image image = picture(backend, scene);
  for (const int x : {2, 10, 17}) {
    const Colour found = colour_at(image, scene, {2 * x, 20, 12});
    CHECK(std::abs(found.red - (255 - 21 - 10 * x)) <= 2);
    CHECK(found.red == found.blue);
  }
}

TEST_CASE("Framing the surfaces centres a small subject, and fills the view with it", "[pipeline]") {
  Scene scene = scene_of_field({41, 37, 25}, glm::dmat4(1),
                               [](const glm::dvec3& voxel) { return 4 - glm::distance(voxel, {30, 8, 16}); });
  frame_points(scene, outline_of_surfaces(scene));
  const Framing framing(scene);
  // The outline is good to half a voxel.
  CHECK(glm::distance(framing.view().target, {30, 8, 16}) < 0.5);
  CHECK(framing.view().half_extent > 4.1);
  CHECK(framing.view().half_extent < 5);

  // The atoms that are drawn count too, whichever volume lists them.
  const auto with_atom = std::make_shared<Volume>();
  with_atom->dims = {2, 3, 4};
  with_atom->atoms = {{8, {6, 8, 16}}};
  add_source(scene, with_atom);
  scene.model().visible = true;
  std::vector<glm::dvec3> points = outline_of_surfaces(scene);
  std::ranges::copy(points_of_other_items(scene), std::back_inserter(points));
  frame_points(scene, points);
  CHECK(glm::distance(Framing(scene).view().target, {20, 8, 16}) < 0.5);
}

TEST_CASE("A molecule opens closer than its box, and a crystal's cell opens whole", "[pipeline]") {
  // The box reaches 29 from its middle.
  const Scene ball = scene_of_field({43, 33, 25}, glm::dmat4(1), [](const glm::dvec3& voxel) {
    return 4 - glm::distance(voxel, {21, 16, 12});
  });
  const auto volume = std::const_pointer_cast<Volume>(ball.first_volume());
  volume->units = "angstrom";
  CHECK(make_scene(volume).camera().zoom == 1);
  volume->atoms = {{8, {21, 16, 12}}};
  CHECK(make_scene(volume).camera().zoom == 6.3);
  volume->atoms.push_back({1, {34, 16, 12}});
  CHECK(make_scene(volume).camera().zoom == 2);
  volume->is_periodic = true;
  CHECK(make_scene(volume).camera().zoom == 1);
}

TEST_CASE("Bonds join neighbours, and neither ghosts nor the hydrogens of water", "[pipeline]") {
  const std::vector<Atom> atoms{{1, {0.76, 0.59, 0}}, {8, {0, 0, 0}},      {1, {-0.76, 0.59, 0}},
                                {0, {0, -0.9, 0}},    {6, {5, 0, 0}},      {17, {5, 1.78, 0}},
                                {6, {5, 0, 1.54}},    {6, {6.45, 0, 2.05}}};
  std::set<std::pair<size_t, size_t>> found;
  for (const Bond& bond : find_bonds(atoms)) found.insert(std::minmax(bond.first, bond.second));
  CHECK(found == std::set<std::pair<size_t, size_t>>{{0, 1}, {1, 2}, {4, 5}, {4, 6}, {6, 7}});
}

TEST_ON_BOTH_BACKENDS("Atoms are drawn where they are, and again across a periodic cell", "[pipeline]") {
  // The grid is mirrored, which must not turn the balls inside out.
  Scene scene = scene_of_field({20, 16, 12}, glm::scale(glm::dmat4(1), {-0.2, 0.2, 0.2}),
                               [](const glm::ivec3&) { return -1; });
  scene.sources.front().volume = with_atoms(scene, {{8, {0, 1.5, 1}}, {7, {-1.3, 1.5, 1}}}, true);
  scene.camera() = {.azimuth = 0, .elevation = 0};
  scene.wrap = true;
  Image image = picture(backend, scene);
  const Colour oxygen = colour_at(image, scene, {0, 1.5, 1});
  const Colour nitrogen = colour_at(image, scene, {-1.3, 1.5, 1});
  CHECK(oxygen.red > 160);
  CHECK(oxygen.blue < 90);
  CHECK(nitrogen.blue > 160);
  CHECK(colour_at(image, scene, {-0.5, 1.5, 1}).red > 120);
  CHECK(colour_at(image, scene, {-0.8, 1.5, 1}).blue > 120);
  CHECK(colour_at(image, scene, {-4, 1.5, 1}).red > 140);
  scene.model().visible = false;
  CHECK(colour_at(picture(backend, scene), scene, {0, 1.5, 1}) == scene.background);
}

TEST_CASE("The colour bar runs from low to high, and the ruler joins its ends", "[pipeline]") {
  Scene scene = ball_on_floor();
  scene.width = 900;
  scene.height = 600;
  scene.colouring.by = ColourBy::height;
  const Sprite bar = testing::mark_sprites(scene).at(0);
  const auto on_bar = [&](int row) {
    return bar.image.pixels[static_cast<size_t>(row + 1) * bar.image.width - 30];
  };
  CHECK(on_bar(40).green > 210);
  CHECK(on_bar(bar.image.height - 40).green < 70);
  scene.surfaces()[0].mapped = false;
  CHECK(testing::mark_sprites(scene).empty());

  Ruler& ruler = scene.items.add(Ruler{.from = {2, 3, 8}, .to = {38, 30, 8}});
  const Image image = picture(kernels::make_cpu_backend(), scene);
  for (const double share : {0.0, 0.1, 0.23, 0.37, 0.71, 0.9, 1.0}) {
    const Colour found = colour_at(image, scene, glm::mix(ruler.from, ruler.to, share));
    CHECK(found.red - found.blue > 130);
  }
  ruler.from = {-1e300, 0, 0};
  ruler.to = {1e9, 1e9, 0};
  CHECK_NOTHROW(testing::mark_sprites(scene));
}

TEST_ON_BOTH_BACKENDS("Every look is the same in bands, and on the CPU", "[pipeline]") {
  Scene scene = testing::sample_scene("gyroid:40");
  scene.width = 151;
  scene.height = 97;
  scene.sources.front().volume = with_atoms(scene, {{6, {3, 4, 5}}, {8, {3, 4, 6.2}}}, false);
  scene.surfaces().push_back({.level = scene.surfaces()[0].level + 0.6, .colour = {40, 200, 90}});
  scene.colouring = {.by = ColourBy::volume, .range = {-1, 1}};
  const auto cpu = testing::BackendPointer(kernels::make_cpu_backend(1));
  int variant = 0;
  for (const EnumEntry<NamedLook>& named : enum_table<NamedLook>) {
    for (const double opacity : {1.0, 0.6, 0.3}) {
      ++variant;
      CAPTURE(named.name, opacity);
      scene.look = look_of(named.value);
      scene.surfaces()[0].opacity = opacity;
      scene.samples = variant % 2 == 0 ? 1 : 3;
      scene.softness = variant % 5 == 0 ? 2.5 : 0;
      scene.slices().in_3d = variant % 4 == 0 ? Axes::xz : Axes::none;
      scene.camera().orthographic = variant > 6;
      const Image expected = picture(cpu, scene);
      CHECK(picture(backend, scene) == expected);
      CHECK(Pipeline(backend, 9000).render(scene).download() == expected);
    }
  }
}

}  // namespace
}  // namespace isolens
