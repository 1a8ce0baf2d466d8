// Emission and absorption along a ray, through up to `Capacity` volumes at once. Samples lie at fixed places,
// about a voxel of the finest volume apart, so passing over clear space moves none of them.
#pragma once

#include "kernels/shared/march/light_sample.h"

namespace isolens::kernels {

/// The light that a ray has gathered so far, from front to back.
struct GatheredLight {
  Float3 colour{};
  /// These are the shares of light that pass the volumes, and that pass the surfaces.
  float through_volumes = 1, through_surfaces = 1;
  /// The step that added the most lies at this depth.
  float strongest = 0, strongest_depth = NAN;

  ISOLENS_SHARED float clear() const { return through_volumes * through_surfaces; }
  ISOLENS_SHARED void note(float added, float depth) {
    if (added <= strongest) return;
    strongest = added;
    strongest_depth = depth;
  }
};

/// What the volumes of one view share.
struct MarchSettings {
  VolumeLights lights;
  Matrix3<float> view_to_world;
  /// The volumes are channels of one: their light adds up, and only the densest absorbs.
  bool are_channels = false;
};

/// What a ray keeps of one end of a step.
struct TransferSample {
  /// Both are counted in the table's bins.
  Sloped place;
  int bin;
  Medium integral;
};

/// One volume's part in a ray.
struct VolumeWalk {
  VolumeRay ray;
  Float3 inverse_step{};
  /// This is the number of smallest spacings in a step.
  float step_length = 0;
  /// Nothing of the volume shows before this.
  float clear_until = INFINITY;
  /// The last step ended here, with this sample.
  float sampled_at = NAN;
  TransferSample sample{};

  /// Returns how far the ray runs through clear macro cells from `t` on.
  ISOLENS_SHARED float leap(const MarchedVolume& volume, float t) const {
    // The next cell is looked for this far beyond the last one's face.
    constexpr float nudge = 1.0F / 32;
    if (volume.clearances == nullptr) return t < ray.exit ? t : INFINITY;
    float probe = t;
    while (probe < ray.exit) {
      const Int3 cell = volume.fine.cell_at(ray.at(probe));
      const int clearance = volume.clearances[voxel_offset(volume.fine.dims, cell)];
      if (clearance == 0) return t;
      t = larger(ray.leaves(cell, clearance, volume.fine.shift, inverse_step), probe);
      probe = t + nudge;
    }
    return INFINITY;
  }
};

/// One volume's part in a step, before it is lit.
struct VolumeStep {
  bool is_taken;
  float end;
  TransferSample sample;
  Medium medium;

  /// Returns the mean of the function between the last sample's value and that at `end`.
  template <class Stored>
  ISOLENS_SHARED Medium read(const MarchedVolume& volume, const VolumeWalk& walk) {
    // Below this difference, in bins, the running sums would cancel.
    constexpr float least_difference = 0.5F;
    const Sloped found = volume.field.sloped_at<Stored>(walk.ray.at(end), walk.ray.step);
    const float place = volume.table.place_of(found.value);
    const int index = TransferTable::bin_of(place);
    const TransferBin bin = volume.table.bins[index];
    sample = {{place, found.slope * volume.table.scale},
              index,
              bin.before + bin.mean * (place - static_cast<float>(index))};
    const float difference = place - walk.sample.place.value;
    if (!is_finite(difference)) return {};
    if (index == walk.sample.bin || fabsf(difference) < least_difference) return bin.mean;
    return (sample.integral - walk.sample.integral) * (1 / difference);
  }

  /// Returns where the values turn within the step, if the function shows something there that its ends miss.
  /// Thin sheets and vessels would otherwise be striped.
  ISOLENS_SHARED float missed_turn(const MarchedVolume& volume, const VolumeWalk& walk, float clear) const {
    constexpr float least_bins = 24;
    constexpr float least_light = 0.004F;
    const Sloped& first = walk.sample.place;
    const float length = end - walk.sampled_at;
    const float distance = first.turn_before(sample.place, length);
    const float top = first.value + first.slope * distance;
    const bool turns_far = smaller(fabsf(top - first.value), fabsf(top - sample.place.value)) > least_bins &&
                           distance > 0 && distance < length;
    if (!turns_far) return INFINITY;
    const float depth =
        volume.table.bins[TransferTable::bin_of(top)].mean.extinction * length * walk.step_length;
    return fabsf(depth - medium.extinction) * clear > least_light ? walk.sampled_at + distance : INFINITY;
  }
};

/// `Volumes` is a plain array, or else a list of tiles. With tiles, only the part of the ray between the
/// depths `from` and `to` is marched.
template <int Capacity, class Stored, class Volumes = const MarchedVolume*>
class CompositeRay {
  static constexpr bool has_tiles = !std::is_pointer_v<Volumes>;

