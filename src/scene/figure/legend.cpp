#include <fmt/format.h>
#include <ranges>

#include <algorithm>

#include "scene/figure/keys.h"
#include "scene/figure/ticks.h"
#include "scene/labels/label_maps.h"
#include "scene/renderings.h"
#include "scene/scene.h"

namespace isolens {
namespace {

/// Nobody can tell more colours than these apart.
constexpr size_t most_legend_entries = 24;

struct LegendEntry {
  std::string name;
  std::optional<Colour> colour;

  bool operator==(const LegendEntry&) const = default;
};

/// Crystallographers state a level in sigmas, and know the usual columns of an MTZ file by their formulas.
std::string crystal_name(const Volume& volume, const Surface& surface) {
  const Spread& spread = volume.cell_spreads.at(surface.frame);
  const std::string columns = volume.frame_names.empty() ? "" : volume.frame_names[surface.frame];
  std::string name;
  if (columns.starts_with("FWT,") || columns.starts_with("2FOFCWT,")) name = "2F_{o}−F_{c} at ";
  if (columns.starts_with("DELFWT,") || columns.starts_with("FOFCWT,")) name = "F_{o}−F_{c} at ";
  return name + as_type(fmt::format("{:.1f}σ", (surface.level - spread.mean) / spread.deviation));
}

/// The brightest end of a function is often near white, so this takes its strongest hue.
Colour telling_colour(const Transfer& transfer) {
  const auto chroma = [](const TransferPoint& point) {
    const auto [low, high] = std::minmax({point.colour.red, point.colour.green, point.colour.blue});
    return high - low;
  };
  return std::ranges::max(transfer | std::views::reverse, {}, chroma).colour;
}

/// Says what a surface is of: by the caption of its only view, by its channel, or by its file.
std::string subject_name(const Scene& scene, const Surface& surface) {
  const auto shows = [&](const View& view) { return !view.hides(surface.id); };
  if (scene.views.size() > 1 && std::ranges::count_if(scene.views, shows) == 1) {
    const std::string& caption = std::ranges::find_if(scene.views, shows)->caption;
    if (!caption.empty()) return caption;
  }
  const Volume& volume = *scene.volume(surface.source);
  if (volume.channel_count() > 1) return channel_title(volume, volume.frame_id(surface.frame).channel);
  std::string_view name = volume.name;
  for (const std::string_view ending : {".gz", ".bz2"}) {
    if (name.ends_with(ending)) name.remove_suffix(ending.size());
  }
  return std::string(name.substr(0, name.rfind('.')));
}

/// Whether one entry stands for it and for a surface of another volume or frame.
bool shares_entry(const Scene& scene, const Surface& surface) {
  return std::ranges::any_of(scene.surfaces(), [&](const Surface& other) {
    return other.visible && other.name.empty() && other.level == surface.level &&
           other.colour == surface.colour && (other.source != surface.source || other.frame != surface.frame);
  });
}

std::string legend_name(const Scene& scene, const Surface& surface) {
  if (!surface.name.empty()) return surface.name;
  if (surface.inside == Inside::label) return fmt::format("Label {}", surface.level);
  const bool has_signs = std::ranges::any_of(scene.surfaces(), [](const Surface& other) {
    return other.level < 0 && other.inside == Inside::below;
  });
  const Volume& volume = *scene.volume(surface.source);
  if (volume.quantity == Quantity::crystal_density && !volume.cell_spreads.empty())
    return crystal_name(volume, surface);
  const std::string level =
      (has_signs && surface.level > 0 ? "+" : "") + as_type(fmt::format("{:.4g}", surface.level));
  const std::string subject = shares_entry(scene, surface) ? "" : subject_name(scene, surface);
  return subject.empty() ? level : subject + " at " + level;
}

std::vector<LegendEntry> legend_entries(const Scene& scene) {
  std::vector<LegendEntry> entries;
  size_t left_out = 0;
  const auto add = [&](std::string name, Colour colour) {
    LegendEntry entry{std::move(name), Colour{colour.red, colour.green, colour.blue}};
    if (std::ranges::count(entries, entry) > 0) return;
    if (entries.size() < most_legend_entries) {
      entries.push_back(std::move(entry));
    } else {
      ++left_out;
    }
  };
  for (const Surface& surface : scene.surfaces()) {
    const Colouring* const colouring = colouring_of(scene, surface);
    if (surface.visible && is_in_a_view(scene, surface) && (colouring == nullptr || colouring->threshold))
      add(legend_name(scene, surface), surface.colour);
  }
  for (const LabelMap& map : scene.label_maps()) {
    for (int layer = 0;
         map.visible && is_in_a_view(scene, map) && layer < label_layers(*scene.volume(map.source));
         ++layer) {
      for (const Surface& surface : known_label_surfaces(scene, map, layer))
        add(legend_name(scene, surface), surface.colour);
    }
  }
  for (const VolumeRendering& rendering : scene.renderings()) {
    if (!rendering.visible || !is_in_a_view(scene, rendering) || rendering.transfer.empty()) continue;
    const Volume& volume = *scene.volume(rendering.source);
    if (!rendering.name.empty() || volume.channel_count() > 1)
      add(rendering.name.empty() ? channel_title(volume, volume.frame_id(rendering.frame).channel)
                                 : rendering.name,
          telling_colour(rendering.transfer));
  }
  if (left_out > 0) entries.push_back({fmt::format("and {} more", left_out)});
  return entries;
}

}  // namespace

bool has_use_for_legend(const Scene& scene) {
  // There may be too many labels to list them just for this.
  return std::ranges::any_of(scene.label_maps(), &LabelMap::visible) || !legend_entries(scene).empty();
}

Graphic legend_graphic(const Scene& scene, double width) {
  const Type type{text_pixels(scene)};
  const double swatch = std::round(0.9 * type.size);
  const double gap = 0.45 * type.size;
  const double between = 1.6 * type.size;
  const std::vector<LegendEntry> entries = legend_entries(scene);
  std::vector<double> widths;
  double in_one_row = -between;
  for (const LegendEntry& entry : entries) {
    widths.push_back(swatch + gap + text_extent(entry.name, type).x + between);
    in_one_row += widths.back();
  }
  // Several rows are easier to read in columns.
  if (!entries.empty() && in_one_row > width) widths.assign(widths.size(), std::ranges::max(widths));

  Graphic legend{.grip = {Graphic::Grip::Kind::legend}};
  glm::dvec2 next(0);
  for (size_t index = 0; index < entries.size(); ++index) {
    if (next.x > 0 && next.x + widths[index] - between > width + 1) next = {0, next.y + 1.4 * type.size};
    const glm::dvec2 corner = glm::round(next);
    if (entries[index].colour) legend.patches.push_back({{corner, corner + swatch}, *entries[index].colour});
    legend.add_text(entries[index].name, type, corner + glm::dvec2(swatch + gap, swatch / 2), {0, 0.5});
    next.x += widths[index];
  }
  return legend;
}

}  // namespace isolens
