// Real files, against the answers in their folder's expected.json.
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cstdlib>
#include <glm/geometric.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include "mesh/measures.h"
#include "render/backend_choice.h"
#include "render/pipeline.h"
#include "tests/io/fixtures.h"

namespace isolens::test {
namespace {

using Catch::Approx;
using nlohmann::json;

void check_volume(const Volume& volume, const json& expected) {
  for (int axis = 0; axis < 3; ++axis) CHECK(volume.dims[axis] == expected.at("dims").at(axis).get<int>());
  CHECK(volume.frames == expected.value("frames", 1));

  const Statistics found = volume.statistics();
  const double margin = 1e-6 * std::max(std::abs(found.min), std::abs(found.max));
  CHECK(found.min == Approx(expected.at("min").get<double>()).epsilon(0).margin(margin));
  CHECK(found.max == Approx(expected.at("max").get<double>()).epsilon(0).margin(margin));
  CHECK(found.mean == Approx(expected.at("mean").get<double>()).epsilon(0).margin(margin));

  // The places of a rectilinear grid show in the bounds of its surface.
  if (expected.contains("coordinates")) return;
  const json& rows = expected.at("index_to_world");
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 4; ++column) {
      const double number = rows.is_null() ? double(row == column) : rows.at(row).at(column).get<double>();
      const double length = glm::length(glm::dvec3(volume.index_to_world[column]));
      CHECK(volume.index_to_world[column][row] == Approx(number).margin(1e-5 * length));
    }
  }
}

/// Area depends on the diagonals that split each polygon, and most so where the surface is blocky.
double area_tolerance(const Volume& volume) {
  const std::vector<double> values = values_of(volume);
  const bool is_binary = std::ranges::all_of(values, [&](double value) {
    return value == volume.statistics().min || value == volume.statistics().max;
  });
  return is_binary || volume.voxels_per_frame() < 2000 ? 0.06 : 0.02;
}

void check_surface(const std::shared_ptr<const Volume>& volume, const json& expected) {
  Scene scene = make_scene(volume);
  scene.wrap = false;
  scene.surfaces() = {{.level = expected.at("level").get<double>()}};
  const Mesh mesh = Pipeline(open_backend({.kind = BackendChoice::Kind::cpu}).backend).mesh(scene, 0);
  CHECK(mesh.positions.size() == expected.at("crossings").get<size_t>());
  if (expected.contains("triangles")) CHECK(mesh.faces.size() == expected.at("triangles").get<size_t>());

  const MeshMeasures measures = measure(mesh);
  CHECK(measures.area == Approx(expected.at("area").get<double>()).epsilon(area_tolerance(*volume)));
  REQUIRE(measures.bounds);
  const double margin = 1e-5 * bounding_sphere(scene).radius;
  for (int corner = 0; corner < 2; ++corner) {
    for (int axis = 0; axis < 3; ++axis) {
      const double bound = expected.at("bounds").at(corner).at(axis).get<double>();
      CHECK((*measures.bounds)[corner][axis] == Approx(bound).margin(margin));
    }
  }
}

struct RealFiles {
  std::filesystem::path folder;
  json entries;
};

/// Skips the test unless the variable names a folder.
RealFiles real_files(const char* variable) {
  const char* const folder = std::getenv(variable);
  if (folder == nullptr || *folder == '\0') SKIP(variable << " is not set");
  RealFiles files{folder, json::parse(std::ifstream(std::filesystem::path(folder) / "expected.json"))};
  REQUIRE_FALSE(files.entries.empty());
  return files;
}

/// Whether an entry gives the values and the placement of a regular grid, in a format that is read.
bool is_readable_grid(const json& expected) {
  return expected.contains("index_to_world") && expected.contains("mean");
}

TEST_CASE("Real volumes give their expected values and surfaces", "[io][volumes]") {
  const RealFiles files = real_files("ISOLENS_VOLUMES_DIR");
  for (const auto& entry : files.entries.items()) {
    DYNAMIC_SECTION(entry.key()) {
      const auto volume = open((files.folder / entry.key()).string());
      check_volume(*volume, entry.value());
      check_surface(volume, entry.value());
    }
  }
}

TEST_CASE("Files from the field give their expected values and surfaces", "[io][field]") {
  const RealFiles files = real_files("ISOLENS_FIELD_DIR");
  const auto is_checked = [](const json& expected) {
    // Other tests check the labels of segmentations, and models with their maps.
    return is_readable_grid(expected) ||
           (!expected.contains("labels") && !expected.contains("residues") && !expected.contains("maps"));
  };
  for (const auto& entry : files.entries.items()) {
    const json& expected = entry.value();
    if (!is_checked(expected)) continue;
    DYNAMIC_SECTION(entry.key()) {
      const auto volume = open((files.folder / entry.key()).string());
      check_volume(*volume, expected);
      if (expected.contains("resolutions"))
        CHECK(volume->stored_resolutions.size() == expected.at("resolutions").size());
      if (expected.contains("array")) CHECK(volume->array_name == expected.at("array").get<std::string>());
      if (expected.contains("level")) check_surface(volume, expected);
      if (expected.contains("atoms")) CHECK(volume->atoms.size() == expected.at("atoms").get<size_t>());
    }
  }
}

}  // namespace
}  // namespace isolens::test
