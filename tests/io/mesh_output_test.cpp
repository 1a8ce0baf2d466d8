#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <glm/geometric.hpp>
#include <map>
#include <random>

#include "base/errors.h"
#include "io/writers/write_mesh.h"
#include "render/pipeline.h"
#include "tests/io/mesh_files.h"
#include "tests/support/backends.h"
#include "tests/support/file_size_limit.h"
#include "tests/support/scratch_folder.h"
#include "volume/distinct_colours.h"

namespace isolens::test {
namespace {

using Catch::Matchers::ContainsSubstring;

/// Sheared and mirrored.
const glm::dmat4 oblique{{-0.7, 0.1, 0, 0}, {0.2, 1.1, 0.3, 0}, {0, 0, 2.5, 0}, {90, -120, 33, 1}};

std::string any_extension() { return GENERATE(".ply", ".stl", ".obj", ".glb", ".vtp", ".npz"); }

/// Random values of 0, 1 and 2, with a surface at each of `levels`.
Scene noise(VolumeInfo info, const std::vector<double>& levels) {
  Volume volume(std::move(info));
  if (volume.dims.x == 0) volume.dims = {9, 7, 5};
  volume.type = ScalarType::u8;
  std::mt19937 random(1);
  std::generate_n(volume.allocate_voxels(), volume.bytes_per_frame(),
                  [&] { return static_cast<std::byte>(random() % 3); });
  Scene scene{.sources = {{.volume = std::make_shared<Volume>(std::move(volume))}}};
  for (const double level : levels) {
    scene.surfaces().push_back({.level = level, .colour = default_surface_colour(scene.surfaces().size())});
  }
  return scene;
}

class Exporter {
 public:
  explicit Exporter(const testing::BackendPointer& backend = kernels::make_cpu_backend())
      : pipeline_(backend) {}

  std::vector<Mesh> meshes(const Scene& scene) {
    std::vector<Mesh> all(scene.surfaces().size());
    for (size_t surface = 0; surface < all.size(); ++surface)
      all[surface] = pipeline_.mesh(scene, surface, true);
    return all;
  }
  MeshFile save(const Scene& scene, const std::string& extension, const MeshOptions& options = {}) {
    warnings = write_mesh(folder / ("a" + extension), scene, meshes(scene), options, progress);
    return read_mesh_file(folder.read("a" + extension), extension);
  }

  ScratchFolder folder;
  Progress progress;
  std::vector<std::string> warnings;