 public:
  /// Volumes in other modes than `composite` are passed over.
  ISOLENS_SHARED CompositeRay(const Volumes& volumes, int count, const MarchSettings& settings,
                              const ViewRay& view, float from = 0, float to = INFINITY)
      : volumes_(volumes), settings_(settings), count_(Capacity == 1 ? 1 : count) {
    float last_depth = 0;
    for (int index = 0; index < count_; ++index) {
      VolumeRay& ray = walks_[index].ray = VolumeRay::through(volumes[index], view);
      if (volumes[index].mode != VolumeMode::composite) ray.exit = -INFINITY;
      if (has_tiles) ray.exit = to > larger(ray.enter, from) ? smaller(ray.exit, to) : -INFINITY;
      if (!ray.hits()) continue;
      first_depth_ = smaller(has_tiles ? larger(ray.enter, from) : ray.enter, first_depth_);
      last_depth = larger(ray.exit, last_depth);
      step_depth_ = smaller(ray.voxel_length() * volumes[index].step_voxels, step_depth_);
      step_voxels_ = larger(volumes[index].step_voxels, step_voxels_);
    }
    if (!is_finite(first_depth_)) return;
    step_depth_ = larger(step_depth_, (last_depth - first_depth_) / most_steps);
    last_ = (last_depth - first_depth_) / step_depth_;
    const float step_in_view = step_depth_ * sqrtf(dot(view.direction, view.direction));
    for (int index = 0; index < count_; ++index) {
      VolumeWalk& walk = walks_[index];
      const bool hits = walk.ray.hits();
      walk.ray.count_from(first_depth_, step_depth_);
      walk.ray.face = normalised(settings.view_to_world * walk.ray.face);
      walk.inverse_step = walk.ray.inverse_step();
      walk.step_length = step_in_view * volumes[index].spacings_per_unit;
      walk.clear_until =
          hits ? walk.leap(volumes[index], has_tiles ? larger(walk.ray.enter, 0.0F) : walk.ray.enter)
               : INFINITY;
    }
  }

  /// Goes on from where it stopped.
  ISOLENS_SHARED void march_to(float depth, GatheredLight& light) {
    // So little light changes no pixel by more than a code or two.
    constexpr float least_light = 0.002F;
    if (last_ == 0) return;
    const float end = smaller((depth - first_depth_) / step_depth_, last_);
    while (true) {
      float clear_until = INFINITY;
      for (int index = 0; index < count_; ++index)
        clear_until = smaller(walks_[index].clear_until, clear_until);
      place_ = larger(clear_until < end ? whole_part(clear_until) : end, place_);
      if (!(place_ < end)) return;
      take_step(end, light);
      if (light.clear() < least_light) {
        light.through_volumes = 0;
        return;
      }
    }
  }

 private:
  /// The light that is emitted along a path and leaves it, over the path's optical depth.
  ISOLENS_SHARED static float escaping_share(float depth) {
    if (depth > 0.5F) return (1 - exponential(-depth)) / depth;
    return 1 - depth * (0.5F - depth * (1.0F / 6 - depth * (1.0F / 24 - depth * (1.0F / 120))));
  }

  /// Rounds down a place that is not negative. A CPU without SSE4 has no instruction for floorf.
  ISOLENS_SHARED static float whole_part(float place) { return static_cast<float>(static_cast<int>(place)); }

  /// Returns one over a power of two, with no division.
  ISOLENS_SHARED static float inverse_of_power(float power) {
    return float_from_bits(0x7f000000U - bits_of(power));
  }

