#include "io/sources/file_array.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/chunks.h"
#include "base/os/large_memory.h"
#include "io/decode/wide_integers.h"

namespace isolens {
namespace {

/// One read takes at most this much, which is enough to hide the cost of opening the file.
constexpr uint64_t max_piece_bytes = 1 << 20;
/// A gap that is shorter than this is read and thrown away, which costs less than another read would.
constexpr uint64_t least_skipped_gap = 32 << 10;
/// Each thread has a buffer for one piece, so their number is kept apart from that of the cores.
constexpr size_t max_reading_threads = 8;
/// This many frames may alternate in short runs. It allows for colours, vectors and tensors.
constexpr uint64_t max_interleaved_frames = 16;
/// Any number of frames may alternate in runs of this length, such as whole slices.
constexpr uint64_t least_separate_run = 4 << 10;

/// Reads the bytes of an array, as if its parts were one file.
class JoinedParts {
 public:
  JoinedParts(std::vector<FilePart> parts, uint64_t size)
      : parts_(std::move(parts)), part_size_(size / parts_.size()) {}

  void read_at(uint64_t offset, std::span<std::byte> bytes) const {
    while (!bytes.empty()) {
      const FilePart& part = parts_[offset / part_size_];
      const size_t count = std::min<uint64_t>(bytes.size(), part_size_ - offset % part_size_);
      part.file->read_at(part.offset + offset % part_size_, bytes.first(count));
      bytes = bytes.subspan(count);
      offset += count;
    }
  }

 private:
  std::vector<FilePart> parts_;
  uint64_t part_size_;
};

/// Holds the distances between neighbours along x, y and z, in voxels.
using Strides = glm::u64vec3;

Strides packed_strides(const glm::ivec3& dims) { return {1, dims.x, static_cast<uint64_t>(dims.x) * dims.y}; }

uint64_t offset_of(const glm::ivec3& voxel, const Strides& strides) {
  return voxel.x * strides.x + voxel.y * strides.y + voxel.z * strides.z;
}

/// Counts the voxels from the first of a box to its last, with those of other boxes that lie between.
uint64_t extent_of(const glm::ivec3& dims, const Strides& strides) {
  return offset_of(dims - 1, strides) + 1;
}

bool is_packed(const glm::ivec3& dims, const Strides& strides) {
  const Strides packed = packed_strides(dims);
  for (int axis = 0; axis < 3; ++axis) {
    if (dims[axis] > 1 && strides[axis] != packed[axis]) return false;
  }
  return true;
}

template <class Stored>
void copy_voxels(const Stored* from, const Strides& from_strides, Stored* to, const Strides& to_strides,
                 const glm::ivec3& dims) {
  for (int z = 0; z < dims.z; ++z) {
    for (int y = 0; y < dims.y; ++y) {
      const Stored* const from_row = from + offset_of({0, y, z}, from_strides);
      Stored* const to_row = to + offset_of({0, y, z}, to_strides);
      for (int x = 0; x < dims.x; ++x) to_row[x] = from_row[x * from_strides.x];
    }
  }
}

class FileArray final : public VoxelSource {
 public:
  FileArray(const VolumeInfo& info, const StoredArray& array, JoinedParts bytes)
      : VoxelSource(info), element_(array.element), byte_order_(array.byte_order), bytes_(std::move(bytes)) {
    std::vector<uint64_t> strides{1};
    for (const uint64_t size : array.sizes) strides.push_back(strides.back() * size);
    const std::vector<size_t> order = axis_order(array);
    strides_ = {strides[order[0]], strides[order[1]], strides[order[2]]};
    for (const size_t axis : std::span(order).subspan(3))
      frame_axes_.push_back({array.sizes[axis], strides[axis]});
  }

  void read(const FrameId& frame, const IndexBox& box, std::byte* destination,
            const Progress& progress) const override {
    std::vector<IndexBox> pieces;
    split_into_pieces(box, pieces);
    const uint64_t start = start_of(frame.number);
    const Strides to_strides = packed_strides(box.dims);
    for_each_chunk(pieces.size(), (pieces.size() - 1) / max_reading_threads + 1,
                   [&](size_t first, size_t end) {
                     std::vector<std::byte> buffer;
                     for (const IndexBox& piece : std::span(pieces).subspan(first, end - first)) {
                       read_piece(start + offset_of(piece.first, strides_), piece.dims,
                                  destination + offset_of(piece.first - box.first, to_strides) * voxel_size(),
                                  to_strides, buffer, progress);
                     }
                   });
  }

  /// A read takes at least a page along the file's fastest axis.
  glm::ivec3 chunk_dims(int /*resolution*/) const override {
    glm::ivec3 chunk(1);
    chunk[std::ranges::min({0, 1, 2}, {}, [&](int axis) { return strides_[axis]; })] =
        static_cast<int>(least_separate_run / element_.size);
    return chunk;
  }
  bool is_on_demand() const override { return true; }

