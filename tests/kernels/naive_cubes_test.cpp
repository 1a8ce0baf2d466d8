// Marching cubes against an implementation that visits every cell in turn, in doubles.
#include <algorithm>
#include <array>
#include <limits>
#include <map>

#include "kernels/shared/cubes/cell_table.h"
#include "tests/kernels/meshes.h"
#include "tests/support/backends.h"
#include "tests/support/repeatable.h"

using namespace isolens::testing;

namespace {

using EdgeKey = std::array<int, 4>;
using Triangle = std::array<EdgeKey, 3>;

class NaiveCubes {
 public:
  NaiveCubes(const Voxels& voxels, const SurfaceOptions& options) : voxels_(voxels), options_(options) {
    for (int z = -1; z < voxels.dims.z; ++z) {
      for (int y = -1; y < voxels.dims.y; ++y) {
        for (int x = -1; x < voxels.dims.x; ++x) add_cell({x, y, z});
      }
    }
    std::ranges::sort(triangles);
  }

  /// Returns how far along its edge a vertex lies, or nothing for a vertex of a cap.
  std::optional<double> fraction(const EdgeId& edge) const {
    const Int3 upper = edge.voxel + along(edge.axis, 1);
    if (!is_present(edge.voxel) || !is_present(upper)) return std::nullopt;
    if (options_.inside == Inside::label || !is_finite(value(edge.voxel) - value(upper))) return 0.5;
    return (options_.level - value(edge.voxel)) / (value(upper) - value(edge.voxel));
  }

  std::vector<Triangle> triangles;

 private:
  double value(Int3 voxel) const {
    return with_stored_type(voxels_.type, [&]<class Stored>(Stored) {
      const Stored stored =
          static_cast<const Stored*>(voxels_.data)[BrickGrid::of(voxels_.dims).offset(voxel)];
      return static_cast<double>(to_real(stored)) * voxels_.slope + voxels_.intercept;
    });
  }

  bool is_present(Int3 voxel) const {
    return smallest(voxel) >= 0 && smallest(voxels_.dims - voxel) > 0 &&
           smallest(voxel - options_.crop.first) >= 0 && largest(voxel - options_.crop.last) <= 0 &&
           (!options_.clip || (*options_.clip)(convert<float>(voxel)) >= 0);
  }

  bool is_high(Int3 voxel) const {
    if (!is_present(voxel)) return options_.inside == Inside::below;
    return options_.inside == Inside::label ? value(voxel) == options_.level : value(voxel) >= options_.level;
  }

  void add_cell(Int3 cell) {
    int cell_case = 0;
    for (int corner = 0; corner < 8; ++corner) {
      const Int3 voxel = cell + corner_step(corner);
      if (is_present(voxel) ? options_.drop_nan && std::isnan(value(voxel)) : !options_.cap) return;
      cell_case |= is_high(voxel) ? 1 << corner : 0;
    }
    const CellTriangles& entry = cell_table().cases[cell_case];
    for (uint32_t i = 0; i < entry.count; ++i) {
      Triangle& triangle = triangles.emplace_back();
      for (int corner = 0; corner < 3; ++corner) {
        const uint32_t place =
            edge_of_corner(entry.triangles[i], options_.inside == Inside::below ? 2 - corner : corner);
        for (int edge = 0; edge < 24; ++edge) {
          const Int3 lower = cell + corner_step(edge % 8);
          if (edge_place(corner_step(edge % 8), edge / 8) == place)
            triangle[corner] = {lower.x, lower.y, lower.z, edge / 8};
        }
      }
    }
  }

