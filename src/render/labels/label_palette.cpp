#include "render/labels/label_palette.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>
#include <span>
#include <unordered_map>

#include "scene/shown_voxels.h"

namespace isolens {
namespace {

/// Returns false if more are needed than a picture has materials to spare for.
bool gather_swatches(std::span<const Colour> colours, int dropped_bits, LabelPalette& palette) {
  constexpr size_t most_swatches = 4096;
  const uint32_t kept = (0xffU >> dropped_bits << dropped_bits) * 0x01010101U;
  std::unordered_map<uint32_t, uint16_t> known;
  palette.swatches.clear();
  palette.swatch_of_code.clear();
  for (const Colour colour : colours) {
    const auto [place, is_new] = known.try_emplace(std::bit_cast<uint32_t>(colour) & kept, known.size());
    if (is_new) palette.swatches.push_back(colour);
    if (known.size() > most_swatches) return false;
    palette.swatch_of_code.push_back(place->second);
  }
  return true;
}

/// Fills in the palette's `listed_codes`, and returns a label for each code that they leave in use.
std::vector<LabelRegion> list_labels(const Volume& volume, const LabelMap& map, int layer,
                                     LabelPalette& palette) {
  // Each colour of the cycle needs a label that stands for all unlisted ones of that colour. With numbers
  // this great, no real label can be one of them.
  constexpr int64_t far_cycle = int64_t{label_colour_cycle} << 53;
  std::vector<LabelRegion> labels;
  for (uint32_t code = 1; code <= label_colour_cycle; ++code) labels.push_back({far_cycle + code, code});
  const auto list = [&](const LabelKey& label) {
    if (label.layer != layer || palette.listed_codes.contains(label.id)) return;
    if (map.shown->has(label)) labels.push_back({label.id, labels.back().code + 1});
    palette.listed_codes[label.id] = map.shown->has(label) ? labels.back().code : 0;
  };
  for (const LabelLooks* looks : {&*map.looks, &volume.segments})
    std::ranges::for_each(*looks | std::views::keys, list);
  std::ranges::for_each(map.shown->hidden, list);
  std::ranges::for_each(map.shown->only.value_or(std::set<LabelKey>()), list);
  palette.shows_unlisted = !map.shown->only;
  return labels;
}

}  // namespace

uint32_t LabelPalette::code_of(int64_t id) const {
  if (const auto listed = listed_codes.find(id); listed != listed_codes.end()) return listed->second;
  return id != 0 && shows_unlisted
             ? static_cast<uint32_t>(static_cast<uint64_t>(id - 1) % label_colour_cycle) + 1
             : 0;
}

bool covers_slices(const Scene& scene, const LabelMap& map) {
  return map.visible && map.source == scene.slices().source && map.on_slices != LabelOverlay::none;
}

LabelPalette label_palette(const Scene& scene, const LabelMap& map, int layer) {
  // The anatomy under a filled label can still be read through this.
  constexpr uint8_t fill_alpha = 120;
  const Volume& volume = *scene.volume(map.source);
  LabelPalette palette;
  std::vector<LabelRegion> labels;
  if (volume.follows_view) {
    labels = list_labels(volume, map, layer, palette);
  } else {
    labels = shown_volume(scene, map)->label_index(frame_of_layer(volume, map, layer))->regions();
  }
  const LabelColours chosen(volume, map);
  const bool is_opaque = covers_slices(scene, map) || map.on_slices == LabelOverlay::outline;
  const size_t code_count = labels.empty() ? 1 : size_t{labels.back().code} + 1;
  palette.on_slices.assign(code_count, Colour{0, 0, 0, 0});
  std::vector<Colour> colours(code_count);
  for (const LabelRegion& region : labels) {
    const LabelKey label{layer, region.id};
    Colour colour = chosen(label);
    colour.alpha = is_opaque ? 255 : fill_alpha;
    if (volume.follows_view || map.shown->has(label)) palette.on_slices[region.code] = colour;
    colour.alpha = static_cast<uint8_t>(std::lround(255 * chosen.opacity(label)));
    colours[region.code] = colour;
  }
  // Of thousands of colours, those that differ in their last bits alone are drawn as one.
  for (int dropped_bits = 0; !gather_swatches(colours, dropped_bits, palette);) ++dropped_bits;
  return palette;
}

}  // namespace isolens
