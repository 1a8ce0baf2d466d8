#include "volume/large/picked_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <numeric>
#include <span>
#include <utility>

#include "base/bad_data.h"
#include "base/chunks.h"
#include "base/os/large_memory.h"

namespace isolens {
namespace {

/// A read takes in further chunks while it is shorter than this along an axis, and smaller than this in all.
constexpr int longest_run = 256;
constexpr size_t largest_read = size_t{16} << 20;

/// Places in a list of picks whose voxels are read together.
struct Run {
  int first = 0;
  int end = 0;
};

std::vector<Run> runs_of(std::span<const int> picks, int chunk, int longest) {
  std::vector<Run> runs{{0, 1}};
  for (int place = 1; place < std::ssize(picks); ++place) {
    const int chunks_on = picks[place] / chunk - picks[place - 1] / chunk;
    if (chunks_on > 1 || (chunks_on == 1 && picks[place] - picks[runs.back().first] >= longest))
      runs.push_back({place, place});
    ++runs.back().end;
  }
  return runs;
}

class PickedSource final : public VoxelSource {
 public:
  PickedSource(const VolumeInfo& info, std::shared_ptr<const VoxelSource> base, int resolution, Picks picks)
      : VoxelSource(info), base_(std::move(base)), resolution_(resolution), picks_(std::move(picks)) {}

  void read(const FrameId& frame, const IndexBox& box, std::byte* destination,
            const Progress& progress) const override {
    if (is_unbroken(box)) return base_->read(in_base(frame), hull_of(box), destination, progress);
    const std::vector<IndexBox> parts = parts_of(box);
    for_each_chunk(parts.size(), 1, [&](size_t number, size_t /*end*/) {
      progress.check();
      const IndexBox hull = hull_of(parts[number]);
      const auto bytes = os::allocate_large(hull.count() * voxel_size());
      base_->read(in_base(frame), hull, bytes.get(), progress);
      kernels::with_stored_type(type(), [&]<class Stored>(Stored) {
        pick(reinterpret_cast<const Stored*>(bytes.get()), parts[number], box,
             reinterpret_cast<Stored*>(destination));
      });
    });
  }

  glm::ivec3 chunk_dims(int /*resolution*/) const override {
    return glm::max(glm::ivec3(glm::i64vec3(base_->chunk_dims(resolution_)) * glm::i64vec3(dims()) /
                               glm::i64vec3(hull_of({.dims = dims()}).dims)),
                    1);
  }
  bool shows_chunks() const override { return base_->shows_chunks() && is_unbroken({.dims = dims()}); }
  void visit_chunks(const FrameId& frame, const IndexBox& box, const ChunkVisitor& visit,
                    const Progress& progress) const override {
    if (!is_unbroken(box)) return VoxelSource::visit_chunks(frame, box, visit, progress);
    const IndexBox hull = hull_of(box);
    const auto visit_shifted = [&](const IndexBox& chunk, const std::byte* voxels) {
      visit({chunk.first - hull.first + box.first, chunk.dims}, voxels);
    };
    base_->visit_chunks(in_base(frame), hull, visit_shifted, progress);
  }
  bool is_blank(const FrameId& frame, const IndexBox& box) const override {
    return base_->is_blank(in_base(frame), hull_of(box));
  }
  bool is_on_demand() const override { return base_->is_on_demand(); }
  uint64_t revision() const override { return VoxelSource::revision() + base_->revision(); }

 private:
  FrameId in_base(FrameId frame) const {
    frame.resolution = resolution_;
    return frame;
  }

  std::span<const int> picks_along(int axis, const IndexBox& box) const {
    return std::span(picks_[axis]).subspan(box.first[axis], box.dims[axis]);
  }

  IndexBox hull_of(const IndexBox& box) const {
    IndexBox hull;
    for (int axis = 0; axis < 3; ++axis) {
      hull.first[axis] = picks_along(axis, box).front();
      hull.dims[axis] = picks_along(axis, box).back() - hull.first[axis] + 1;
    }
    return hull;
  }

