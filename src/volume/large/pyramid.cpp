#include "volume/large/pyramid.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <utility>

#include "base/main_axis.h"
#include "volume/frame_cache.h"
#include "volume/large/picked_source.h"

namespace isolens {
namespace {

/// The overviews of this many channels are held at once.
constexpr size_t kept_overviews = 4;
/// An overview is quick to read if it comes from a resolution of at most this many times its own limit.
constexpr size_t quick_overviews = 8;

/// Keeps the frames of an overview, which may have taken long to read.
class KeptSource final : public VoxelSource {
 public:
  KeptSource(const Volume& volume, size_t most_bytes)
      : VoxelSource(volume), base_(volume.voxel_source()), frames_(most_bytes) {}

  void read(const FrameId& frame, const IndexBox& box, std::byte* destination,
            const Progress& progress) const override {
    copy_box(read_frame(frame, progress).get(), box, destination);
  }
  SharedBytes read_frame(const FrameId& frame, const Progress& progress) const override {
    return frames_.get({revision(), static_cast<uint64_t>(frame.number)}, frame_size(), progress,
                       [&] { return base_->read_frame(frame, progress); });
  }
  glm::ivec3 chunk_dims(int /*resolution*/) const override { return dims(); }
  bool is_on_demand() const override { return base_->is_on_demand(); }
  uint64_t revision() const override { return base_->revision(); }

