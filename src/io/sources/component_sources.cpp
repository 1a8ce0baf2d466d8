#include "io/sources/component_sources.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/os/large_memory.h"
#include "io/decode/real_values.h"
#include "volume/value_survey.h"

namespace isolens {
namespace {

/// Components are read in slabs that together take as much as the result does, or this much if that is more.
/// Thinner slabs would go through a file whose z varies fastest many times over.
constexpr size_t least_slab_bytes = size_t{8} << 20;

/// A source that is made from another keeps this much of it.
struct Vectors {
  VolumeInfo info;
  std::shared_ptr<const VoxelSource> source;
  ComponentAxis axis;

  void read(const FrameId& vector, size_t component, const IndexBox& box, std::byte* destination,
            const Progress& progress) const {
    source->read(info.frame_id(axis.frame_of(vector.number, component), vector.resolution), box, destination,
                 progress);
  }
};

class OneComponent final : public VoxelSource {
 public:
  OneComponent(const Volume& volume, const ComponentAxis& axis, size_t component)
      : VoxelSource(volume), vectors_{volume, volume.voxel_source(), axis}, component_(component) {}

  void read(const FrameId& frame, const IndexBox& box, std::byte* destination,
            const Progress& progress) const override {
    vectors_.read(frame, component_, box, destination, progress);
  }
  glm::ivec3 chunk_dims(int resolution) const override { return vectors_.source->chunk_dims(resolution); }
  bool is_on_demand() const override { return vectors_.source->is_on_demand(); }
  uint64_t revision() const override { return VoxelSource::revision() + vectors_.source->revision(); }

 private:
  Vectors vectors_;
  size_t component_;
};

class Magnitude final : public VoxelSource {
 public:
  Magnitude(const Volume& volume, const ComponentAxis& axis)
      : VoxelSource({.dims = volume.dims, .type = real_type_for(volume.type)}),
        vectors_{volume, volume.voxel_source(), axis} {}

  void read(const FrameId& frame, const IndexBox& box, std::byte* destination,
            const Progress& progress) const override {
    const size_t area = box.count() / box.dims.z;
    const size_t slice_bytes = area * kernels::size_of(vectors_.info.type);
    const size_t budget = std::max(box.count() * voxel_size(), least_slab_bytes);
    const auto depth =
        static_cast<int>(std::clamp<size_t>(budget / slice_bytes / vectors_.axis.count, 1, box.dims.z));
    const size_t slab_bytes = slice_bytes * depth;
    const auto slabs = os::allocate_large(slab_bytes * vectors_.axis.count);
    for (int z = 0; z < box.dims.z; z += depth) {
      const IndexBox slab{box.first + glm::ivec3(0, 0, z),
                          {box.dims.x, box.dims.y, std::min(depth, box.dims.z - z)}};
      for (size_t component = 0; component < vectors_.axis.count; ++component)
        vectors_.read(frame, component, slab, &slabs[component * slab_bytes], progress);
      write_lengths(slabs.get(), area * depth, slab.count(), destination + z * area * voxel_size());
    }
  }
  glm::ivec3 chunk_dims(int resolution) const override { return vectors_.source->chunk_dims(resolution); }
  bool is_on_demand() const override { return vectors_.source->is_on_demand(); }
  uint64_t revision() const override { return VoxelSource::revision() + vectors_.source->revision(); }

 private:
  /// Each component starts `pitch` values after the one before.
  void write_lengths(const std::byte* components, size_t pitch, size_t count, std::byte* destination) const {
    const VolumeInfo& info = vectors_.info;
    const kernels::Voxels stored{components, info.type, {}, info.slope, info.intercept};
    fill_reals(destination, type(), count, [&](size_t first, std::span<double> sums) {
      std::vector<double> values(sums.size());
      for (size_t component = 0; component < vectors_.axis.count; ++component) {
        read_values(stored, component * pitch + first, values);
        for (size_t i = 0; i < sums.size(); ++i) sums[i] += values[i] * values[i];
      }
      for (double& sum : sums) sum = std::sqrt(sum);
    });
  }

  Vectors vectors_;
};

}  // namespace

std::shared_ptr<VoxelSource> one_component_of(const Volume& volume, const ComponentAxis& axis,
                                              size_t component) {
  return std::make_shared<OneComponent>(volume, axis, component);
}

std::shared_ptr<VoxelSource> magnitude_of(const Volume& volume, const ComponentAxis& axis) {
  return std::make_shared<Magnitude>(volume, axis);
}

}  // namespace isolens