  Voxels voxels_;
  SurfaceOptions options_;
};

void check_against_naive(Backend& backend, const Voxels& voxels, const SurfaceOptions& options) {
  const HostMesh mesh = extract(backend, voxels, options);
  const NaiveCubes naive(voxels, options);
  std::vector<bool> is_used(mesh.positions.size());
  const auto key = [&](uint32_t vertex) {
    is_used.at(vertex) = true;
    const auto& [voxel, axis] = mesh.edges[vertex];
    return EdgeKey{voxel.x, voxel.y, voxel.z, axis};
  };
  std::vector<Triangle> triangles;
  triangles.reserve(mesh.faces.size());
  for (const Face& face : mesh.faces) triangles.push_back({key(face.x), key(face.y), key(face.z)});
  std::ranges::sort(triangles);
  CHECK((triangles == naive.triangles));
  CHECK(std::ranges::count(is_used, false) == 0);
  CHECK(mesh.is_sound());

  double worst = 0;
  for (size_t i = 0; i < mesh.positions.size(); ++i) {
    const EdgeId& edge = mesh.edges[i];
    if (const auto fraction = naive.fraction(edge)) {
      const Double3 error =
          convert<double>(mesh.positions[i]) - convert<double>(edge.voxel) - along(edge.axis, *fraction);
      worst = std::max(worst, std::sqrt(dot(error, error)));
    }
  }
  CHECK(worst < 1e-5);
}

/// The values are small whole numbers, with a constant part so that some bricks are uniform. Floats get a few
/// NaN.
template <class Stored>
Grid<Stored> random_grid(Random& random, Int3 dims, ScalarType type) {
  const int calm_beyond = random.between(0, dims.x + 20);
  const int calm_value = random.between(0, 4);
  return make_grid<Stored>(
      dims,
      [&](Int3 voxel) {
        const int value = voxel.x > calm_beyond ? calm_value : random.between(0, 4);
        const bool is_hole = random.between(0, 40) == 0 && voxel.x <= calm_beyond;
        if constexpr (std::is_same_v<Stored, Half>) {
          constexpr std::array<uint16_t, 5> minus_two_to_two{0xc000, 0xbc00, 0x8000, 0x3c00, 0x4000};
          return Half{is_hole ? uint16_t{0x7e00} : minus_two_to_two[value]};
        } else if constexpr (std::is_floating_point_v<Stored>) {
          return is_hole ? std::numeric_limits<Stored>::quiet_NaN() : static_cast<Stored>(value - 2);
        } else {
          return std::is_signed_v<Stored> ? value - 2 : value;
        }
      },
      type);
}

SurfaceOptions random_options(Random& random, const Voxels& voxels) {
  SurfaceOptions options{
      .inside = static_cast<Inside>(random.between(0, 2)), .cap = random.coin(), .drop_nan = random.coin()};
  const double stored_level =
      options.inside == Inside::label ? random.between(0, 2) : random.between(1, 8) / 4.0;
  options.level = stored_level * voxels.slope + voxels.intercept;
  if (random.coin()) {
    options.crop.first = {random.between(0, voxels.dims.x / 2), random.between(0, 3), random.between(0, 9)};
    options.crop.last =
        options.crop.first + Int3{random.between(0, 60), random.between(0, 20), random.between(0, 20)};
  }
  if (random.coin()) {
    const Float3 slope{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)};
    options.clip = LinearForm{slope, -dot(slope, convert<float>(voxels.dims) * 0.5F)};
  }
  return options;
}

}  // namespace

TEST_ON_BOTH_BACKENDS("A side of two gives the naive open mesh", "[cubes]") {
  for (const Int3 dims : {Int3{2, 9, 5}, Int3{35, 2, 4}, Int3{6, 11, 2}, Int3{2, 2, 2}}) {
    check_against_naive(*backend, noise(dims, 1).voxels(), {.level = 0.5});
  }
}

TEST_ON_BOTH_BACKENDS("Bricks inside the volume give the naive mesh, even with every edge crossed",
                      "[cubes]") {
  const Int3 dims{3 * brick_length, 3 * brick_side, 3 * brick_side};
  check_against_naive(*backend, noise(dims, 2).voxels(), {.level = 0.5});
  const auto chequered =
      make_grid<uint8_t>(dims, [](Int3 voxel) { return (voxel.x + voxel.y + voxel.z) % 2; }, ScalarType::u8);
  check_against_naive(*backend, chequered.voxels(), {.level = 0.5});
}

TEST_ON_BOTH_BACKENDS("Every stored type, scaling and option agrees with naive marching cubes", "[cubes]") {
  for (int seed = 0; seed < 270; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const auto type = static_cast<ScalarType>(seed % 9);
    with_stored_type(type, [&]<class Stored>(Stored) {
      const auto grid = random_grid<Stored>(
          random, {random.between(2, 100), random.between(2, 20), random.between(2, 20)}, type);
      Voxels voxels = grid.voxels();
      voxels.slope = std::array{1.0, 0.5, -4.0}[random.between(0, 2)];
      voxels.intercept = random.coin() ? -1024 : 0;
      check_against_naive(*backend, voxels, random_options(random, voxels));
    });
  }
}

TEST_ON_BOTH_BACKENDS("Values that a float cannot tell apart keep their surface", "[cubes]") {
  Random random(1);
  const auto large = make_grid<uint32_t>(
      {35, 6, 9}, [&](Int3 /*voxel*/) { return 0xfffffff0U + random.between(0, 15); }, ScalarType::u32);
  check_against_naive(*backend, large.voxels(), {.level = 0xfffffff7U + 0.25});
  const auto close = make_grid<double>(
      {35, 6, 9}, [&](Int3 /*voxel*/) { return 1e200 + random.between(0, 15) * 1e190; }, ScalarType::f64);
  check_against_naive(*backend, close.voxels(), {.level = 1e200 + 7.5e190});
  const auto words = make_grid<uint16_t>(
      {35, 6, 9}, [&](Int3 /*voxel*/) { return 65530 + random.between(0, 5); }, ScalarType::u16);
  check_against_naive(*backend, words.voxels(), {.level = 65532.3});
}
