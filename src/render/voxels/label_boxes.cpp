#include "render/voxels/label_boxes.h"

#include <cmath>

#include "base/chunks.h"
#include "kernels/shared/cubes/extraction.h"
#include "render/voxels/corners.h"

namespace isolens {
namespace {

using kernels::CropBox;
using kernels::Int3;
using kernels::VoxelBox;
using BoxOfValue = std::map<double, CropBox>;

/// A frame with more values than this is no label map, and their boxes would cost more than they save.
constexpr size_t most_labels = 1 << 14;
/// The slices are shared among this many tasks, each with a map of its own.
constexpr int label_tasks = 32;
/// A blurred mask is below one half a voxel beyond the label's box, and normals look two voxels further.
constexpr int blurred_label_margin = 3;
constexpr Int3 ones{1, 1, 1};

void widen(BoxOfValue& boxes, double value, const CropBox& box) {
  CropBox& known = boxes.try_emplace(value, box).first->second;
  known = {lower_corner(known.first, box.first), upper_corner(known.last, box.last)};
}

/// It stops once it has more than `most_labels`.
template <class Stored>
BoxOfValue boxes_in_slices(const kernels::Voxels& voxels, int first_slice, int end_slice) {
  BoxOfValue boxes;
  const Int3 dims = voxels.dims;
  for (int z = first_slice; z < end_slice; ++z) {
    for (int y = 0; y < dims.y && boxes.size() <= most_labels; ++y) {
      const Stored* row =
          static_cast<const Stored*>(voxels.data) + kernels::BrickGrid{dims}.offset({0, y, z});
      for (int first = 0, end = 1; first < dims.x; first = end++) {
        while (end < dims.x && kernels::to_comparable(row[end]) == kernels::to_comparable(row[first])) ++end;
        const double value = kernels::to_real(row[first]) * voxels.slope + voxels.intercept;
        if (std::isfinite(value)) widen(boxes, value, {{first, y, z}, {end - 1, y, z}});
      }
    }
  }
  return boxes;
}

}  // namespace

LabelBoxes::LabelBoxes(const kernels::Voxels& host_voxels) : dims_(host_voxels.dims), boxes_(std::in_place) {
  const auto parts = map_chunks(dims_.z, dims_.z / label_tasks + 1, [&](size_t first, size_t end) {
    return kernels::with_stored_type(host_voxels.type, [&]<class Stored>(Stored) {
      return boxes_in_slices<Stored>(host_voxels, static_cast<int>(first), static_cast<int>(end));
    });
  });
  for (const BoxOfValue& part : parts) {
    for (const auto& [value, box] : part) widen(*boxes_, value, box);
  }
  if (boxes_->size() > most_labels) boxes_.reset();
}

CropBox LabelBoxes::around(double label, int margin) const {
  if (!boxes_) return {{}, dims_ - ones};
  const auto found = boxes_->find(label);
  if (found == boxes_->end()) return {{}, {}};
  return {found->second.first - ones * margin, found->second.last + ones * margin};
}

VoxelBox LabelBoxes::box_to_blur(double label) const {
  const CropBox reach = around(label, blurred_label_margin);
  const Int3 start = upper_corner(reach.first, {});
  const Int3 first = start - Int3{start.x % kernels::brick_length, start.y % kernels::brick_side,
                                  start.z % kernels::brick_side};
  return {first, lower_corner(reach.last + ones, dims_) - first};
}

}  // namespace isolens
