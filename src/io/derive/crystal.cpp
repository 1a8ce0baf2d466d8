#include "io/derive/crystal.h"

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <gemmi/symmetry.hpp>
#include <glm/common.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/matrix.hpp>

#include "base/chunks.h"
#include "io/decode/message.h"
#include "io/decode/stored_array.h"
#include "kernels/shared/filters/sample_voxels.h"
#include "volume/levels/typed_level.h"
#include "volume/sources/computed_source.h"

namespace isolens {
namespace {

glm::i64vec3 wrapped(const glm::i64vec3& voxel, const glm::i64vec3& dims) {
  return (voxel % dims + dims) % dims;
}

/// Checks the size, and allocates the voxels.
Volume volume_on_grid(VolumeInfo info, const glm::dvec3& dims) {
  const glm::u64vec3 sides = glm::min(dims, glm::dvec3(2.0 * max_volume_side));
  require_memory(checked_size({.element = {.size = kernels::size_of(info.type)},
                               .sizes = {sides.x, sides.y, sides.z, 1ULL * info.frames}}));
  info.dims = sides;
  Volume volume(std::move(info));
  volume.allocate_voxels();
  return volume;
}

/// A symmetry operation, in voxels.
struct GridOperation {
  std::array<glm::i64vec3, 3> rows;
  glm::i64vec3 shift;

