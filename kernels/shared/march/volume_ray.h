// A volume as a view draws it, and the stretch of one pixel's ray that lies within it.
#pragma once

#include "kernels/shared/march/light_grid.h"
#include "kernels/shared/march/macro_cells.h"
#include "kernels/shared/march/normals.h"
#include "kernels/volume_options.h"

namespace isolens::kernels {

struct MarchedVolume {
  ScalarField field;
  TransferTable table;
  VolumeMode mode = VolumeMode::composite;
  VolumeLight light = VolumeLight::none;
  /// These take a point in view space to even coordinates.
  LinearForm x, y, z;
  KeptPart kept;
  /// It is drawn between these depths.
  float nearest = 0, farthest = INFINITY;
  /// This is the number of smallest spacings in one unit of view space.
  float spacings_per_unit = 1;
  /// A usual step is this many voxels long, which is more than 1 in a smooth field, and less on a stretched
  /// grid.
  float step_voxels = 1;
  /// A stretched grid has no macro cells, and its `fine.ranges` and `clearances` are null.
  MacroGrid fine, coarse;
  const uint8_t* clearances = nullptr;
  NormalField normals;
  LightGrid light_grid;
};

/// The point at a depth is `origin + direction * depth`, in view space.
struct ViewRay {
  Float3 origin, direction;
};

/// The point at t is `origin + step * t`, in even coordinates. At first t is the depth.
struct VolumeRay {
  Float3 origin{}, step{};
  float enter = 0, exit = 0;
  /// This is the normal in view space of the face that it enters by. It is zero for a ray that starts inside.
  Float3 face{};

  ISOLENS_SHARED static VolumeRay through(const MarchedVolume& volume, const ViewRay& view) {
    const Matrix3<float> slopes{volume.x.slope, volume.y.slope, volume.z.slope};
    VolumeRay ray{{volume.x(view.origin), volume.y(view.origin), volume.z(view.origin)},
                  slopes * view.direction,
                  volume.nearest,
                  volume.farthest};
    const auto keep = [&](const Float3& slope, float offset) {
      const float start = dot(slope, ray.origin) + offset;
      const float rate = dot(slope, ray.step);
      if (rate == 0) {
        if (start < 0) ray.exit = -INFINITY;
      } else if (const float crossing = -start / rate; rate < 0) {
        ray.exit = smaller(crossing, ray.exit);
      } else if (crossing > ray.enter) {
        ray.enter = crossing;
        ray.face = transposed_times(slopes, slope);
      }
    };
    for (int axis = 0; axis < 3; ++axis) {
      keep(along(axis, 1.0F), -component(volume.kept.low, axis));
      keep(along(axis, -1.0F), component(volume.kept.high, axis));
    }
    keep(volume.kept.clip.slope, volume.kept.clip.offset);
    return ray;
  }

  ISOLENS_SHARED bool hits() const { return enter < exit; }
  ISOLENS_SHARED Float3 at(float t) const { return origin + step * t; }
  /// The change of t in which it advances by one voxel.
  ISOLENS_SHARED float voxel_length() const { return 1 / sqrtf(dot(step, step)); }

  /// From here on t counts steps of `length` from `start`.
  ISOLENS_SHARED void count_from(float start, float length) {
    *this = {at(start), step * length, (enter - start) / length, (exit - start) / length, face};
  }

  /// One over each part of the step, with a large number for a part that is zero.
  ISOLENS_SHARED Float3 inverse_step() const {
    const auto inverse = [](float part) { return fabsf(part) > 1e-20F ? 1 / part : 1e20F; };
    return {inverse(step.x), inverse(step.y), inverse(step.z)};
  }

  /// Where it leaves the cube of macro cells that reaches `reach` - 1 cells beyond `cell` on every side.
  ISOLENS_SHARED float leaves(const Int3& cell, int reach, int shift, const Float3& inverse) const {
    const auto on_axis = [&](int index, float start, float per_voxel) {
      return (static_cast<float>((index + (per_voxel > 0 ? reach : 1 - reach)) * (1 << shift)) - start) *
             per_voxel;
    };
    return smallest(Float3{on_axis(cell.x, origin.x, inverse.x), on_axis(cell.y, origin.y, inverse.y),
                           on_axis(cell.z, origin.z, inverse.z)});
  }
};

/// A grid may be far coarser than another that shares its rays, but floats must still count their steps.
inline constexpr float most_steps = 0x1p17F;

}  // namespace isolens::kernels
