#include "render/coarse_scene.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <utility>

#include "base/chunks.h"
#include "scene/sources.h"
#include "volume/positions.h"

namespace isolens {
namespace {

size_t count_of(const glm::ivec3& dims) { return static_cast<size_t>(dims.x) * dims.y * dims.z; }

/// This is the unit of a surface's smoothing. On a stretched grid it is a mean step.
double finest_spacing(const Volume& volume) {
  const glm::dmat3 axes(volume.index_to_world);
  return std::min({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])});
}

/// Boxes grow along their shortest side in the world, and leave every axis a few voxels.
glm::ivec3 box_sides(const Volume& volume, size_t max_voxels) {
  constexpr int least_side = 8;
  glm::ivec3 box(1);
  const auto length = [&](int axis) {
    return box[axis] * glm::length(glm::dvec3(volume.index_to_world[axis]));
  };
  while (count_of(volume.dims / box) > max_voxels) {
    int shortest = -1;
    for (int axis = 0; axis < 3; ++axis) {
      if (volume.dims[axis] / (box[axis] + 1) < least_side) continue;
      if (shortest < 0 || length(axis) < length(shortest)) shortest = axis;
    }
    if (shortest < 0) break;
    ++box[shortest];
  }
  return box;
}

struct Tap {
  size_t index;
  double weight;
};
using Taps = std::vector<Tap>;

/// The fine voxels under each coarse one. The first and the last coincide, so that open borders stay in
/// place.
std::vector<Taps> taps_along(int fine, int coarse, bool picks) {
  const double spacing = coarse > 1 ? (fine - 1.0) / (coarse - 1) : 1;
  const double reach = picks ? 0 : spacing / 2;
  std::vector<Taps> all(coarse);
  for (int index = 0; index < coarse; ++index) {
    const double from = std::max(index * spacing + 0.5 - reach, 0.0);
    const double to = std::min<double>(index * spacing + 0.5 + reach, fine);
    for (auto voxel = static_cast<size_t>(from); all[index].empty() || static_cast<double>(voxel) < to;
         ++voxel) {
      const auto start = static_cast<double>(voxel);
      all[index].push_back(
          {voxel, picks ? 1 : (std::min(start + 1, to) - std::max(start, from)) / (to - from)});
    }
  }
  return all;
}

/// Averages the fine rows under one coarse row. The result still has a value for each fine column.
template <class Stored>
void average_rows(const kernels::Voxels& fine, const Taps& slices, const Taps& rows,
                  std::vector<double>& sums) {
  sums.assign(fine.dims.x, 0);
  for (const Tap& slice : slices) {
    for (const Tap& row : rows) {
      const Stored* values =
          static_cast<const Stored*>(fine.data) + (slice.index * fine.dims.y + row.index) * fine.dims.x;
      const double weight = slice.weight * row.weight;
      for (size_t x = 0; x < sums.size(); ++x) sums[x] += weight * kernels::to_real(values[x]);
    }
  }
}

/// The coarse voxels lie evenly among the fine ones' indices, and so are as stretched as those.
std::shared_ptr<const GridStretch> coarse_stretch(const Volume& fine, const glm::ivec3& dims) {
  if (!fine.stretch) return nullptr;
  auto stretch = std::make_shared<GridStretch>();
  for (int axis = 0; axis < 3; ++axis) {
    const double ratio = (fine.dims[axis] - 1.0) / (dims[axis] - 1);
    for (int voxel = 0; voxel < dims[axis]; ++voxel)
      stretch->places[axis].push_back(
          static_cast<float>(fine.stretch->along(axis).place_of(voxel * ratio) / ratio));
  }
  return stretch;
}

template <class Stored>
void store(std::byte*& out, double value) {
  const auto stored = static_cast<Stored>(value);
  std::memcpy(std::exchange(out, out + sizeof(stored)), &stored, sizeof(stored));
}

