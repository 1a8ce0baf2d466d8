#include "render/voxels/slice_stream.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <mutex>

#include "base/os/large_memory.h"
#include "base/work_queue.h"
#include "render/interruptible_backend.h"

namespace isolens {
namespace {

/// A cell reaches one voxel beyond those that are inside, and its normals look one further.
constexpr int cell_reach = 2;
/// The held chunks are compared in pairs, which is too slow for more than these.
constexpr size_t most_sifted_chunks = 4096;
/// A chunk that is visited may take twice its size, which counts against no limit.
constexpr size_t most_visited_bytes = size_t{32} << 20;

bool meets_any(const IndexBox& box, const std::vector<IndexBox>& others) {
  return std::ranges::any_of(others, [&](const IndexBox& other) { return box.overlap(other).count() > 0; });
}

}  // namespace

SliceStream::SliceStream(const Volume& volume, int frame, int most_slices, const kernels::Backend& backend,
                         const std::optional<InsideVoxels>& inside)
    : volume_(volume),
      progress_(progress_of(backend)),
      frame_(volume.frame_id(frame)),
      slice_bytes_(volume.bytes_per_frame() / volume.dims.z),
      chunk_depth_(volume.voxel_source()->chunk_dims(0).z),
      chunk_bytes_(IndexBox{.dims = volume.voxel_source()->chunk_dims(0)}.count() *
                   kernels::size_of(volume.type)) {
  const std::shared_ptr<kernels::Memory> memory = backend.memory();
  // The slab's mesh needs the rest.
  const size_t room = memory->is_host() ? memory->available() / 4 * 3 : os::installed_memory() / 4;
  capacity_ = std::min(
      static_cast<int>(std::clamp<size_t>(room / slice_bytes_, most_slices, most_slices + chunk_depth_)),
      volume.dims.z);
  bytes_ = host_bytes(memory, capacity_ * slice_bytes_);
  const IndexBox chunks{.dims = (box_of(0, capacity_).dims - 1) / volume.voxel_source()->chunk_dims(0) + 1};
  if (inside && volume.voxel_source()->shows_chunks() && chunks.count() <= most_sifted_chunks &&
      chunk_bytes_ <= most_visited_bytes)
    inside_ = inside;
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
      volume_.read_box(frame_, added, &bytes_[(added.first.z - first_) * slice_bytes_], progress_);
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

void SliceStream::copy_in(const IndexBox& chunk, const std::byte* voxels) {
  copy_overlap(voxels, chunk, bytes_.get(), box_of(first_, end_), kernels::size_of(volume_.type));
}

void SliceStream::read_inside_chunks(const IndexBox& box) {
  inside_->clear(bytes_.get(), box_of(first_, end_), box_of(first_ + cleared_, end_));
  cleared_ = std::max(cleared_, end_ - first_);
  std::mutex mutex;
  const auto sift = [&](const IndexBox& chunk, const std::byte* voxels) {
    const IndexBox bounds = inside_->bounds(voxels, chunk);
    const bool is_wanted = bounds.count() > 0;
    if (is_wanted) copy_in(chunk, voxels);
    const std::scoped_lock lock(mutex);
    (is_wanted ? copied_ : left_out_).push_back(chunk);
    if (is_wanted) needed_.push_back(bounds.widened(cell_reach));
  };
  volume_.visit_chunks(frame_, box, sift, progress_);
}

/// Few chunks come this near to the inside without having some of it, so those are decoded again.
void SliceStream::read_neighbours_of_inside() {
  const auto close =
      std::ranges::partition(left_out_, [&](const IndexBox& chunk) { return !meets_any(chunk, needed_); });
  WorkQueue(close.size(), [&](size_t number) {
    volume_.visit_chunks(frame_, close.data()[number], std::bind_front(&SliceStream::copy_in, this),
                         progress_);
  }).run(most_visited_bytes / chunk_bytes_);
  copied_.insert(copied_.end(), close.begin(), close.end());
  left_out_.erase(close.begin(), close.end());
}

}  // namespace isolens
