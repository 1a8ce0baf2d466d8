#include "render/labels/label_palette.h"

#include <bit>
#include <cmath>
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

}  // namespace

bool covers_slices(const Scene& scene, const LabelMap& map) {
  return map.visible && map.source == scene.slices().source && map.on_slices != LabelOverlay::none;
}

LabelPalette label_palette(const Scene& scene, const LabelMap& map, int layer) {
  // The anatomy under a filled label can still be read through this.
  constexpr uint8_t fill_alpha = 120;
  const Volume& volume = *scene.volume(map.source);
  const std::shared_ptr<const LabelIndex> index =
      shown_volume(scene, map)->label_index(frame_of_layer(volume, map, layer));
  const LabelColours chosen(volume, map);
  const bool is_opaque = covers_slices(scene, map) || map.on_slices == LabelOverlay::outline;
  LabelPalette palette{.on_slices = std::vector(index->code_count(), Colour{0, 0, 0, 0})};
  std::vector<Colour> colours(index->code_count());
  for (const LabelRegion& region : index->regions()) {
    const LabelKey label{layer, region.id};
    Colour colour = chosen(label);
    colour.alpha = is_opaque ? 255 : fill_alpha;
    if (map.shown->has(label)) palette.on_slices[region.code] = colour;
    colour.alpha = static_cast<uint8_t>(std::lround(255 * chosen.opacity(label)));
    colours[region.code] = colour;
  }
  // Of thousands of colours, those that differ in their last bits alone are drawn as one.
  for (int dropped_bits = 0; !gather_swatches(colours, dropped_bits, palette);) ++dropped_bits;
  return palette;
}

}  // namespace isolens
