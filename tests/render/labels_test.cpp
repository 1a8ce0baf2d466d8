// Label maps: each label's exact mesh, the smooth style, and their pictures.
#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cstring>
#include <map>
#include <numbers>
#include <ranges>
#include <set>

#include "base/scramble.h"
#include "mesh/pinched_edges.h"
#include "render/labels/label_extractor.h"
#include "render/pipeline.h"
#include "scene/labels/label_maps.h"
#include "tests/render/scenes.h"
#include "tests/support/backends.h"

using namespace isolens;
using namespace isolens::testing;
using Catch::Approx;

namespace {

const glm::dmat4 mirrored_grid{{0.5, 0, 0, 0}, {0, -0.8, 0, 0}, {0.1, 0, 1.1, 0}, {100, 40, -7, 1}};

Scene as_label_map(Scene scene, LabelStyle style) {
  scene.surfaces().clear();
  scene.items.add(LabelMap{.source = scene.sources.front().id, .style = style});
  return scene;
}

/// Every voxel has one of six labels or none, so that every kind of cell occurs.
Scene speckled_labels(LabelStyle style) {
  const auto label_of = [](glm::ivec3 at) {
    return scramble((at.z * 1000 + at.y) * 1000 + at.x) % 7 * 40000;
  };
  return as_label_map(scene_of_field({70, 11, 10}, mirrored_grid, label_of), style);
}

Scene touching_cells(LabelStyle style) { return as_label_map(sample_scene("cells:48:40"), style); }

std::vector<Mesh> meshes_of_labels(kernels::Backend& backend, const Scene& scene) {
  LabelExtractor extractor(backend, scene.first_volume(), 0);
  const LabelRequest request = label_request(scene, scene.label_maps().front(), 0);
  kernels::DeviceMesh mesh(backend.memory());
  extractor.extract(request, mesh);
  return extractor.download(request, mesh);
}

bool are_same_meshes(const Mesh& one, const Mesh& other) {
  const auto same = [](const auto& a, const auto& b) {
    return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
  };
  return same(one.positions, other.positions) && same(one.normals, other.normals) &&
         same(one.faces, other.faces);
}

using Corner = std::array<float, 3>;

std::set<Corner> corners_of(const Mesh& mesh) {
  std::set<Corner> corners;
  for (const auto& [x, y, z] : mesh.positions) corners.insert({x, y, z});
  return corners;
}

/// Each face starts at its least corner, and keeps its winding unless it is reversed.
std::set<std::array<Corner, 3>> faces_of(const Mesh& mesh, bool is_reversed) {
  std::set<std::array<Corner, 3>> faces;
  const auto corner = [&](uint32_t vertex) { return std::bit_cast<Corner>(mesh.positions[vertex]); };
  for (const auto& [a, b, c] : mesh.faces) {
    std::array face{corner(a), corner(is_reversed ? c : b), corner(is_reversed ? b : c)};
    std::ranges::rotate(face, std::ranges::min_element(face));
    faces.insert(face);
  }
  return faces;
}

void cut_in_way(Scene& scene, int way) {
  scene.cap = (way & 1) != 0;
  if ((way & 2) != 0) scene.label_maps().front().crop = {{3, 1, 2}, {40, 8, 30}};
  const glm::dvec3 slope(0.3, 1, -0.4);
  if ((way & 4) != 0) scene.clip_plane = glm::dvec4(slope, -glm::dot(slope, bounding_sphere(scene).centre));
}

}  // namespace

TEST_ON_BOTH_BACKENDS("Each label of a map has the very mesh that it has as a surface", "[labels]") {
  for (int way = 0; way < 16; ++way) {
    CAPTURE(way);
    Scene scene = way < 8 ? speckled_labels(LabelStyle::exact) : touching_cells(LabelStyle::exact);
    cut_in_way(scene, way);
    if (way % 3 == 0)
      scene.label_maps().front().shown = SharedValue(ShownLabels{.hidden = {{0, 2}, {0, 80000}}});
    const std::vector<Mesh> meshes = meshes_of_labels(*backend, scene);

    turn_labels_into_surfaces(scene);
    REQUIRE(meshes.size() == (way < 8 ? 6U : 40U) - (way % 3 == 0 ? 1 : 0));
    REQUIRE(scene.surfaces().size() == meshes.size());
    Pipeline pipeline(kernels::make_cpu_backend());
    for (size_t label = 0; label < meshes.size(); ++label)
      REQUIRE(are_same_meshes(meshes[label], pipeline.mesh(scene, label)));
  }
}

TEST_ON_BOTH_BACKENDS("Smooth labels are closed, keep their volumes, and lose their staircase", "[labels]") {
  const auto radius_at = [](glm::ivec3 at) { return glm::length(glm::dvec3(at) - 23.3); };
  const Scene shells = scene_of_field(glm::ivec3(48), glm::dmat4(1), [&](glm::ivec3 at) {
    return radius_at(at) < 20 ? 1 + std::floor(radius_at(at) / 5) : 0;
  });
  for (const Scene& scene : {touching_cells(LabelStyle::smooth), as_label_map(shells, LabelStyle::smooth)}) {
    const std::vector<Mesh> meshes = meshes_of_labels(*backend, scene);
    const auto index = scene.first_volume()->label_index(0);
    REQUIRE(meshes.size() == index->regions().size());
    for (size_t label = 0; label < meshes.size(); ++label)
      CHECK(measure(meshes[label]).volume.value_or(0) ==
            Approx(index->regions()[label].volume).epsilon(0.02));
  }
  const Mesh core = meshes_of_labels(*backend, as_label_map(shells, LabelStyle::smooth)).front();
  CHECK(measure(core).area == Approx(100 * std::numbers::pi).epsilon(0.03));
  for (size_t vertex = 0; vertex < core.positions.size(); ++vertex) {
    const auto [x, y, z] = core.normals[vertex];
    REQUIRE(glm::dot(glm::dvec3(x, y, z), glm::normalize(core.world_position(vertex) - 23.3)) > 0.9);
  }
}

