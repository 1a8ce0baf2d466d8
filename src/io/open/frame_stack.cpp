#include "io/open/frame_stack.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <glm/geometric.hpp>

#include "base/chunks.h"
#include "base/errors.h"
#include "base/os/large_memory.h"
#include "io/decode/message.h"
#include "io/decode/real_values.h"
#include "io/decode/stored_array.h"

namespace isolens {
namespace {

bool is_placed_alike(const Volume& a, const Volume& b) {
  const double tolerance = glm::length(a.index_to_world * glm::dvec4(a.dims, 0)) / 1000;
  for (int column = 0; column < 4; ++column) {
    const double steps = column < 3 ? a.dims[column] : 1;
    if (glm::distance(a.index_to_world[column], b.index_to_world[column]) * steps > tolerance) return false;
  }
  return true;
}

/// Each step's own memory is freed once it is copied.
void join_voxels(std::vector<Volume>& steps, size_t frames) {
  Volume& first = steps.front();
  const bool is_uniform = std::ranges::all_of(steps, [&](const Volume& step) {
    return step.type == first.type && step.slope == first.slope && step.intercept == first.intercept;
  });
  const bool needs_f64 = std::ranges::any_of(
      steps, [](const Volume& step) { return real_type_for(step.type) == ScalarType::f64; });
  ScalarType type = first.type;
  if (!is_uniform) type = needs_f64 ? ScalarType::f64 : ScalarType::f32;
  const size_t size = first.voxels_per_frame() * frames * kernels::size_of(type);
  require_memory(size);
  auto joined = os::allocate_large(size);
  std::byte* place = joined.get();
  for (Volume& step : steps) {
    const size_t count = step.voxels_per_frame() * static_cast<size_t>(step.frames);
    if (is_uniform) {
      std::memcpy(place, step.owned_bytes().get(), count * kernels::size_of(type));
    } else {
      fill_reals(place, type, count,
                 [&](size_t start, std::span<double> values) { load_values(step, start, values); });
    }
    place += count * kernels::size_of(type);
    step.set_source(nullptr);
  }
  first.type = type;
  first.frames = static_cast<int>(frames);
  first.set_voxels(std::move(joined));
  if (is_uniform) return;
  first.slope = 1;
  first.intercept = 0;
}

}  // namespace

Volume stack_frames(const std::vector<std::string>& names, ReadRequest& request, Progress& progress,
                    const ReadStep& read) {
  if (names.size() == 1) return read(0, request, progress);
  Progress of_first;
  std::vector<Volume> steps;
  steps.push_back(read(0, request, of_first));
  if (names.size() > max_volume_frames) refuse("it is past the limit of {} frames", max_volume_frames);
  require_memory(steps[0].bytes_per_frame() * static_cast<size_t>(steps[0].frames) * names.size());
  steps.resize(names.size());
  Volume& first = steps.front();

  std::atomic<size_t> done = 1;
  for_each_chunk(names.size() - 1, 1, [&](size_t /*first*/, size_t step) {
    ReadRequest options(names[step], request.options());
    Progress of_step;
    try {
      steps[step] = read(step, options, of_step);
    } catch (const UsageError& error) {
      // What suited the first file is no fault of the user's here.
      refuse("its frames are not alike: {}", error.what());
    }
    const glm::ivec3 dims = steps[step].dims;
    if (dims != first.dims) {
      refuse("{} has {}x{}x{} voxels, and {} has {}x{}x{}", names[step], dims.x, dims.y, dims.z, names[0],
             first.dims.x, first.dims.y, first.dims.z);
    }
    progress.report(static_cast<double>(++done) / static_cast<double>(names.size()));
  });

  std::vector<std::string> frame_names;
  for (size_t step = 0; step < steps.size(); ++step) {
    for (int frame = 0; frame < steps[step].frames; ++frame) {
      frame_names.push_back(steps[step].frames == 1 ? names[step]
                                                    : fmt::format("{}, frame {}", names[step], frame));
    }
    if (frame_names.size() > max_volume_frames)
      refuse("it is past the limit of {} frames", max_volume_frames);
  }
  const auto moved =
      std::ranges::find_if(steps, [&](const Volume& step) { return !is_placed_alike(first, step); });
  const auto flawed = std::ranges::find_if(
      steps, [&](const Volume& step) { return !step.warnings.empty() && step.warnings != first.warnings; });
  if (flawed != steps.end() && first.warnings.empty()) {
    first.warnings.push_back(fmt::format("{}: {}", names[flawed - steps.begin()], flawed->warnings.front()));
  }
  if (moved != steps.end()) {
    first.warnings.push_back(
        fmt::format("{} lies elsewhere in space than {}, whose geometry is used for all frames",
                    names[moved - steps.begin()], names[0]));
  }
  join_voxels(steps, frame_names.size());
  first.frame_names = std::move(frame_names);
  return std::move(first);
}

}  // namespace isolens
