#include "volume/sources/computed_source.h"

#include <algorithm>
#include <utility>

#include "base/chunks.h"

namespace isolens {
namespace {

class ComputedSource final : public VoxelSource {
 public:
  ComputedSource(const VolumeInfo& info, std::shared_ptr<const Volume> base, FrameFunction function,
                 std::vector<double> recipe)
      : VoxelSource(info),
        base_(std::move(base)),
        function_(std::move(function)),
        recipe_(std::move(recipe)) {}

  void read(const FrameId& frame, const IndexBox& box, std::byte* destination,
            const Progress& progress) const override {
    const RowFunction compute = function_(frame, progress);
    for_each_chunk(box.dims.z, 1, [&](size_t z, size_t /*end*/) {
      progress.check();
      std::vector<double> values(box.dims.x);
      for (int y = 0; y < box.dims.y; ++y) {
        compute(box.first + glm::ivec3(0, y, z), values);
        const size_t first = (z * box.dims.y + y) * box.dims.x;
        if (type() == ScalarType::f64) {
          std::ranges::copy(values, reinterpret_cast<double*>(destination) + first);
        } else {
          std::ranges::transform(values, reinterpret_cast<float*>(destination) + first,
                                 [](double value) { return static_cast<float>(value); });
        }
      }
    });
  }

  bool is_on_demand() const override { return base_->is_on_demand(); }
  uint64_t revision() const override { return VoxelSource::revision() + base_->revision(); }
  const std::vector<double>& recipe() const { return recipe_; }

 private:
  std::shared_ptr<const Volume> base_;
  FrameFunction function_;
  std::vector<double> recipe_;
};

}  // namespace

std::shared_ptr<VoxelSource> computed_source(const VolumeInfo& info, std::shared_ptr<const Volume> base,
                                             FrameFunction function) {
  return std::make_shared<ComputedSource>(info, std::move(base), std::move(function), std::vector<double>());
}

VolumeInfo with_real_values(const VolumeInfo& volume) {
  VolumeInfo info = volume;
  const bool fits_floats = kernels::size_of(volume.type) <= 2 || volume.type == ScalarType::f32;
  info.type = fits_floats ? ScalarType::f32 : ScalarType::f64;
  info.slope = 1;
  info.intercept = 0;
  info.coarser_resolutions.clear();
  info.follows_view = false;
  return info;
}

std::shared_ptr<const Volume> computed_volume(const std::shared_ptr<const Volume>& base,
                                              const std::vector<double>& recipe, FrameFunction function) {
  return base->derived(
      [&](const Volume& known) {
        const auto* const source = dynamic_cast<const ComputedSource*>(known.voxel_source().get());
        return source != nullptr && source->recipe() == recipe;
      },
      [&] {
        const VolumeInfo info = with_real_values(*base);
        return std::make_shared<const Volume>(
            info, std::make_shared<ComputedSource>(info, base, std::move(function), recipe));
      });
}

}  // namespace isolens
