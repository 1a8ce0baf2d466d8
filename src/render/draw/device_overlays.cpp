#include "render/draw/device_overlays.h"

#include <cfloat>
#include <cmath>

#include "base/chunks.h"
#include "base/os/large_memory.h"
#include "render/to_kernel.h"
#include "scene/colours/colour_maps.h"
#include "scene/shown_voxels.h"
#include "volume/large/pyramid.h"
#include "volume/value_survey.h"

namespace isolens {

using kernels::SliceOverlay;

namespace {

FrameVoxels in_codes(const FrameVoxels& labels, VolumeInfo info, const LabelPalette& palette) {
  constexpr size_t voxels_per_chunk = 1 << 16;
  std::tie(info.type, info.slope, info.intercept) = std::tuple(ScalarType::u32, 1, 0);
  const std::shared_ptr<std::byte[]> bytes = os::allocate_large(info.bytes_per_frame());
  auto* const codes = reinterpret_cast<uint32_t*>(bytes.get());
  for_each_chunk(info.voxels_per_frame(), voxels_per_chunk, [&](size_t first, size_t end) {
    std::vector<double> ids(end - first);
    read_values(labels.voxels(), first, ids);
    for (size_t place = 0; place < ids.size(); ++place) {
      const bool repeats = place > 0 && ids[place] == ids[place - 1];
      codes[first + place] =
          repeats ? codes[first + place - 1]
                  : palette.code_of(std::abs(ids[place]) < 0x1p62 ? std::llround(ids[place]) : 0);
    }
  });
  return {info, bytes};
}

HeatDraw part_on_slice(HeatDraw values, size_t slice, const DeviceOverlays::PatchOf& patch_of) {
  if (!values.volume->follows_view) return values;
  values.volume = patch_of ? patch_of(values, slice) : whole_or_overview(values.volume);
  if (patch_of) values.frame = 0;
  return values;
}

}  // namespace

std::vector<OverlaySource> overlay_sources(const Scene& scene, const DrawList& list, const LabelCache& labels,
                                           bool is_flat) {
  std::vector<OverlaySource> sources;
  for (const LabelMesh& mesh : list.labels_on_slices) {
    const LabelMap& map = scene.label_maps()[mesh.map];
    const bool is_outlined = is_flat && map.on_slices == LabelOverlay::outline;
    sources.push_back({is_outlined ? SliceOverlay::Kind::outlined_labels : SliceOverlay::Kind::filled_labels,
                       {.volume = shown_volume(scene, map),
                        .frame = frame_of_layer(*scene.volume(map.source), map, mesh.layer)},
                       mesh,
                       labels.palette(mesh)});
  }
  for (const HeatDraw& heat : list.heat) sources.push_back({.values = heat});
  // An outline hides little, and is there to show in which region the heat lies.
  std::ranges::stable_partition(sources, [](const OverlaySource& source) {
    return source.kind != SliceOverlay::Kind::outlined_labels;
  });
  return sources;
}

const DeviceVoxels& DeviceOverlays::frame_for(const HeatDraw& values,
                                              const std::shared_ptr<const LabelPalette>& palette,
                                              std::list<Frame>& earlier) {
  const auto is_same = [&](const Frame& frame) {
    return frame.values.volume == values.volume && frame.values.revision == values.revision &&
           frame.values.frame == values.frame && frame.palette == palette;
  };
  if (const auto kept = std::ranges::find_if(earlier, is_same); kept != earlier.end())
    frames_.splice(frames_.end(), earlier, kept);
  if (const auto known = std::ranges::find_if(frames_, is_same); known != frames_.end()) return known->loaded;
  const FrameVoxels host = values.volume->load_frame(values.frame);
  return frames_
      .emplace_back(values, palette, memory_, palette ? in_codes(host, *values.volume, *palette) : host)
      .loaded;
}

std::vector<kernels::SliceOverlays> DeviceOverlays::load(std::span<const OverlaySource> sources,
                                                         std::span<const glm::dmat4> to_world,
                                                         float line_width, const PatchOf& patch_of) {
  std::list<Frame> earlier = std::exchange(frames_, {});
  if (sources.empty() || to_world.empty()) return std::vector<kernels::SliceOverlays>(to_world.size());
  std::vector<Colour> colours;
  const Colour* const first_colour = colours_.reserve(sources.size() * SliceOverlay::heat_steps);
  std::vector<SliceOverlay> overlays(sources.size() * to_world.size());
  for (size_t index = 0; index < sources.size(); ++index) {
    const auto& [kind, values, labels, palette] = sources[index];
    SliceOverlay overlay{.kind = kind,
                         .colours = palette ? labels_.slice_colours(labels) : first_colour + colours.size(),
                         .line_width = line_width};
    const double length = values.range.y == values.range.x ? DBL_MIN : values.range.y - values.range.x;
    for (int step = 0; kind == SliceOverlay::Kind::heat && step < SliceOverlay::heat_steps; ++step) {
      colours.push_back(map_swatch(values.map, step / (SliceOverlay::heat_steps - 1.0)));
      colours.back().alpha = static_cast<uint8_t>(std::lround(255 * values.opacity));
    }
    for (size_t slice = 0; slice < to_world.size(); ++slice) {
      const HeatDraw part = part_on_slice(values, slice, patch_of);
      const DeviceVoxels& frame =
          palette && !values.volume->follows_view ? labels_.codes(labels) : frame_for(part, palette, earlier);
      overlay.voxels = frame.voxels();
      overlay.voxels.slope /= length;
      overlay.voxels.intercept = (overlay.voxels.intercept - values.range.x) / length;
      overlay.stretch = frame.stretch();
      const glm::dmat4 rows = glm::transpose(glm::inverse(part.volume->index_to_world) * to_world[slice]);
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
