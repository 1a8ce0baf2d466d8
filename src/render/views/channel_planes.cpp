#include "render/views/channel_planes.h"

#include <algorithm>
#include <glm/common.hpp>

#include "render/volumes/transfer_bins.h"
#include "scene/renderings.h"

namespace isolens {

std::optional<std::vector<VolumeRendering>> blended_channels(const Scene& scene) {
  const SourceId source = scene.slices().source;
  if (!slices_show_channels(scene)) return std::nullopt;
  std::vector<VolumeRendering> channels;
  for (const VolumeRendering& rendering : scene.renderings()) {
    if (rendering.source == source && rendering.visible)
      channels.push_back(
          {.frame = rendering.frame, .transfer = rendering.transfer, .gamma = rendering.gamma});
  }
  return channels;
}

std::vector<float> blended_planes(const Volume& volume, const std::vector<VolumeRendering>& channels,
                                  int axis,
                                  const std::function<SlicePlane(int frame, const ValueScale&)>& values_of) {
  constexpr int last_step = 1023;
  const glm::ivec2 across = axes_across(axis);
  const size_t area = static_cast<size_t>(volume.dims[across.x]) * volume.dims[across.y];
  std::vector<float> planes(3 * area);
  for (const VolumeRendering& channel : channels) {
    // A channel runs from black to the colour of its last point, as it does in other programs' slices.
    const glm::dvec2 span = binned_span(channel.transfer);
    const glm::vec3 colour = transfer_at(channel.transfer, span.y).colour;
    std::vector<float> brightness(last_step + 1);
    for (int step = 0; step <= last_step; ++step)
      brightness[step] =
          static_cast<float>(with_gamma({{.value = 0}, {.value = 1}}, channel.gamma, 1.0 * step / last_step));
    const SlicePlane plane = values_of(channel.frame, {span.x, last_step / (span.y - span.x)});
    for (size_t voxel = 0; voxel < area; ++voxel) {
      const float share =
          brightness[kernels::round_to_int(kernels::clamped<float>(plane.values[voxel], 0, last_step))];
      for (int part = 0; part < 3; ++part) planes[part * area + voxel] += colour[part] * share;
    }
  }
  return planes;
}

}  // namespace isolens