 private:
  struct FrameAxis {
    uint64_t size;
    uint64_t stride;
  };

  uint64_t start_of(uint64_t frame) const {
    uint64_t start = 0;
    for (const FrameAxis& axis : frame_axes_) {
      start += frame % axis.size * axis.stride;
      frame /= axis.size;
    }
    return start;
  }

  /// Halves the box across the file's slowest axis until each piece is worth one read.
  void split_into_pieces(const IndexBox& box, std::vector<IndexBox>& pieces) const {
    const int slowest =
        std::ranges::max({0, 1, 2}, {}, [&](int axis) { return box.dims[axis] > 1 ? strides_[axis] : 0; });
    IndexBox lower = box;
    lower.dims[slowest] = 1;
    const uint64_t gap = box.dims[slowest] > 1 ? strides_[slowest] - extent_of(lower.dims, strides_) : 0;
    if (gap * element_.size < least_skipped_gap &&
        extent_of(box.dims, strides_) * element_.size <= max_piece_bytes) {
      pieces.push_back(box);
      return;
    }
    lower.dims[slowest] = box.dims[slowest] / 2;
    IndexBox upper = box;
    upper.first[slowest] += lower.dims[slowest];
    upper.dims[slowest] -= lower.dims[slowest];
    split_into_pieces(lower, pieces);
    split_into_pieces(upper, pieces);
  }

  /// `start` counts stored values from the first of the array.
  void read_piece(uint64_t start, const glm::ivec3& dims, std::byte* destination, const Strides& to_strides,
                  std::vector<std::byte>& buffer, const Progress& progress) const {
    progress.check();
    const size_t count = extent_of(dims, strides_);
    const bool is_narrowed = !scalar_type_of(element_);
    const bool is_direct = !is_narrowed && is_packed(dims, strides_) && is_packed(dims, to_strides);
    if (!is_direct) buffer.resize(count * (element_.size + (is_narrowed ? voxel_size() : 0)));
    const std::span stored(is_direct ? destination : buffer.data(), count * element_.size);
    bytes_.read_at(start * element_.size, stored);
    to_native_order(stored, element_, byte_order_, progress);
    if (is_direct) return;

    std::byte* const values = buffer.data() + (is_narrowed ? stored.size() : 0);
    if (is_narrowed) narrow_integers(stored, element_, type(), values);
    kernels::with_stored_type(type(), [&]<class Stored>(Stored) {
      copy_voxels(reinterpret_cast<const Stored*>(values), strides_, reinterpret_cast<Stored*>(destination),
                  to_strides, dims);
    });
  }

  ElementType element_;
  std::endian byte_order_;
  JoinedParts bytes_;
  Strides strides_{0};
  /// The axis that counts fastest in a frame's number comes first.
  std::vector<FrameAxis> frame_axes_;
};

IntegerRange stream_range(const StoredArray& array, const JoinedParts& bytes, Progress& progress) {
  const uint64_t size = checked_size(array);
  std::vector<std::byte> piece;
  IntegerRange range;
  for (uint64_t done = 0; done < size; done += piece.size()) {
    progress.report(static_cast<double>(done) / static_cast<double>(size));
    piece.resize(std::min(size - done, max_piece_bytes));
    bytes.read_at(done, piece);
    to_native_order(piece, array.element, array.byte_order, progress);
    range.add(range_of_integers(piece, array.element));
  }
  return range;
}

}  // namespace

bool has_separable_frames(const StoredArray& array) {
  uint64_t run = array.element.size;
  uint64_t interleaved = 1;
  for (size_t axis = 0; axis < std::ranges::max(array.spatial_axes); ++axis) {
    if (std::ranges::count(array.spatial_axes, axis) == 0) {
      interleaved *= array.sizes[axis];
    } else if (interleaved == 1) {
      run *= array.sizes[axis];
    }
  }
  return interleaved <= max_interleaved_frames || run >= least_separate_run;
}

void attach_file_array(const StoredArray& array, std::vector<FilePart> parts, Volume& volume,
                       Progress& progress) {
  set_grid(array, volume);
  JoinedParts bytes(std::move(parts), checked_size(array));
  const std::optional<ScalarType> type = scalar_type_of(array.element);
  // A frame that is far larger than the memory is not read through for the sake of a narrower type.
  const bool is_surveyed = !type && volume.voxels_per_frame() <= os::installed_memory();
  volume.type = is_surveyed ? narrowest_type(stream_range(array, bytes, progress), volume.warnings)
                            : type.value_or(ScalarType::f64);
  volume.set_source(std::make_shared<FileArray>(volume, array, std::move(bytes)));
}

}  // namespace isolens