 private:
  std::shared_ptr<const VoxelSource> base_;
  mutable FrameCache frames_;
};

glm::ivec3 dims_at(const Volume& volume, const glm::ivec3& shift) { return ((volume.dims - 1) >> shift) + 1; }

/// Writers round an odd size either way.
bool is_as_fine(int stored, int wanted) { return stored >= wanted - 1; }

/// Returns the coarsest stored resolution that is as fine as `dims` along their longest axis.
int stored_resolution_for(const Volume& volume, const glm::ivec3& dims) {
  const int axis = main_axis_of(glm::dvec3(dims));
  int resolution = 0;
  while (resolution < std::ssize(volume.coarser_resolutions) &&
         is_as_fine(volume.resolution(resolution + 1).dims[axis], dims[axis]))
    ++resolution;
  return resolution;
}

/// Halves the axes with the shortest voxels, and those that the stored pyramid halves.
glm::ivec3 next_shift(const Volume& volume, const glm::ivec3& shift, int block_side) {
  constexpr double nearly_cubic = 1.5;
  const glm::ivec3 dims = dims_at(volume, shift);
  glm::dvec3 spacing(HUGE_VAL);
  for (int axis = 0; axis < 3; ++axis) {
    if (dims[axis] > block_side / 4)
      spacing[axis] = std::ldexp(glm::length(volume.index_to_world[axis]), shift[axis]);
  }
  const double shortest = std::min({spacing.x, spacing.y, spacing.z});
  glm::ivec3 next = shift + glm::ivec3(glm::lessThan(spacing, glm::dvec3(nearly_cubic * shortest)));
  const glm::ivec3 stored = volume.resolution(stored_resolution_for(volume, dims_at(volume, next))).dims;
  for (int axis = 0; axis < 3; ++axis) {
    if (std::isfinite(spacing[axis]) && stored[axis] <= (dims[axis] + 1) / 2) next[axis] = shift[axis] + 1;
  }
  return next;
}

/// `from` is the volume, or one of its levels.
std::shared_ptr<Volume> resampled(const Volume& from, int resolution, const Volume& volume,
                                  const glm::ivec3& shift) {
  const glm::ivec3 dims = dims_at(volume, shift);
  const glm::ivec3 stored = from.resolution(resolution).dims;
  Picks picks;
  for (int axis = 0; axis < 3; ++axis) {
    const bool is_same = std::abs(stored[axis] - dims[axis]) <= 1;
    for (int64_t voxel = 0; voxel < dims[axis]; ++voxel) {
      const int64_t middle =
          ((2 * voxel + 1) << shift[axis]) * stored[axis] / (int64_t{2} * volume.dims[axis]);
      picks[axis].push_back(static_cast<int>(std::min<int64_t>(is_same ? voxel : middle, stored[axis] - 1)));
    }
  }
  const glm::dvec3 size(glm::ivec3(1) << shift);
  const std::shared_ptr<Volume> level = picked_volume(from, resolution, std::move(picks), glm::dmat4(1));
  level->index_to_world = glm::scale(glm::translate(volume.index_to_world, (size - 1.0) / 2.0), size);
  return level;
}

/// Joins a few spread boxes of the finest voxels, and so costs the same for a volume of any size.
std::shared_ptr<Volume> patchwork_of(const Volume& volume, int side) {
  constexpr int boxes_across = 3;
  const glm::ivec3 chunk = volume.voxel_source()->chunk_dims(0);
  Picks picks = picks_of({.dims = volume.dims});
  for (int axis = 0; axis < 3; ++axis) {
    const int share = volume.dims[axis] / (boxes_across + 1);
    if (share < side) continue;
    picks[axis].clear();
    for (int box = 1; box <= boxes_across; ++box) {
      const int start = box * share - side / 2;
      // From the start of a chunk, a box touches the fewest.
      const int first = chunk[axis] <= share - side ? start - start % chunk[axis] : start;
      for (int step = 0; step < side; ++step) picks[axis].push_back(first + step);
    }
  }
  return picked_volume(volume, 0, std::move(picks), glm::dmat4(1));
}

}  // namespace

std::shared_ptr<const Pyramid> make_pyramid(const Volume& volume, const PyramidSizes& sizes) {
  const auto keep_frames = [&](Volume& small) {
    small.set_source(std::make_shared<KeptSource>(small, kept_overviews * sizes.most_overview_bytes));
  };
  auto pyramid = std::make_shared<Pyramid>(Pyramid{sizes});
  std::shared_ptr<const Volume> overview;
  for (glm::ivec3 shift(0);; shift = next_shift(volume, shift, sizes.block_side)) {
    const glm::ivec3 dims = dims_at(volume, shift);
    const int resolution = shift == glm::ivec3(0) ? 0 : stored_resolution_for(volume, dims);
    const size_t stored_voxels = IndexBox{.dims = volume.resolution(resolution).dims}.count();
    const bool is_from_overview = overview && stored_voxels > overview->voxels_per_frame();
    const std::shared_ptr<Volume> level = is_from_overview ? resampled(*overview, 0, volume, shift)
                                                           : resampled(volume, resolution, volume, shift);
    const bool is_last = std::max({dims.x, dims.y, dims.z}) <= sizes.block_side;
    if (!overview && (is_last || level->bytes_per_frame() <= sizes.most_overview_bytes)) {
      keep_frames(*level);
      overview = level;
      pyramid->overview = pyramid->levels.size();
      if (stored_voxels * kernels::size_of(volume.type) <= quick_overviews * sizes.most_overview_bytes)
        pyramid->sample = level;
    }
    pyramid->levels.push_back({level, shift});
    if (is_last) break;
  }
  if (!pyramid->sample) {
    const std::shared_ptr<Volume> patchwork = patchwork_of(volume, 3 * sizes.block_side / 8);
    keep_frames(*patchwork);
    pyramid->sample = patchwork;
  }
  return pyramid;
}

void carry_pyramid(
    const Volume& from, Volume& to,
    const std::function<std::shared_ptr<const Volume>(const std::shared_ptr<const Volume>&)>& change) {
  if (!from.is_large()) return;
  auto pyramid = std::make_shared<Pyramid>(from.pyramid());
  for (PyramidLevel& level : pyramid->levels) level.volume = change(level.volume);
  to.set_pyramid(std::move(pyramid));
}

std::shared_ptr<const Volume> whole_or_overview(const std::shared_ptr<const Volume>& volume) {
  return volume->follows_view ? volume->pyramid().levels[volume->pyramid().overview].volume : volume;
}

std::shared_ptr<const Volume> overview_of_crop(const Volume& volume, const kernels::CropBox& crop) {
  const Pyramid& pyramid = volume.pyramid();
  const std::shared_ptr<const Volume>& overview = pyramid.levels[pyramid.overview].volume;
  const IndexBox kept = cropped_box(volume.dims, crop);
  if (kept.count() == 0 || kept.dims == volume.dims) return overview;
  for (size_t level = 0;; ++level) {
    const IndexBox box = in_level(kept, pyramid.levels[level].shift);
    if (box.count() <= overview->voxels_per_frame()) return box_of_volume(*pyramid.levels[level].volume, box);
  }
}

IndexBox cropped_box(const glm::ivec3& dims, const kernels::CropBox& crop) {
  const auto& [first, last] = crop;
  return IndexBox::between({first.x, first.y, first.z},
                           glm::min(glm::ivec3(last.x, last.y, last.z), dims - 1) + 1);
}

}  // namespace isolens
