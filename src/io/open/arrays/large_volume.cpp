#include "io/open/arrays/large_volume.h"

#include <utility>

#include "base/os/large_memory.h"
#include "base/url.h"
#include "io/labels/settle_labels.h"
#include "io/open/arrays/large_volume_resolution.h"
#include "io/open/memory_array.h"
#include "volume/large/picked_source.h"
#include "volume/large/pyramid.h"

namespace isolens {
namespace {

/// By itself, a large frame follows the view if it is this many times the least large size. That is as much
/// as the default detail, which would otherwise read all of it.
constexpr uint64_t following_factor = 8;
/// The window loads no frame that takes more than one part in this many of the machine's memory.
constexpr uint64_t parts_for_window = 4;

Chunking chunking_of(const Volume& volume) {
  if (volume.is_store() || volume.format == memory_array_format) return Chunking::store;
  return volume.stored_resolutions.size() > 1 ? Chunking::pyramid : Chunking::none;
}

/// From a server even a modest frame takes long, so the window starts with a coarser one.
bool follows_view_by_default(const Volume& volume, const Loading& loading) {
  return volume.bytes_per_frame() > following_factor * loading.least_large_bytes ||
         (loading.is_for_window && is_url(volume.source) && !volume.coarser_resolutions.empty());
}

}  // namespace

bool is_large_frame(uint64_t bytes, Chunking chunking, const ReadRequest& request) {
  const Loading& loading = request.loading();
  if (bytes <= loading.least_large_bytes) return false;
  if (request.has("resolution") || chunking == Chunking::store) return true;
  if (!loading.is_for_window) return bytes > os::installed_memory();
  return bytes > (chunking == Chunking::pyramid ? following_factor * loading.least_large_bytes
                                                : os::installed_memory() / parts_for_window);
}

bool keep_levels_in_file(const StoredArray& array, std::vector<ArrayLevel> levels, const ReadRequest& request,
                         Volume& volume) {
  const bool has_pyramid = levels.size() > 1;
  if (is_large_frame(frame_bytes_of(array), has_pyramid ? Chunking::pyramid : Chunking::none, request) ||
      (has_pyramid && request.has("resolution"))) {
    attach_region_array(array, std::move(levels), volume);
    return true;
  }
  Volume described;
  attach_region_array(array, std::move(levels), described);
  volume.stored_resolutions = sizes_of_levels(described);
  return false;
}

void settle_size(Volume& volume, ReadRequest& request, const Progress& progress) {
  if (volume.is_on_demand() && !volume.stretch &&
      is_large_frame(volume.bytes_per_frame(), chunking_of(volume), request)) {
    const std::optional<std::string> given = request.take("resolution");
    volume.follows_view = given ? given == "auto" : follows_view_by_default(volume, request.loading());
    // The scene then opens alike on a machine with more memory.
    if (volume.follows_view) volume.read_options["resolution"] = "auto";
    take_kind_of_values(volume, request);
    volume.set_pyramid(make_pyramid(volume, request.loading().pyramid));
    const std::shared_ptr<const Volume> overview = volume.pyramid().levels[volume.pyramid().overview].volume;
    const bool is_overview_slow = volume.pyramid().sample != overview;
    // The few boxes of a sample may all have missed the subject.
    const bool has_missed = is_overview_slow && volume.statistics(0, progress).is_constant();
    if (has_missed && volume.bytes_per_frame() <= most_thinned_bytes && !is_url(volume.source)) {
      const auto pyramid = std::make_shared<Pyramid>(volume.pyramid());
      pyramid->sample = overview;
      volume.set_pyramid(pyramid);
    } else if (has_missed) {
      volume.warnings.emplace_back(
          "the few boxes that were sampled hold only one value, so neither a level nor labels can be "
          "guessed");
    }
    if (volume.follows_view && is_overview_slow)
      volume.warnings.emplace_back(
          "it has no resolution that is coarse enough, so its pictures are slow to come; 'isolens convert' "
          "writes a pyramid");
  }
  offer_resolutions(volume, request);
}

}  // namespace isolens