TEST_ON_BOTH_BACKENDS("Smooth neighbours share one wall, which neither hiding nor a cut moves", "[labels]") {
  const auto label_of = [](glm::ivec3 at) {
    if (glm::length(glm::dvec3(at) - 14.6) > 12) return 0;
    return 3 * at.x + at.y > 58 ? 2 : 1;
  };
  Scene scene = as_label_map(scene_of_field(glm::ivec3(30), mirrored_grid, label_of), LabelStyle::smooth);
  size_t contacts = 0;
  for (int voxel = 0; voxel < 30 * 30 * 30; ++voxel) {
    const glm::ivec3 at(voxel % 30, voxel / 30 % 30, voxel / 900);
    for (const glm::ivec3 step : {glm::ivec3(1, 0, 0), glm::ivec3(0, 1, 0)})
      contacts += label_of(at) * label_of(at + step) == 2 ? 1 : 0;
  }
  const std::vector<Mesh> both = meshes_of_labels(*backend, scene);
  std::vector<std::array<Corner, 3>> wall;
  std::ranges::set_intersection(faces_of(both.at(0), false), faces_of(both.at(1), true),
                                std::back_inserter(wall));
  CHECK(wall.size() == 2 * contacts);
  CHECK(measure(both[0]).volume > 0);

  scene.label_maps().front().shown = SharedValue(ShownLabels{.hidden = {{0, 1}}});
  CHECK(are_same_meshes(meshes_of_labels(*backend, scene).at(0), both[1]));

  scene.cap = true;
  scene.label_maps().front().crop = {{0, 0, 0}, {29, 29, 15}};
  const Mesh cut = meshes_of_labels(*backend, scene).at(0);
  CHECK(measure(cut).boundary_edges == 0);
  const std::set<Corner> whole = corners_of(both[1]);
  CHECK(std::ranges::all_of(corners_of(cut),
                            [&](const Corner& corner) { return corner[2] == 15 || whole.contains(corner); }));
}

TEST_CASE("Each edge of a smooth label has two faces, once its pinches are split", "[labels]") {
  const auto most_faces_on_an_edge = [](const Mesh& mesh) {
    std::map<std::pair<uint32_t, uint32_t>, int> counts;
    for (const auto& [a, b, c] : mesh.faces) {
      for (const auto& [from, to] : {std::pair(a, b), std::pair(b, c), std::pair(c, a)})
        ++counts[std::minmax(from, to)];
    }
    return std::ranges::max(counts | std::views::values);
  };
  const auto mostly_set = [](glm::ivec3 at) { return scramble((at.z * 1000 + at.y) * 1000 + at.x) % 3 > 0; };
  const Scene scene =
      as_label_map(scene_of_field(glm::ivec3(14), mirrored_grid, mostly_set), LabelStyle::smooth);
  Mesh mesh = meshes_of_labels(*kernels::make_cpu_backend(), scene).at(0);
  const double volume = measure(mesh).volume.value();
  CHECK(most_faces_on_an_edge(mesh) == 4);
  split_pinched_edges(mesh);
  CHECK(most_faces_on_an_edge(mesh) == 2);
  CHECK(measure(mesh).volume.value_or(0) == Approx(volume).epsilon(1e-3));
}

TEST_CASE("Smooth labels have the same bits on the GPU", "[labels][gpu]") {
  const BackendPointer cuda = cuda_or_skip();
  const BackendPointer cpu = kernels::make_cpu_backend();
  for (int way = 0; way < 16; ++way) {
    CAPTURE(way);
    Scene scene = way < 8 ? speckled_labels(LabelStyle::smooth) : touching_cells(LabelStyle::smooth);
    cut_in_way(scene, way);
    CHECK(std::ranges::equal(meshes_of_labels(*cuda, scene), meshes_of_labels(*cpu, scene), are_same_meshes));
  }
}

TEST_ON_BOTH_BACKENDS("An exact label map draws what its surfaces draw, and follows each edit", "[labels]") {
  Scene scene = touching_cells(LabelStyle::exact);
  scene.cap = true;
  scene.look = first_look;
  Pipeline pipeline(backend);
  const auto check_picture = [&] {
    Scene apart = scene;
    turn_labels_into_surfaces(apart);
    const Image image = pipeline.render(scene).download();
    CHECK((image == Pipeline(kernels::make_cpu_backend()).render(apart).download()));
    return image;
  };
  const Image first = check_picture();
  const uint64_t extractions = pipeline.runs().extract;
  scene.label_maps().front().looks.edit([](LabelLooks& looks) {
    for (int id = 1; id <= 40; id += 2) looks[{0, id}].colour = Colour{255, 0, static_cast<uint8_t>(id)};
  });
  CHECK((check_picture() != first));
  CHECK(pipeline.runs().extract == extractions);
  scene.label_maps().front().shown = SharedValue(ShownLabels{std::set<LabelKey>{{0, 3}, {0, 17}}, {}});
  CHECK((check_picture() != first));
}
