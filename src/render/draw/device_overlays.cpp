#include "render/draw/device_overlays.h"

#include <cfloat>
#include <cmath>

#include "render/to_kernel.h"
#include "scene/colour_maps.h"

namespace isolens {

using kernels::SliceOverlay;

std::vector<OverlaySource> overlay_sources(const Scene& scene, const DrawList& list, const LabelCache& labels,
                                           bool is_flat) {
  std::vector<OverlaySource> sources;
  for (const LabelMesh& mesh : list.labels_on_slices) {
    const LabelMap& map = scene.label_maps()[mesh.map];
    const bool is_outlined = is_flat && map.on_slices == LabelOverlay::outline;
    sources.push_back({is_outlined ? SliceOverlay::Kind::outlined_labels : SliceOverlay::Kind::filled_labels,
                       {scene.volume(map.source)},
                       mesh,
                       labels.palette(mesh)});
  }
  for (const HeatDraw& heat : list.heat) sources.push_back({.values = heat});
  return sources;
}

const DeviceVoxels& DeviceOverlays::frame_for(const HeatDraw& values, std::list<Frame>& earlier) {
  const auto is_same = [&](const Frame& frame) {
    return frame.values.volume == values.volume && frame.values.revision == values.revision &&
           frame.values.frame == values.frame;
  };
  if (const auto kept = std::ranges::find_if(earlier, is_same); kept != earlier.end())
    frames_.splice(frames_.end(), earlier, kept);
  if (const auto known = std::ranges::find_if(frames_, is_same); known != frames_.end()) return known->loaded;
  const FrameVoxels host = values.volume->load_frame(values.frame);
  return frames_.emplace_back(values, memory_, host).loaded;
}

std::vector<kernels::SliceOverlays> DeviceOverlays::load(std::span<const OverlaySource> sources,
                                                         std::span<const glm::dmat4> to_world,
                                                         float line_width) {
  std::list<Frame> earlier = std::exchange(frames_, {});
  if (sources.empty() || to_world.empty()) return std::vector<kernels::SliceOverlays>(to_world.size());
  std::vector<Colour> colours;
  const Colour* const first_colour = colours_.reserve(sources.size() * SliceOverlay::heat_steps);
  std::vector<SliceOverlay> overlays(sources.size() * to_world.size());
  for (size_t index = 0; index < sources.size(); ++index) {
    const auto& [kind, values, labels, palette] = sources[index];
    const DeviceVoxels& frame = palette ? labels_.codes(labels) : frame_for(values, earlier);
    SliceOverlay overlay{.kind = kind,
                         .voxels = frame.voxels(),
                         .stretch = frame.stretch(),
                         .colours = palette ? labels_.slice_colours(labels) : first_colour + colours.size(),
                         .line_width = line_width};
    const double length = values.range.y == values.range.x ? DBL_MIN : values.range.y - values.range.x;
    overlay.voxels.slope /= length;
    overlay.voxels.intercept = (overlay.voxels.intercept - values.range.x) / length;
    for (int step = 0; kind == SliceOverlay::Kind::heat && step < SliceOverlay::heat_steps; ++step) {
      colours.push_back(map_swatch(values.map, step / (SliceOverlay::heat_steps - 1.0)));
      colours.back().alpha = static_cast<uint8_t>(std::lround(255 * values.opacity));
    }
    for (size_t slice = 0; slice < to_world.size(); ++slice) {
      const glm::dmat4 rows = glm::transpose(glm::inverse(values.volume->index_to_world) * to_world[slice]);
      overlay.x = to_form(rows[0]);
      overlay.y = to_form(rows[1]);
      overlay.z = to_form(rows[2]);
      overlays[slice * sources.size() + index] = overlay;
    }
  }
  if (!colours.empty()) colours_.upload(colours);
  overlays_.upload(overlays);
  std::vector<kernels::SliceOverlays> for_each_slice;
  for_each_slice.reserve(to_world.size());
  for (size_t slice = 0; slice < to_world.size(); ++slice)
    for_each_slice.push_back({overlays_.data() + slice * sources.size(), static_cast<int>(sources.size())});
  return for_each_slice;
}

}  // namespace isolens
