#include "io/formats/nrrd/kinds.h"

#include <algorithm>

#include "io/decode/text.h"

namespace isolens {
namespace {

/// A "list" is how 3D Slicer and others store the steps of a sequence, so it is no axis of channels.
bool counts_channels(std::string_view kind) {
  return kind.ends_with("color") || kind.ends_with("vector") || kind.ends_with("matrix") ||
         kind.ends_with("normal") || is_one_of(kind, "point complex 3gradient quaternion");
}

std::vector<Channel> channels_of(std::string_view kind, size_t count) {
  return is_one_of(kind, "rgbcolor rgbacolor") ? colour_channels(count) : std::vector<Channel>();
}

}  // namespace

Components find_nrrd_channels(const NrrdHeader& header, const StoredArray& array, VolumeInfo& info) {
  std::vector<std::string> kinds(array.sizes.size());
  // The voxels can be read without this field, so one of the wrong length is ignored and not refused.
  if (header.has("kinds")) {
    const std::vector<std::string_view> words = split_words(header.text("kinds"));
    if (words.size() == kinds.size()) std::ranges::transform(words, kinds.begin(), nrrd_keyword);
  }
  info.is_time_series = std::ranges::count(kinds, "time") > 0;
  const bool has_components = array.spatial_axes[0] > 0;
  for (size_t axis = has_components ? 1 : 0; axis < kinds.size() && info.channel_count() == 1; ++axis) {
    if (counts_channels(kinds[axis]))
      set_channel_axis(array, axis, channels_of(kinds[axis], array.sizes[axis]), info);
  }
  if (!has_components) return {};
  return {.count = array.sizes[0],
          .are_channels = !is_one_of(kinds[0], "time list"),
          .channels = channels_of(kinds[0], array.sizes[0])};
}

}  // namespace isolens
