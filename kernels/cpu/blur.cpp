#include "kernels/cpu/blur.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/blur.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace isolens::kernels::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Adds `blur_term` to each of `changes`.
HWY_INLINE void add_terms(const float* neighbours, const float* centres, float weight, float* changes,
                          size_t count) {
  const hn::ScalableTag<float> tag;
  size_t x = 0;
  const auto term = [&](auto neighbour, auto centre) HWY_ATTR {
    const auto weighted = hn::Mul(hn::Sub(neighbour, centre), hn::Set(tag, weight));
    return hn::IfThenElseZero(hn::IsFinite(weighted), weighted);
  };
  for (; x + hn::Lanes(tag) <= count; x += hn::Lanes(tag)) {
    const auto added = term(hn::LoadU(tag, neighbours + x), hn::LoadU(tag, centres + x));
    hn::StoreU(hn::Add(hn::LoadU(tag, changes + x), added), tag, changes + x);
  }
  const size_t rest = count - x;
  const auto added = term(hn::LoadN(tag, neighbours + x, rest), hn::LoadN(tag, centres + x, rest));
  hn::StoreN(hn::Add(hn::LoadN(tag, changes + x, rest), added), tag, changes + x, rest);
}

void blur_row(const Blur<float>& job, size_t first, int count) {
  const VoxelBox& box = job.from_box;
  const Int3 start = job.to_box.voxel(first);
  const float* HWY_RESTRICT centres = job.from + box.offset(start);
  float* HWY_RESTRICT changes = job.to + first;
  for (int x = 0; x < count; ++x) changes[x] = 0;
  for (int distance = job.pass.radius; distance > 0; --distance) {
    for (const int steps : {-distance, distance}) {
      const Int3 neighbour = start + job.pass.step * steps;
      const int skipped = larger(box.first.x - neighbour.x, 0);
      const int end = smaller(box.first.x + box.dims.x - neighbour.x, count);
      const Int3 first_held = neighbour + Int3{skipped, 0, 0};
      if (skipped >= end || !box.holds(first_held)) continue;
      add_terms(job.from + box.offset(first_held), centres + skipped, job.pass.weights[distance - 1],
                changes + skipped, end - skipped);
    }
  }
  for (int x = 0; x < count; ++x) changes[x] = centres[x] + changes[x];
}

}  // namespace isolens::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace isolens::kernels::cpu {
namespace {

/// How many elements from `first` on lie in one row.
int rest_of_row(const VoxelBox& box, size_t first, size_t end) {
  return static_cast<int>(smaller<size_t>(box.dims.x - first % box.dims.x, end - first));
}

template <class Stored>
void copy_row(const CopyVoxels<float> job, const Stored* from, float* to, int count) {
  if (job.is_mask) {
    for (int x = 0; x < count; ++x) to[x] = job.mask_of(from[x]);
  } else {
    for (int x = 0; x < count; ++x) to[x] = static_cast<float>(to_real(from[x]));
  }
}

}  // namespace

HWY_EXPORT(blur_row);

void run_rows(const CopyVoxels<float>& job, size_t first, size_t end) {
  while (first < end) {
    const Int3 source = job.source_of(first);
    const int count = smaller(rest_of_row(job.to_box, first, end), job.from_box.dims.x - source.x);
    with_stored_type(job.type, [&]<class Stored>(Stored) {
      copy_row(job, static_cast<const Stored*>(job.from) + BrickGrid{job.from_box.dims}.offset(source),
               job.to + first, count);
    });
    first += count;
  }
}

void run_rows(const Blur<float>& job, size_t first, size_t end) {
  while (first < end) {
    const int count = rest_of_row(job.to_box, first, end);
    HWY_DYNAMIC_DISPATCH(blur_row)(job, first, count);
    first += count;
  }
}

}  // namespace isolens::kernels::cpu
#endif