/// `shown` is one of the scene's items.
template <class Kind>
void move_to_coarse(Scene& scene, Kind& shown, const std::shared_ptr<const Volume>& coarse) {
  if (shown.crop != kernels::CropBox{}) {
    const glm::dmat4 to_coarse =
        glm::inverse(coarse->index_to_world) * scene.volume(shown.source)->index_to_world;
    const auto nearest = [&](const kernels::Int3& voxel) {
      const glm::dvec3 index(to_coarse * glm::dvec4(voxel.x, voxel.y, voxel.z, 1));
      const glm::ivec3 within(glm::clamp(glm::round(index), glm::dvec3(0), glm::dvec3(coarse->dims - 1)));
      return kernels::Int3{within.x, within.y, within.z};
    };
    shown.crop = {nearest(shown.crop.first), nearest(shown.crop.last)};
  }
  // The fine volume stays in the list, since the camera frames it.
  const auto listed = std::ranges::find(scene.sources, coarse, &SceneSource::volume);
  shown.source = listed == scene.sources.end() ? add_source(scene, coarse) : listed->id;
  shown.frame = 0;
}

}  // namespace

std::shared_ptr<const Volume> coarse_volume(const Scene& scene, const Surface& surface, size_t max_voxels) {
  const Volume& fine = *scene.volume(surface.source);
  const glm::ivec3 box = box_sides(fine, max_voxels);
  if (box == glm::ivec3(1)) return nullptr;
  const bool picks = surface.inside == Inside::label;
  const bool is_wide = picks || fine.type == ScalarType::f64;

  auto coarse = std::make_shared<Volume>();
  coarse->name = fine.name;
  coarse->dims = fine.dims / box;
  coarse->type = is_wide ? ScalarType::f64 : ScalarType::f32;
  coarse->slope = fine.slope;
  coarse->intercept = fine.intercept;
  std::byte* const voxels = coarse->allocate_voxels();
  coarse->index_to_world = fine.index_to_world;
  coarse->stretch = coarse_stretch(fine, coarse->dims);
  std::array<std::vector<Taps>, 3> taps;
  for (int axis = 0; axis < 3; ++axis) {
    taps[axis] = taps_along(fine.dims[axis], coarse->dims[axis], picks);
    if (box[axis] > 1) coarse->index_to_world[axis] *= (fine.dims[axis] - 1.0) / (coarse->dims[axis] - 1);
  }

  const FrameVoxels frame = fine.load_frame(surface.frame);
  for_each_chunk(coarse->dims.z, 1, [&](size_t z, size_t) {
    std::byte* out = voxels + coarse->bytes_per_frame() / coarse->dims.z * z;
    std::vector<double> sums;
    for (const Taps& rows : taps[1]) {
      kernels::with_stored_type(fine.type, [&]<class Stored>(Stored) {
        average_rows<Stored>(frame.voxels(), taps[2][z], rows, sums);
      });
      for (const Taps& columns : taps[0]) {
        double mean = 0;
        for (const Tap& column : columns) mean += column.weight * sums[column.index];
        (is_wide ? store<double> : store<float>)(out, mean);
      }
    }
  });
  return coarse;
}

void show_coarse(Scene& scene, size_t surface, const std::shared_ptr<const Volume>& coarse) {
  if (!coarse) return;
  Surface& shown = scene.surfaces().at(surface);
  shown.smoothing *= finest_spacing(*scene.volume(shown.source)) / finest_spacing(*coarse);
  move_to_coarse(scene, shown, coarse);
}

void show_coarse_rendering(Scene& scene, size_t rendering, const std::shared_ptr<const Volume>& coarse) {
  if (!coarse) return;
  VolumeRendering& shown = scene.renderings().at(rendering);
  const double growth = smallest_spacing(*coarse) / smallest_spacing(*scene.volume(shown.source));
  for (TransferPoint& point : shown.transfer) {
    if (shown.mode == VolumeMode::composite) point.opacity = 1 - std::pow(1 - point.opacity, growth);
  }
  move_to_coarse(scene, shown, coarse);
}

}  // namespace isolens