  glm::i64vec3 operator()(const glm::i64vec3& voxel) const {
    glm::i64vec3 moved = shift;
    for (int row = 0; row < 3; ++row)
      moved[row] += rows[row].x * voxel.x + rows[row].y * voxel.y + rows[row].z * voxel.z;
    return moved;
  }
};

/// The identity comes first.
std::vector<GridOperation> operations_of(const CrystalGrid& crystal) {
  const gemmi::SpaceGroup& group = gemmi::get_spacegroup_by_number(crystal.space_group);
  const glm::i64vec3 sampling = crystal.sampling;
  const auto exactly = [&](int64_t above, int64_t below) {
    if (above % below != 0)
      refuse("its grid of {}x{}x{} in a cell does not suit the space group {}", sampling.x, sampling.y,
             sampling.z, group.xhm());
    return above / below;
  };
  std::vector<GridOperation> operations;
  for (const gemmi::Op operation : group.operations()) {
    GridOperation& on_grid = operations.emplace_back();
    for (int row = 0; row < 3; ++row) {
      on_grid.shift[row] = exactly(operation.tran[row] * sampling[row], gemmi::Op::DEN);
      for (int column = 0; column < 3; ++column)
        on_grid.rows[row][column] =
            exactly(operation.rot[row][column] * sampling[row], gemmi::Op::DEN * sampling[column]);
    }
  }
  return operations;
}

/// Returns the value of the first copy of a voxel that the file holds, or NaN.
double value_by_symmetry(const kernels::Voxels& stored, const CrystalGrid& crystal,
                         std::span<const GridOperation> operations, const glm::i64vec3& voxel) {
  for (const GridOperation& operation : operations) {
    const glm::ivec3 copy = wrapped(operation(voxel) - glm::i64vec3(crystal.start), crystal.sampling);
    if (copy.x >= stored.dims.x || copy.y >= stored.dims.y || copy.z >= stored.dims.z) continue;
    if (const double value = kernels::voxel_value(stored, {copy.x, copy.y, copy.z}); !std::isnan(value))
      return value;
  }
  return NAN;
}

/// Compares some stored voxels with those of their copies that are stored too.
bool has_symmetry(const kernels::Voxels& stored, const CrystalGrid& crystal,
                  std::span<const GridOperation> operations) {
  constexpr int samples_across = 24;
  // Unrelated values differ by 1.4 times their deviation, and true copies only by rounding.
  constexpr double most_share_of_variance = 0.1;
  const glm::ivec3 dims(stored.dims.x, stored.dims.y, stored.dims.z);
  const glm::ivec3 step = dims / samples_across + 1;
  const IndexBox samples{.dims = (dims - 1) / step + 1};
  double count = 0;
  double sum = 0;
  double squares = 0;
  double squared_differences = 0;
  for (size_t sample = 0; sample < samples.count(); ++sample) {
    const glm::ivec3 voxel = samples.voxel_at(sample) * step;
    const double value = kernels::voxel_value(stored, {voxel.x, voxel.y, voxel.z});
    const double difference =
        value - value_by_symmetry(stored, crystal, operations.subspan(1), voxel + crystal.start);
    if (!std::isfinite(difference)) continue;
    count += 1;
    sum += value;
    squares += value * value;
    squared_differences += difference * difference;
  }
  return squared_differences == 0 ||
         squared_differences < most_share_of_variance * (squares - sum * sum / count);
}

std::vector<Atom> repeated_atoms(const VolumeInfo& cell, const glm::ivec3& repeats) {
  constexpr double most_atoms = 5e6;
  if (static_cast<double>(cell.atoms.size()) * repeats.x * repeats.y * repeats.z > most_atoms)
    refuse("its supercell would have over 5 million atoms");
  const glm::dmat3 edges = glm::dmat3(glm::scale(cell.index_to_world, glm::dvec3(cell.dims)));
  std::vector<Atom> atoms;
  for (int copy = 0; !cell.atoms.empty() && copy < repeats.x * repeats.y * repeats.z; ++copy) {
    const glm::ivec3 place(copy % repeats.x, copy / repeats.x % repeats.y, copy / repeats.x / repeats.y);
    for (const Atom& atom : cell.atoms)
      atoms.push_back({atom.atomic_number, atom.position + edges * glm::dvec3(place)});
  }
  return atoms;
}

}  // namespace

bool is_known_space_group(int number) {
  return number > 0 && gemmi::find_spacegroup_by_number(number) != nullptr;
}

Volume whole_cell(const Volume& volume, const Progress& progress) {
  if (volume.is_periodic || !volume.crystal) return Volume(volume, volume.voxel_source());
  const CrystalGrid& crystal = *volume.crystal;
  const std::vector<GridOperation> operations = operations_of(crystal);
  VolumeInfo info = with_real_values(volume);
  info.type = ScalarType::f32;
  info.index_to_world = glm::translate(volume.index_to_world, -glm::dvec3(crystal.start));
  info.is_periodic = true;
  info.crystal = CrystalGrid{crystal.space_group, crystal.sampling};
  Volume cell = volume_on_grid(std::move(info), crystal.sampling);
  auto* const values = reinterpret_cast<float*>(cell.owned_bytes().get());
  const size_t area = static_cast<size_t>(cell.dims.x) * cell.dims.y;
  for (int frame = 0; frame < cell.frames; ++frame) {
    const FrameVoxels stored = volume.load_frame(frame, progress);
    // Phenix writes the number of the standard setting for a map in any other.
    if (frame == 0 && !has_symmetry(stored.voxels(), crystal, operations))
      cell.warnings.push_back(
          fmt::format("its voxels lack the symmetry of {}, which its header names, so it is likely to be "
                      "wrong where that has filled it in",
                      gemmi::get_spacegroup_by_number(crystal.space_group).xhm()));
    for_each_chunk(cell.dims.z, 1, [&](size_t z, size_t /*end*/) {
      progress.check();
      float* next = values + frame * cell.voxels_per_frame() + z * area;
      for (glm::i64vec3 voxel(0, 0, z); voxel.y < cell.dims.y; ++voxel.y) {
        for (voxel.x = 0; voxel.x < cell.dims.x; ++voxel.x)
          *next++ = static_cast<float>(value_by_symmetry(stored.voxels(), crystal, operations, voxel));
      }
    });
  }
  const double filled = static_cast<double>(cell.statistics(0, progress).finite_count) /
                        static_cast<double>(cell.voxels_per_frame());
  if (filled < 1) {
    cell.warnings.push_back(
        fmt::format("even with its symmetry, it covers only {:.3g}% of its cell, and the rest has no values",
                    100 * filled));
    cell.has_mask = true;
  }
  return cell;
}

Volume box_of_crystal(const Volume& cell, const IndexBox& box, const Progress& progress) {
  VolumeInfo info = cell;
  info.index_to_world = glm::translate(cell.index_to_world, glm::dvec3(box.first));
  info.is_periodic = false;
  if (info.crystal) info.crystal->start += box.first;
  Progress unreported;
  for (int frame = 0; frame < cell.frames; ++frame)
    info.cell_spreads.push_back(compute_spread(cell, frame, unreported));
  Volume part = volume_on_grid(std::move(info), box.dims);
  std::byte* const voxels = part.owned_bytes().get();
  const size_t size = kernels::size_of(cell.type);
  for (int frame = 0; frame < cell.frames; ++frame) {
    const FrameVoxels whole = cell.stream_frame(frame, progress);
    for_each_chunk(box.dims.z, 1, [&](size_t z, size_t /*end*/) {
      std::byte* next = voxels + frame * part.bytes_per_frame() + z * box.dims.y * box.dims.x * size;
      for (int y = 0; y < box.dims.y; ++y) {
        for (int x = 0; x < box.dims.x;) {
          const glm::i64vec3 from = wrapped(box.first + glm::ivec3(x, y, z), cell.dims);
          const int run = std::min(box.dims.x - x, cell.dims.x - static_cast<int>(from.x));
          std::memcpy(next,
                      whole.bytes().get() + ((from.z * cell.dims.y + from.y) * cell.dims.x + from.x) * size,
                      run * size);
          next += run * size;
          x += run;
        }
      }
    });
  }
  return part;
}

IndexBox voxels_covering(const VolumeInfo& cell, const glm::dvec3& low, const glm::dvec3& high) {
  const glm::dmat4 to_index = glm::inverse(cell.index_to_world);
  glm::dvec3 first(HUGE_VAL);
  glm::dvec3 last(-HUGE_VAL);
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec3 place =
        to_index * glm::dvec4(glm::mix(low, high, glm::bvec3(corner & 1, corner & 2, corner & 4)), 1);
    first = glm::min(first, glm::floor(place));
    last = glm::max(last, glm::ceil(place));
  }
  if (!glm::all(glm::lessThan(glm::max(-first, last), glm::dvec3(max_volume_side))))
    refuse("the part of its crystal that is asked for lies too far out");
  return {first, last - first + 1.0};
}

Volume supercell_of(const Volume& cell, const glm::ivec3& repeats, const Progress& progress) {
  if (cell.stretch) refuse("its voxels lie at uneven distances, so it cannot be repeated");
  std::vector<Atom> atoms = repeated_atoms(cell, repeats);
  Volume volume = box_of_crystal(cell, {.dims = cell.dims * repeats}, progress);
  volume.atoms = std::move(atoms);
  volume.is_periodic = true;
  volume.repeats = repeats;
  return volume;
}

}  // namespace isolens
