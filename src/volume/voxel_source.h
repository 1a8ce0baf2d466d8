// A volume's voxels come from a source.
#pragma once

#include <atomic>
#include <functional>
#include <glm/common.hpp>
#include <glm/ext/vector_int3_sized.hpp>
#include <glm/vector_relational.hpp>
#include <memory>
#include <optional>

#include "base/progress.h"
#include "volume/volume_info.h"

namespace isolens {

/// Names a box of voxels within a grid.
struct IndexBox {
  glm::ivec3 first{0};
  glm::ivec3 dims{0};

  /// It is empty where `end` is not beyond `first`.
  static IndexBox between(const glm::ivec3& first, const glm::ivec3& end) {
    return {first, glm::max(end - first, 0)};
  }

  size_t count() const { return static_cast<size_t>(dims.x) * dims.y * dims.z; }
  glm::ivec3 end() const { return first + dims; }
  IndexBox overlap(const IndexBox& other) const {
    return between(glm::max(first, other.first), glm::min(end(), other.end()));
  }
  IndexBox widened(int margin) const { return {first - margin, dims + 2 * margin}; }
  bool holds(const glm::ivec3& voxel) const {
    return glm::all(glm::greaterThanEqual(voxel, first)) && glm::all(glm::lessThan(voxel, end()));
  }
  /// Returns a voxel's place in an array that holds this box.
  size_t offset_of(const glm::ivec3& voxel) const {
    return (static_cast<size_t>(voxel.z - first.z) * dims.y + (voxel.y - first.y)) * dims.x +
           (voxel.x - first.x);
  }
  /// This is the inverse of `offset_of`.
  glm::ivec3 voxel_at(size_t offset) const {
    return first + glm::ivec3(offset % dims.x, offset / dims.x % dims.y, offset / dims.x / dims.y);
  }
  bool operator==(const IndexBox&) const = default;
};

/// Copies the voxels that two arrays have in common.
void copy_overlap(const std::byte* from, const IndexBox& from_box, std::byte* to, const IndexBox& to_box,
                  size_t voxel_size);

/// Points to stored values on the host, x fastest and without gaps. Any copy of it keeps them alive.
using SharedBytes = std::shared_ptr<const std::byte[]>;

/// It is shown the values of a box, x fastest and without gaps, which last until it returns.
using ChunkVisitor = std::function<void(const IndexBox& box, const std::byte* voxels)>;

/// Describes one frame of an array that lies in a back end's memory.
struct DeviceFrame {
  /// This is the address of voxel (0, 0, 0).
  const std::byte* data = nullptr;
  /// These are the distances in bytes between neighbours along x, y and z.
  glm::i64vec3 strides{0};
  /// Back ends with this kernels::Backend::name can read it.
  std::string_view backend;
  /// The array's owner writes it on this cudaStream_t, if there is one to wait for.
  std::optional<void*> stream;
};

/// Gives stored values in this machine's byte order. Any number of threads may read at once. A source that
/// reads files throws BadData when they fail it or have changed.
class VoxelSource {
 public:
  explicit VoxelSource(const VolumeInfo& info) : dims_(info.dims), type_(info.type) {}
  VoxelSource(const VoxelSource&) = delete;
  VoxelSource& operator=(const VoxelSource&) = delete;
  virtual ~VoxelSource() = default;

  /// Fills `destination` with a box that lies within the frame, x fastest and without gaps.
  virtual void read(const FrameId& frame, const IndexBox& box, std::byte* destination,
                    const Progress& progress) const = 0;
  /// Returns a whole frame at the finest resolution. By default it is read into new memory.
  virtual SharedBytes read_frame(const FrameId& frame, const Progress& progress) const;

  /// Tells whether `read_frame` costs nothing, because it points into memory that the source keeps anyway.
  virtual bool is_resident() const { return false; }
  /// Tells whether reads go to files, so that they take time and may fail.
  virtual bool is_on_demand() const { return false; }
  /// A read decodes whole chunks of this size, so it does best to ask for all of a chunk at once.
  virtual glm::ivec3 chunk_dims(int /*resolution*/) const { return {dims_.x, 1, 1}; }
  /// Tells whether `visit_chunks` shows each chunk as it is decoded, while it is still in the processor's
  /// cache.
  virtual bool shows_chunks() const { return false; }
  /// Shows all of a box, in parts and perhaps from several threads. By default it is one part.
  virtual void visit_chunks(const FrameId& frame, const IndexBox& box, const ChunkVisitor& visit,
                            const Progress& progress) const;
  /// Tells whether a box is known to hold one value throughout, because nothing is stored for it.
  virtual bool is_blank(const FrameId& /*frame*/, const IndexBox& /*box*/) const { return false; }
  /// Says where a back end can read the frame without a trip through the host, if it can.
  virtual std::optional<DeviceFrame> device_frame(const FrameId& /*frame*/) const { return std::nullopt; }

  /// Goes up whenever the values change. Whatever is made from them is valid for one revision.
  virtual uint64_t revision() const { return revision_; }
  /// The owner of an array calls this after changing it in place.
  void mark_changed() { ++revision_; }

 protected:
  const glm::ivec3& dims() const { return dims_; }
  ScalarType type() const { return type_; }
  size_t voxel_size() const { return kernels::size_of(type_); }
  size_t frame_size() const { return IndexBox{.dims = dims_}.count() * voxel_size(); }
  /// Copies a box out of a whole frame.
  void copy_box(const std::byte* frame, const IndexBox& box, std::byte* destination) const;

 private:
  glm::ivec3 dims_;
  ScalarType type_;
  std::atomic<uint64_t> revision_ = 0;
};

}  // namespace isolens
