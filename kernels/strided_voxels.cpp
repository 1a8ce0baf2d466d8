#include "kernels/strided_voxels.h"

#include <algorithm>
#include <stdexcept>

#include "kernels/shared/filters/gather_voxels.h"

namespace isolens::kernels {
namespace {

/// A download is gathered in pieces of this size, which is enough to hide the wait after each.
constexpr size_t download_piece_bytes = size_t{16} << 20;

size_t voxel_count(Int3 dims) { return static_cast<size_t>(dims.x) * dims.y * dims.z; }

GatherVoxels gather_job(const StridedVoxels& from, size_t first, void* to) {
  return {from.voxels, from.strides, from.is_aligned(), first, to};
}

const std::byte* moved_by(const void* data, int64_t bytes) {
  return static_cast<const std::byte*>(data) + bytes;
}

}  // namespace

StridedVoxels StridedVoxels::contiguous(const Voxels& grid) {
  const auto size = static_cast<int64_t>(size_of(grid.type));
  return {grid, {size, size * grid.dims.x, size * grid.dims.x * grid.dims.y}};
}

// The stride along an axis of one voxel is never used, and array libraries put anything there.

bool StridedVoxels::is_aligned() const {
  const auto size = static_cast<int64_t>(size_of(voxels.type));
  for (int axis = 0; axis < 3; ++axis) {
    if (component(voxels.dims, axis) > 1 && component(strides, axis) % size != 0) return false;
  }
  return reinterpret_cast<uintptr_t>(voxels.data) % size == 0;
}

bool StridedVoxels::is_contiguous() const {
  const Vec3<int64_t> packed = contiguous(voxels).strides;
  for (int axis = 0; axis < 3; ++axis) {
    if (component(voxels.dims, axis) > 1 && component(strides, axis) != component(packed, axis)) return false;
  }
  return is_aligned();
}

StridedVoxels StridedVoxels::box(Int3 first, Int3 dims) const {
  if (smallest(first) < 0 || smallest(dims) < 1 || smallest(voxels.dims - first) < 1 ||
      smallest(voxels.dims - first - dims) < 0) {
    throw std::invalid_argument("a box must hold a voxel and lie inside its volume");
  }
  StridedVoxels part = *this;
  part.voxels.data = moved_by(voxels.data, dot(convert<int64_t>(first), strides));
  part.voxels.dims = dims;
  return part;
}

void check_readable(const Backend& backend, const StridedVoxels& from) {
  if (smallest(from.voxels.dims) < 1)
    throw std::invalid_argument("a volume needs at least one voxel on each side");
  // A kernel that read a wrong address would ruin the CUDA context of the whole process.
  if (from.voxels.data == nullptr || !backend.memory()->can_read(from.voxels.data)) {
    throw std::invalid_argument("the voxels are not in memory that the " + std::string(backend.name()) +
                                " back end can read");
  }
}

void gather_voxels(Backend& backend, const StridedVoxels& from, void* to) {
  check_readable(backend, from);
  backend.for_each(voxel_count(from.voxels.dims), gather_job(from, 0, to));
}

void download_voxels(Backend& backend, const StridedVoxels& from, void* to) {
  check_readable(backend, from);
  const std::shared_ptr<Memory> memory = backend.memory();
  const size_t count = voxel_count(from.voxels.dims);
  const size_t size = size_of(from.voxels.type);
  if (from.is_contiguous()) {
    memory->copy(to, from.voxels.data, count * size);
  } else if (memory->is_host()) {
    backend.for_each(count, gather_job(from, 0, to));
  } else {
    const size_t piece = std::min(count, download_piece_bytes / size);
    const Buffer<std::byte> staging(memory, piece * size);
    for (size_t first = 0; first < count; first += piece) {
      const size_t length = std::min(piece, count - first);
      backend.for_each(length, gather_job(from, first, staging.data()));
      memory->copy(static_cast<std::byte*>(to) + first * size, staging.data(), length * size);
    }
  }
}

}  // namespace isolens::kernels