  ISOLENS_SHARED void take_step(float end, GatheredLight& light) {
    // A step that absorbs more than this, and makes up this much of the pixel, is taken again in quarters. A
    // sharp boundary would otherwise show rings.
    constexpr float most_depth = 0.5F;
    constexpr float most_weight = 0.1F;
    constexpr float least_voxels = 0.3F;
    // Behind what is nearly opaque, detail no longer shows.
    const float usual = light.through_volumes > 0.1F ? 1 : (light.through_volumes > 0.03F ? 2 : 4);
    const float stride = place_ < fine_until_ ? fine_stride_ : usual;
    float next = smaller(whole_part(place_ * inverse_of_power(stride)) * stride + stride, end);
    if (place_ < turn_) next = smaller(next, turn_);
    VolumeStep steps[Capacity];
    float depth = 0;
    float turn = INFINITY;
    for (int index = 0; index < count_; ++index) {
      const float own = read_step(index, next, steps[index]);
      depth = settings_.are_channels ? larger(own, depth) : depth + own;
      if (steps[index].is_taken && place_ >= split_until_)
        turn = smaller(steps[index].missed_turn(volumes_[index], walks_[index], light.through_volumes), turn);
    }
    if (turn > place_ && turn < next) {
      turn_ = turn;
      split_until_ = next;
      return;
    }
    if (depth > most_depth && depth * light.through_volumes > most_weight &&
        stride * step_voxels_ > least_voxels) {
      fine_stride_ = stride / 4;
      fine_until_ = larger(next, fine_until_);
      return;
    }
    Float3 emission{};
    for (int index = 0; index < count_; ++index) {
      if (steps[index].is_taken) emission = emission + finish_step(index, steps[index]);
    }
    place_ = next;
    if (!(depth > 0)) return;
    const float escaping = escaping_share(depth);
    const float weight = escaping * light.clear();
    light.colour = light.colour + emission * weight;
    light.note(depth * weight, first_depth_ + next * step_depth_);
    light.through_volumes *= 1 - depth * escaping;
  }

  /// Returns the optical depth of one volume's part.
  ISOLENS_SHARED float read_step(int index, float next, VolumeStep& step) {
    VolumeWalk& walk = walks_[index];
    const float start = larger(place_, walk.ray.enter);
    const float end = smaller(next, walk.ray.exit);
    step.is_taken = end > larger(start, walk.clear_until);
    if (!step.is_taken) {
      if (next >= walk.ray.exit) walk.clear_until = INFINITY;
      return 0;
    }
    // After a leap, the step's start has to be read first.
    for (step.end = walk.sampled_at == start ? end : start;; step.end = end) {
      step.medium = step.read<Stored>(volumes_[index], walk) * ((end - start) * walk.step_length);
      if (step.end == end) return larger(step.medium.extinction, 0.0F);
      walk.sample = step.sample;
      walk.sampled_at = start;
    }
  }

  /// Returns the light that one volume's part emits.
  ISOLENS_SHARED Float3 finish_step(int index, const VolumeStep& step) {
    // A cut is lit as a flat face for half of this many voxels, and then gives way to the gradient.
    constexpr float face_voxels = 6;
    const MarchedVolume& volume = volumes_[index];
    VolumeWalk& walk = walks_[index];
    const float middle = (walk.sampled_at + step.end) / 2;
    walk.sample = step.sample;
    walk.sampled_at = step.end;
    if (!(step.medium.extinction > 0)) {
      walk.clear_until = walk.leap(volume, step.end);
      return {};
    }
    if (volume.light == VolumeLight::none) return step.medium.emission;
    const GridCell cell = volume.field.cell_at<Stored>(walk.ray.at(middle));
    Float3 normal = volume.normals.in_cell<Stored>(volume.field, cell);
    if (const float inside = (middle - walk.ray.enter) * step_voxels_; inside < face_voxels) {
      const float of_gradient = larger(inside * (2 / face_voxels) - 1, 0.0F);
      normal = normal * of_gradient - walk.ray.face * (1 - of_gradient);
    }
    return light_sample(volume, settings_.lights, step.medium, walk.ray.at(middle), normal);
  }

  Volumes volumes_;
  const MarchSettings& settings_;
  int count_;
  VolumeWalk walks_[Capacity];
  float first_depth_ = INFINITY, step_depth_ = INFINITY, step_voxels_ = 1;
  /// These count steps from `first_depth_`.
  float place_ = 0, last_ = 0, fine_until_ = 0, fine_stride_ = 1;
  /// The step that ends at `split_until_` is taken in two parts, which meet at `turn_`.
  float turn_ = 0, split_until_ = 0;
};

}  // namespace isolens::kernels
