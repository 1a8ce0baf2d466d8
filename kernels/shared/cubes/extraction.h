// SurfaceOptions, resolved against one volume into what the kernels read.
#pragma once

#include "kernels/shared/cubes/bricks.h"
#include "kernels/shared/scalar_type.h"
#include "kernels/surface_options.h"

namespace isolens::kernels {

/// The grid edge that holds a vertex: from `voxel` to its neighbour along `axis`. A cap's may start at -1.
struct EdgeId {
  Int3 voxel;
  int axis;

  bool operator==(const EdgeId&) const = default;
};

/// A voxel is "high" unless it is below the level, or other than the label. It is "present" unless it lies
/// outside the volume or was cut away.
struct Extraction {
  BrickGrid grid;
  const void* voxels;
  ScalarType type;

  /// Stored values in [first_high, last_high] are high. Both are values of ComparableFor<Stored>.
  double first_high, last_high;
  /// The level is in stored units, and is kept again as the sum of two floats.
  double level;
  float level_head, level_tail;
  bool is_label;
  bool encloses_high;
  /// It is +1 when stored values rise into the enclosed region, and otherwise -1.
  float inward_sign;

  /// The box lies within the volume.
  CropBox box;
  int first_slice;
  LinearForm clip;
  bool has_clip;
  bool cap;
  bool drop_nan;
  /// NaN is high, though it fails every comparison.
  bool nan_is_high;
  /// Whether a crossed edge can find all four of its cells left out.
  bool has_stray_edges;

  /// Takes an inward gradient in voxel coordinates to an outward normal in world space.
  Matrix3<float> gradient_to_normal;
  bool reverse_winding;
  Stretch stretch;

  ISOLENS_SHARED Float3 position(Int3 voxel) const { return convert<float>(voxel + Int3{0, 0, first_slice}); }
  ISOLENS_SHARED bool in_box(Int3 voxel) const {
    return smallest(voxel - box.first) >= 0 && smallest(box.last - voxel) >= 0;
  }
  /// It is negative on the side of the clip plane that is cut away.
  ISOLENS_SHARED float clip_height(Int3 voxel) const {
    if (stretch.is_even()) return clip(position(voxel));
    return clip({stretch.x.place_of_voxel(voxel.x), stretch.y.place_of_voxel(voxel.y),
                 stretch.z.place_of_voxel(voxel.z + first_slice)});
  }
  ISOLENS_SHARED bool is_clipped(Int3 voxel) const { return has_clip && clip_height(voxel) < 0; }
  ISOLENS_SHARED bool is_present(Int3 voxel) const { return in_box(voxel) && !is_clipped(voxel); }
};

/// `voxels.data` is in the back end's memory. Throws std::invalid_argument for options that are not finite.
Extraction plan_extraction(const Voxels& voxels, const SurfaceOptions& options);

/// The voxels of an Extraction, in their own type.
template <class Stored>
struct Field {
  using Comparable = ComparableFor<Stored>;

  const Stored* data;
  Comparable first_high, last_high;

  ISOLENS_SHARED explicit Field(const Extraction& extraction)
      : data(static_cast<const Stored*>(extraction.voxels)),
        first_high(static_cast<Comparable>(extraction.first_high)),
        last_high(static_cast<Comparable>(extraction.last_high)) {}

  ISOLENS_SHARED bool is_high(Stored stored) const {
    const Comparable value = to_comparable(stored);
    return (value >= first_high) & (value <= last_high);
  }
};

template <class Stored>
ISOLENS_SHARED bool is_enclosed(const Extraction& extraction, Stored stored) {
  const bool is_high =
      Field<Stored>(extraction).is_high(stored) || (extraction.nan_is_high && is_nan(to_comparable(stored)));
  return is_high == extraction.encloses_high;
}

}  // namespace isolens::kernels
