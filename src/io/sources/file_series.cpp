#include "io/sources/file_series.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "base/os/large_memory.h"
#include "io/decode/message.h"
#include "io/decode/real_values.h"
#include "io/sources/load_all.h"
#include "volume/frame_cache.h"
#include "volume/sources/owned_array.h"
#include "volume/value_survey.h"

namespace isolens {
namespace {

ValueFormat common_format(const std::vector<SeriesStep>& steps) {
  if (std::ranges::count(steps, steps.front().format, &SeriesStep::format) == std::ssize(steps))
    return steps.front().format;
  const bool needs_f64 = std::ranges::any_of(
      steps, [](const SeriesStep& step) { return real_type_for(step.format.type) == ScalarType::f64; });
  return {.type = needs_f64 ? ScalarType::f64 : ScalarType::f32};
}

class FileSeries final : public VoxelSource {
 public:
  FileSeries(const VolumeInfo& info, std::vector<SeriesStep> steps, DecodeStep decode)
      : VoxelSource(info),
        format_(ValueFormat::of(info)),
        steps_(std::move(steps)),
        decode_(std::move(decode)) {
    int first_frame = 0;
    for (SeriesStep& step : steps_) {
      first_frames_.push_back(std::exchange(first_frame, first_frame + step.frames));
      unread_.push_back(std::move(step.decoded));
    }
  }

  void read(const FrameId& frame, const IndexBox& box, std::byte* destination,
            const Progress& progress) const override {
    const Place place = place_of(frame);
    const ValueFormat& format = steps_[place.step].format;
    if (format == format_) return read_stored(place, box, destination, progress);
    const auto bytes = os::allocate_large(box.count() * kernels::size_of(format.type));
    read_stored(place, box, bytes.get(), progress);
    const kernels::Voxels stored{bytes.get(), format.type, {}, format.slope, format.intercept};
    fill_reals(destination, type(), box.count(),
               [&](size_t first, std::span<double> values) { read_values(stored, first, values); });
  }

  SharedBytes read_frame(const FrameId& frame, const Progress& progress) const override {
    const size_t number = place_of(frame).step;
    const SeriesStep& step = steps_[number];
    const bool needs_no_copy = !step.source && step.frames == 1 && step.format == format_;
    return needs_no_copy ? decode_step(number, progress) : VoxelSource::read_frame(frame, progress);
  }

  glm::ivec3 chunk_dims(int /*resolution*/) const override {
    return steps_.front().source ? steps_.front().source->chunk_dims(0) : dims();
  }
  bool is_on_demand() const override { return true; }

 private:
  struct Place {
    size_t step;
    /// The frame is counted from the first of the step.
    int frame;
  };

  Place place_of(const FrameId& frame) const {
    const auto first = std::ranges::upper_bound(first_frames_, frame.number) - 1;
    return {static_cast<size_t>(first - first_frames_.begin()), frame.number - *first};
  }

  /// Gives the values as their own step stores them.
  void read_stored(const Place& place, const IndexBox& box, std::byte* destination,
                   const Progress& progress) const {
    const SeriesStep& step = steps_[place.step];
    if (step.source) return step.source->read({.number = place.frame}, box, destination, progress);
    // The step stays for a while, since its other frames and boxes are likely to be asked for next.
    const VolumeInfo info{.dims = dims(), .frames = step.frames, .type = step.format.type};
    const SharedBytes bytes = recent_steps_.get({.index = place.step}, info.bytes_per_frame() * step.frames,
                                                progress, [&] { return decode_step(place.step, progress); });
    OwnedArray(info, std::const_pointer_cast<std::byte[]>(bytes))
        .read({.number = place.frame}, box, destination, progress);
  }

  SharedBytes decode_step(size_t number, const Progress& progress) const {
    progress.check();
    if (const std::scoped_lock lock(mutex_); unread_[number]) return std::move(unread_[number]);
    const SeriesStep& step = steps_[number];
    const auto require_unchanged = [&] {
      for (const auto& [path, file] : step.files) file->require_unchanged();
    };
    // A file that has changed may fail in any way, or claim any size, so the change is what gets reported.
    require_unchanged();
    Volume volume;
    try {
      volume = decode_(number);
      if (!volume.owned_bytes()) load_all_frames(volume, progress);
    } catch (const std::runtime_error&) {
      require_unchanged();
      throw;
    }
    require_unchanged();
    if (volume.dims != dims() || volume.frames != step.frames || ValueFormat::of(volume) != step.format)
      refuse("file {} of the series no longer has the size and type that it was opened with", number + 1);
    return volume.owned_bytes();
  }

  ValueFormat format_;
  std::vector<SeriesStep> steps_;
  std::vector<int> first_frames_;
  DecodeStep decode_;
  mutable FrameCache recent_steps_;
  /// It guards `unread_`, which has each step's `decoded` voxels until they are used.
  mutable std::mutex mutex_;
  mutable std::vector<SharedBytes> unread_;
};

}  // namespace

void attach_file_series(std::vector<SeriesStep> steps, DecodeStep decode, Volume& volume) {
  const ValueFormat format = common_format(steps);
  volume.type = format.type;
  volume.slope = format.slope;
  volume.intercept = format.intercept;
  volume.coarser_resolutions.clear();
  volume.stored_resolutions.clear();
  volume.frames = 0;
  for (const SeriesStep& step : steps) volume.frames += step.frames;
  volume.set_source(std::make_shared<FileSeries>(volume, std::move(steps), std::move(decode)));
}

}  // namespace isolens