  bool is_unbroken(const IndexBox& box) const {
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
      const std::span<const int> picks = picks_along(axis, box);
      return std::ranges::adjacent_find(picks, [](int one, int next) { return next != one + 1; }) ==
             picks.end();
    });
  }

  std::vector<IndexBox> parts_of(const IndexBox& box) const {
    const glm::ivec3 chunk = base_->chunk_dims(resolution_);
    std::array<std::vector<Run>, 3> runs;
    size_t read_size = voxel_size();
    size_t decoded_size = voxel_size();
    for (int axis = 0; axis < 3; ++axis) {
      const std::span<const int> picks = picks_along(axis, box);
      runs[axis] = runs_of(picks, chunk[axis],
                           static_cast<int>(std::min<size_t>(longest_run, largest_read / read_size)));
      read_size *= std::min(std::max(chunk[axis], longest_run), picks.back() - picks.front() + 1);
      size_t chunks = 0;
      for (const Run& run : runs[axis])
        chunks += picks[run.end - 1] / chunk[axis] - picks[run.first] / chunk[axis] + 1;
      decoded_size *= chunks * chunk[axis];
    }
    if (decoded_size > most_thinned_bytes)
      throw BadData(
          fmt::format("it has no resolution that is coarse enough, and making one would read {} GiB; "
                      "'isolens convert' writes a pyramid",
                      decoded_size >> 30));
    std::vector<IndexBox> parts;
    for (const Run& z : runs[2]) {
      for (const Run& y : runs[1]) {
        for (const Run& x : runs[0])
          parts.push_back({box.first + glm::ivec3(x.first, y.first, z.first),
                           {x.end - x.first, y.end - y.first, z.end - z.first}});
      }
    }
    return parts;
  }

  /// `from` holds the hull of `part`, and `to` all of `box`.
  template <class Stored>
  void pick(const Stored* from, const IndexBox& part, const IndexBox& box, Stored* to) const {
    const IndexBox hull = hull_of(part);
    for (int z = part.first.z; z < part.end().z; ++z) {
      for (int y = part.first.y; y < part.end().y; ++y) {
        const Stored* const row = from + hull.offset_of({hull.first.x, picks_[1][y], picks_[2][z]});
        std::ranges::transform(picks_along(0, part), to + box.offset_of({part.first.x, y, z}),
                               [&](int x) { return row[x - hull.first.x]; });
      }
    }
  }

  std::shared_ptr<const VoxelSource> base_;
  int resolution_;
  Picks picks_;
};

VolumeInfo on_grid(VolumeInfo info, const glm::ivec3& dims, const glm::dmat4& to_volume) {
  info.dims = dims;
  info.index_to_world *= to_volume;
  info.coarser_resolutions.clear();
  info.follows_view = false;
  info.is_periodic = false;
  return info;
}

}  // namespace

Picks picks_of(const IndexBox& box) {
  Picks picks;
  for (int axis = 0; axis < 3; ++axis) {
    picks[axis].resize(box.dims[axis]);
    std::iota(picks[axis].begin(), picks[axis].end(), box.first[axis]);
  }
  return picks;
}

std::shared_ptr<Volume> picked_volume(const Volume& volume, int resolution, Picks picks,
                                      const glm::dmat4& to_volume) {
  const VolumeInfo info =
      on_grid(volume, glm::ivec3(picks[0].size(), picks[1].size(), picks[2].size()), to_volume);
  return std::make_shared<Volume>(
      info, std::make_shared<PickedSource>(info, volume.voxel_source(), resolution, std::move(picks)));
}

std::shared_ptr<Volume> box_of_volume(const Volume& volume, const IndexBox& box) {
  return picked_volume(volume, 0, picks_of(box), glm::translate(glm::dmat4(1), glm::dvec3(box.first)));
}

std::shared_ptr<Volume> loaded_box(const Volume& volume, int frame, const IndexBox& box,
                                   const Progress& progress) {
  const auto part = std::make_shared<Volume>(volume.describe_frame(box));
  volume.read_box(volume.frame_id(frame), box, part->allocate_voxels(), progress);
  return part;
}

}  // namespace isolens