 private:
  Pipeline pipeline_;
};

/// The scene's own meshes, one after the other, with each position and normal multiplied by `factors`.
MeshFile expected_of(const Scene& scene, const glm::dvec3& factors = glm::dvec3(1)) {
  MeshFile all;
  const std::vector<Mesh> meshes = Exporter().meshes(scene);
  for (size_t surface = 0; surface < meshes.size(); ++surface) {
    const Mesh& mesh = meshes[surface];
    const Colour colour = scene.surfaces()[surface].colour;
    const auto first = static_cast<uint32_t>(all.positions.size());
    for (const auto& [a, b, c] : mesh.faces) all.faces.push_back({first + a, first + b, first + c});
    for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
      const auto [x, y, z] = mesh.normals[vertex];
      all.positions.push_back(mesh.world_position(vertex) * factors);
      all.normals.push_back(glm::normalize(glm::dvec3(x, y, z) * factors));
      all.colours.emplace_back(colour.red, colour.green, colour.blue);
    }
  }
  return all;
}

std::vector<glm::dvec3> corners_of(const MeshFile& file) {
  std::vector<glm::dvec3> corners;
  for (const auto& face : file.faces) {
    for (const uint32_t vertex : face) corners.push_back(file.positions.at(vertex));
  }
  return corners;
}

double distance(const std::vector<glm::dvec3>& these, const std::vector<glm::dvec3>& those) {
  REQUIRE(these.size() == those.size());
  double largest = 0;
  for (size_t i = 0; i < these.size(); ++i) {
    const double apart = glm::distance(these[i], those[i]);
    if (!(apart <= largest)) largest = apart;
  }
  return largest;
}

/// What a slicer would complain of after welding by position: faces with no area, and edges that do not have
/// exactly one face on each side.
size_t flaws_once_welded(const MeshFile& file) {
  const std::vector<glm::dvec3> corners = corners_of(file);
  REQUIRE(corners.size() > 100);
  const auto key = [](const glm::dvec3& from, const glm::dvec3& to) {
    return std::array{from.x, from.y, from.z, to.x, to.y, to.z};
  };
  std::map<std::array<double, 6>, std::array<int, 2>> sides;
  size_t flaws = 0;
  for (size_t first = 0; first < corners.size(); first += 3) {
    const glm::dvec3* corner = &corners[first];
    if (glm::cross(corner[1] - corner[0], corner[2] - corner[0]) == glm::dvec3(0)) ++flaws;
    for (int i = 0; i < 3; ++i) {
      ++sides[key(corner[i], corner[(i + 1) % 3])][0];
      ++sides[key(corner[(i + 1) % 3], corner[i])][1];
    }
  }
  return flaws +
         std::ranges::count_if(sides, [](const auto& edge) { return edge.second != std::array{1, 1}; });
}

TEST_CASE("Each mesh format holds every surface, in world space and in order", "[io]") {
  const std::string extension = any_extension();
  CAPTURE(extension);
  // The last is empty, and the others take several blocks.
  const Scene scene = noise({.dims = {61, 47, 19}, .index_to_world = oblique}, {0.5, 1.25, 7});
  const MeshFile expected = expected_of(scene);
  Exporter exporter;
  const MeshFile file = exporter.save(scene, extension);
  CHECK(expected.faces.size() > 250'000);
  CHECK(distance(corners_of(file), corners_of(expected)) < 2e-5);
  CHECK(exporter.warnings.empty());
  CHECK(exporter.progress.fraction() == 1);
  CHECK_THAT(file.header, !ContainsSubstring("LPS"));
  if (extension == ".stl") return;
  CHECK((file.faces == expected.faces));
  CHECK((file.colours == expected.colours));
  CHECK(distance(file.normals, expected.normals) < 1e-6);
}

TEST_CASE("The vertices alone are a point cloud, and no surface at all is a valid file", "[io]") {
  const std::string extension = any_extension();
  CAPTURE(extension);
  Exporter exporter;
  CHECK(exporter.save(noise({}, {7}), extension).positions.empty());

  const Scene scene = noise({}, {1, 1.5});
  if (extension == ".stl") {
    CHECK_THROWS_AS(exporter.save(scene, extension, {.points = true}), UsageError);
    return;
  }
  const MeshFile file = exporter.save(scene, extension, {.points = true});
  CHECK(file.faces.empty());
  CHECK(distance(file.positions, expected_of(scene).positions) < 1e-12);
  CHECK(distance(file.normals, expected_of(scene).normals) < 1e-6);
}

TEST_CASE("An anatomical mesh is in LPS or RAS, and says which", "[io]") {
  const std::string extension = any_extension();
  const bool is_ras = GENERATE(false, true);
  CAPTURE(extension, is_ras);
  const Scene scene = noise({.index_to_world = oblique, .is_lps = true}, {0.5});
  const MeshFile file =
      Exporter().save(scene, extension, {.space = is_ras ? AnatomicalSpace::ras : AnatomicalSpace::lps});
  // glTF's root node faces the patient forward in either space.
  const MeshFile expected =
      expected_of(scene, is_ras && extension != ".glb" ? glm::dvec3(-1, -1, 1) : glm::dvec3(1));
  CHECK(distance(corners_of(file), corners_of(expected)) < 2e-5);
  if (extension != ".stl") CHECK(distance(file.normals, expected.normals) < 1e-6);

  const std::string space = is_ras ? "RAS" : "LPS";
  if (extension == ".vtp") {
    CHECK_THAT(file.header, ContainsSubstring(R"(Name="SPACE")") &&
                                ContainsSubstring(is_ras ? ">82 65 83 0<" : ">76 80 83 0<"));
  } else {
    CHECK_THAT(file.header, ContainsSubstring(extension == ".npz" ? space : "SPACE=" + space));
  }
  CHECK_THROWS_AS(Exporter().save(noise({}, {0.5}), extension, {.space = AnatomicalSpace::ras}), UsageError);
}

TEST_CASE("STL is in millimetres and glTF in metres, where the units are known", "[io]") {
  Exporter exporter;
  const auto error_at = [&](double scale, const std::string& units, const std::string& extension,
                            bool keep_units = false) {
    const Scene scene = noise({.units = units}, {0.5});
    const MeshFile file = exporter.save(scene, extension, {.keep_units = keep_units});
    return distance(corners_of(file), corners_of(expected_of(scene, glm::dvec3(scale)))) / scale;
  };
  CHECK(error_at(10, "cm", ".stl") < 1e-6);
  CHECK(exporter.folder.read("a.stl").starts_with("isolens UNITS=mm "));
  CHECK(error_at(0.01, "cm", ".glb") < 1e-6);
  CHECK(error_at(1, "cm", ".ply") < 1e-6);
  CHECK(error_at(1, "x\nend_header", ".ply") < 1e-6);
  CHECK(error_at(1, "", ".stl") < 1e-6);
  CHECK(exporter.warnings.empty());

  CHECK(error_at(1e-7, "angstrom", ".stl") < 1e-6);
  CHECK_THAT(exporter.warnings.at(0), ContainsSubstring("--keep-units"));
  CHECK(error_at(1, "angstrom", ".stl", true) < 1e-6);
  CHECK(exporter.folder.read("a.stl").starts_with("isolens UNITS=angstrom "));
  CHECK(exporter.warnings.empty());
}

TEST_CASE("A distant origin costs no precision, or gets a warning", "[io]") {
  const std::string extension = any_extension();
  CAPTURE(extension);
  glm::dmat4 distant = oblique;
  distant[3] = {5e8, -4e6, 0, 1};
  const Scene scene = noise({.index_to_world = distant}, {0.7});
  Exporter exporter;
  const MeshFile file = exporter.save(scene, extension);
  CHECK(exporter.warnings.size() == (extension == ".stl" ? 1 : 0));
  if (extension != ".stl") CHECK(distance(file.positions, expected_of(scene).positions) < 2e-6);

  const Scene vast =
      noise({.index_to_world = {{1e60, 0, 0, 0}, {0, 1e60, 0, 0}, {0, 0, 1e60, 0}, {0, 0, 0, 1}}}, {0.5});
  if (extension == ".stl" || extension == ".glb") {
    CHECK_THROWS_AS(exporter.save(vast, extension), OutputError);
  } else {
    CHECK(distance(exporter.save(vast, extension).positions, expected_of(vast).positions) == 0);
  }
}

TEST_ON_BOTH_BACKENDS("A capped mesh stays watertight when its vertices are welded by position", "[io]") {
  const std::string extension = GENERATE(".stl", ".ply", ".obj", ".glb", ".vtp");
  const glm::dmat4 placement = GENERATE(glm::dmat4(1), oblique);
  std::vector<Scene> scenes;
  for (const auto& levels :
       std::vector<std::vector<double>>{{0.5}, {1}, {1 + 1e-7}, {1 - 3e-6}, {-1}, {0.5, 1, 2}}) {
    scenes.push_back(noise({.index_to_world = placement}, levels));
  }
  scenes.emplace_back(scenes[1]).surfaces()[0].inside = Inside::below;
  scenes.emplace_back(scenes[1]).surfaces()[0].crop = {{1, 2, 0}, {6, 5, 3}};
  scenes.emplace_back(scenes[0]).clip_plane =
      glm::dvec4(1, 1, 0, 0) * glm::inverse(placement) - glm::dvec4(0, 0, 0, 5);
  for (Surface& surface : scenes.emplace_back(noise({.index_to_world = placement}, {0, 1, 2})).surfaces())
    surface.inside = Inside::label;

  Exporter exporter(backend);
  for (size_t i = 0; i < scenes.size(); ++i) {
    CAPTURE(extension, i);
    scenes[i].cap = true;
    const MeshFile exact = expected_of(scenes[i]);
    const MeshFile file = exporter.save(scenes[i], extension);
    CHECK(flaws_once_welded(exact) > 0);
    CHECK(flaws_once_welded(file) == 0);
    CHECK(distance(corners_of(file), corners_of(exact)) < (placement == oblique ? 4e-3 : 2e-4));
  }
}

TEST_CASE("Caps stay flat and inside the box, and .npz holds the exact mesh", "[io]") {
  Scene scene = noise({}, {-1});
  scene.cap = true;
  for (const glm::dvec3& position : Exporter().save(scene, ".stl").positions) {
    const glm::dvec3 depth = glm::min(position, glm::dvec3(8, 6, 4) - position);
    REQUIRE(std::min({depth.x, depth.y, depth.z}) == 0);
  }
  CHECK(distance(Exporter().save(scene, ".npz").positions, expected_of(scene).positions) == 0);
}

TEST_CASE("A full disk or a cancelled export leaves the earlier mesh file whole", "[io]") {
  const std::string name = "a" + any_extension();
  const Scene scene = noise({}, {0.5});
  Exporter exporter;
  const auto write = [&] {
    write_mesh(exporter.folder / name, scene, exporter.meshes(scene), {}, exporter.progress);
  };
  write();
  const size_t size = exporter.folder.read(name).size();
  exporter.folder.write(name, "earlier");
  for (const size_t limit : {size_t{0}, size / 2, size - 1}) {
    std::string message;
    try {
      const FileSizeLimit full_disk(limit);
      write();
    } catch (const OutputError& error) {
      message = error.what();
    }
    CHECK_THAT(message, ContainsSubstring(name + ": File too large"));
  }
  exporter.progress.cancel();
  CHECK_THROWS_AS(write(), Cancelled);
  CHECK(exporter.folder.read(name) == "earlier");
  CHECK(exporter.folder.entries() == 1);
}

TEST_CASE("An unknown mesh extension is wrong usage, and writes nothing", "[io]") {
  CHECK(mesh_format_for("a.Stl").name == "STL");
  Exporter exporter;
  CHECK_THROWS_WITH(exporter.save(noise({}, {0.5}), ".xyz"),
                    ContainsSubstring("a.xyz") && ContainsSubstring(".ply .stl .obj"));
  CHECK(exporter.folder.entries() == 0);
}

}  // namespace
}  // namespace isolens::test
