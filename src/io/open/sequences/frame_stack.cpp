#include "io/open/sequences/frame_stack.h"

#include <fmt/format.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <utility>

#include "base/chunks.h"
#include "base/errors.h"
#include "io/decode/message.h"
#include "io/decode/stored_array.h"
#include "io/sources/file_series.h"
#include "io/sources/load_all.h"

namespace isolens {
namespace {

/// Steps are placed alike if they differ by less than this share of the volume's diagonal.
constexpr double placement_tolerance = 1e-3;
/// Some formats cannot be described without their voxels, so only this many bytes of steps are read at once.
constexpr size_t most_bytes_at_once = size_t{8} << 20;
/// The description of a step that is open takes memory too, however few its voxels are.
constexpr size_t most_steps_at_once = 256;

bool is_placed_alike(const VolumeInfo& a, const VolumeInfo& b) {
  const double tolerance = glm::length(a.index_to_world * glm::dvec4(a.dims, 0)) * placement_tolerance;
  for (int column = 0; column < 4; ++column) {
    const double steps = column < 3 ? a.dims[column] : 1;
    if (glm::distance(a.index_to_world[column], b.index_to_world[column]) * steps > tolerance) return false;
  }
  return a.stretch && b.stretch ? *a.stretch == *b.stretch : a.stretch == b.stretch;
}

Volume read_later_step(const ReadStep& read, size_t step, ReadRequest& request) {
  Progress unwatched;
  try {
    return read(step, request, unwatched);
  } catch (const UsageError& error) {
    // What suited the first file is no fault of the user's here.
    refuse("its frames are not alike: {}", error.what());
  }
}

SeriesStep series_step(const Volume& volume, const ReadRequest& request, bool keeps_voxels) {
  SeriesStep step{.frames = volume.frames, .format = ValueFormat::of(volume)};
  if (volume.is_on_demand() || keeps_voxels) {
    step.source = volume.voxel_source();
  } else {
    step.files = request.stamped_files();
  }
  return step;
}

/// Collects the names of the frames, and how later steps differ from the first.
class StepNotes {
 public:
  StepNotes(const VolumeInfo& first, const std::string& name) : first_(first), first_name_(name) {
    add(first, name);
  }

  void add(const VolumeInfo& step, const std::string& name) {
    if (step.dims != first_.dims) {
      refuse("{} has {}x{}x{} voxels, and {} has {}x{}x{}", name, step.dims.x, step.dims.y, step.dims.z,
             first_name_, first_.dims.x, first_.dims.y, first_.dims.z);
    }
    if (frame_names_.size() + step.frames > max_volume_frames)
      refuse("it is past the limit of {} frames", max_volume_frames);
    step_names_.push_back(name);
    for (int frame = 0; frame < step.frames; ++frame)
      frame_names_.push_back(step.frames == 1 ? name : fmt::format("{}, frame {}", name, frame));

    if (flaw_.empty() && first_.warnings.empty() && !step.warnings.empty())
      flaw_ = fmt::format("{}: {}", name, step.warnings.front());
    if (move_.empty() && !is_placed_alike(first_, step)) {
      move_ = fmt::format("{} lies elsewhere in space than {}, whose geometry is used for all frames", name,
                          first_name_);
    }
    has_mask_ |= step.has_mask;
    has_like_channels_ &=
        step.channel_count() == first_.channel_count() && step.channel_stride == first_.channel_stride;
  }

  void write_to(VolumeInfo& series) {
    series.frame_names = std::move(frame_names_);
    series.step_names = std::move(step_names_);
    series.has_mask = has_mask_;
    series.is_time_series = true;
    if (!flaw_.empty()) series.warnings.push_back(flaw_);
    if (!move_.empty()) series.warnings.push_back(move_);
    if (has_like_channels_) return;
    series.channels = {Channel()};
    series.channel_stride = 1;
  }

 private:
  const VolumeInfo& first_;
  const std::string& first_name_;
  std::vector<std::string> frame_names_;
  std::vector<std::string> step_names_;
  std::string flaw_;
  std::string move_;
  bool has_mask_ = false;
  bool has_like_channels_ = true;
};

}  // namespace

Volume stack_frames(const std::vector<std::string>& names, ReadRequest& request, Progress& progress,
                    const ReadStep& read) {
  if (names.size() == 1) return read(0, request, progress);
  Progress unwatched;
  Volume series = read(0, request, unwatched);
  if (names.size() > max_volume_frames) refuse("it is past the limit of {} frames", max_volume_frames);
  const size_t step_size = series.bytes_per_frame() * static_cast<size_t>(series.frames);
  Loading loading = request.loading();
  loading.describes_only |= step_size > loading.most_loaded_bytes / names.size();
  const bool is_loaded = !loading.describes_only;

  StepNotes notes(series, names[0]);
  std::vector<SeriesStep> steps(names.size());
  steps[0] = series_step(series, request, is_loaded);
  // The first frame is the first to be used, so it is not decoded twice.
  if (!is_loaded && !request.loading().describes_only) steps[0].decoded = series.owned_bytes();

  const size_t at_once = std::clamp<size_t>(most_bytes_at_once / step_size, 1, most_steps_at_once);
  for (size_t first = 1; first < names.size(); first += at_once) {
    progress.report(static_cast<double>(first) / static_cast<double>(names.size()));
    const auto infos = map_chunks(std::min(at_once, names.size() - first), 1, [&](size_t i, size_t /*end*/) {
      progress.check();
      ReadRequest of_step(names[first + i], request.options(), loading);
      const Volume volume = read_later_step(read, first + i, of_step);
      steps[first + i] = series_step(volume, of_step, is_loaded);
      VolumeInfo info = volume;
      info.files.assign(of_step.files().begin(), of_step.files().end());
      return info;
    });
    for (size_t i = 0; i < infos.size(); ++i) {
      notes.add(infos[i], names[first + i]);
      for (const std::string& file : infos[i].files) request.note_file(file);
    }
  }

  const auto decode = [names, options = request.options(), read](size_t step) {
    ReadRequest of_step(names[step], options, {.most_loaded_bytes = UINT64_MAX});
    return read_later_step(read, step, of_step);
  };
  attach_file_series(std::move(steps), decode, series);
  notes.write_to(series);
  if (is_loaded) load_all_frames(series, progress);
  return series;
}

}  // namespace isolens
