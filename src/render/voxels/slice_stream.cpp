#include "render/voxels/slice_stream.h"

#include <algorithm>
#include <cstring>
#include <mutex>

#include "base/chunks.h"
#include "base/os/large_memory.h"

namespace isolens {
namespace {

/// A cell reaches one voxel beyond those that are inside, and its normals look two further.
constexpr int cell_reach = 3;
/// The chunks of a layer are compared in pairs, which is too slow for more than these.
constexpr size_t most_sifted_chunks = 4096;

bool meets_any(const IndexBox& box, const std::vector<IndexBox>& others) {
  return std::ranges::any_of(others, [&](const IndexBox& other) { return box.overlap(other).count() > 0; });
}

}  // namespace

SliceStream::SliceStream(const Volume& volume, int frame, int most_slices,
                         const std::shared_ptr<kernels::Memory>& memory,
                         const std::optional<InsideVoxels>& inside)
    : volume_(volume),
      frame_(volume.frame_id(frame)),
      slice_bytes_(volume.bytes_per_frame() / volume.dims.z),
      chunk_depth_(volume.voxel_source()->chunk_dims(0).z) {
  // The slab's mesh needs the rest.
  const size_t room = memory->is_host() ? memory->available() / 4 * 3 : os::installed_memory() / 4;
  capacity_ = std::min(
      static_cast<int>(std::clamp<size_t>(room / slice_bytes_, most_slices, most_slices + chunk_depth_)),
      volume.dims.z);
  bytes_ = host_bytes(memory, capacity_ * slice_bytes_);
  const IndexBox all = box_of(0, capacity_);
  const IndexBox chunks{.dims = (all.dims - 1) / volume.voxel_source()->chunk_dims(0) + 1};
  if (inside && volume.voxel_source()->shows_chunks() && chunks.count() <= most_sifted_chunks) {
    inside_ = inside;
    inside_->clear(bytes_.get(), all, all);
  }
}

std::optional<HeldSlices> SliceStream::slices(int first, int end) {
  if (end > end_) {
    drop_slices_below(first);
    const IndexBox added = box_of(
        end_, std::min({((end - 1) / chunk_depth_ + 1) * chunk_depth_, first + capacity_, volume_.dims.z}));
    end_ = added.end().z;
    if (inside_) {
      read_inside_chunks(added);
      read_neighbours_of_inside();
    } else {
      volume_.read_box(frame_, added, &bytes_[(added.first.z - first_) * slice_bytes_]);
    }
  }
  if (inside_ && !meets_any(box_of(first, end), needed_)) return std::nullopt;
  return HeldSlices{{bytes_.get(),
                     volume_.type,
                     {volume_.dims.x, volume_.dims.y, end_ - first_},
                     volume_.slope,
                     volume_.intercept},
                    first_};
}

void SliceStream::drop_slices_below(int first) {
  const int kept = std::max(end_ - first, 0);
  if (kept > 0 && (!inside_ || !copied_.empty()))
    std::memmove(bytes_.get(), &bytes_[(first - first_) * slice_bytes_], kept * slice_bytes_);
  if (inside_) {
    for (const IndexBox& chunk : copied_)
      inside_->clear(bytes_.get(), box_of(first_, end_), chunk.overlap(box_of(first_ + kept, end_)));
  }
  for (std::vector<IndexBox>* const boxes : {&copied_, &left_out_, &needed_}) {
    for (IndexBox& box : *boxes) box = box.overlap(box_of(first, volume_.dims.z));
    std::erase_if(*boxes, [](const IndexBox& box) { return box.count() == 0; });
  }
  first_ = first;
  end_ = first + kept;
}

void SliceStream::read_inside_chunks(const IndexBox& box) {
  std::mutex mutex;
  volume_.visit_chunks(frame_, box, [&](const IndexBox& chunk, const std::byte* voxels) {
    const IndexBox bounds = inside_->bounds(voxels, chunk);
    const bool is_wanted = bounds.count() > 0;
    if (is_wanted)
      copy_overlap(voxels, chunk, bytes_.get(), box_of(first_, end_), kernels::size_of(volume_.type));
    const std::scoped_lock lock(mutex);
    (is_wanted ? copied_ : left_out_).push_back(chunk);
    if (is_wanted) needed_.push_back(bounds.widened(cell_reach));
  });
}

/// Few chunks come this near to the inside without having some of it, so those are decoded again.
void SliceStream::read_neighbours_of_inside() {
  const auto close =
      std::ranges::partition(left_out_, [&](const IndexBox& chunk) { return !meets_any(chunk, needed_); });
  for_each_chunk(close.size(), 1, [&](size_t number, size_t /*end*/) {
    volume_.visit_chunks(frame_, close.data()[number], [&](const IndexBox& chunk, const std::byte* voxels) {
      copy_overlap(voxels, chunk, bytes_.get(), box_of(first_, end_), kernels::size_of(volume_.type));
    });
  });
  copied_.insert(copied_.end(), close.begin(), close.end());
  left_out_.erase(close.begin(), close.end());
}

}  // namespace isolens
