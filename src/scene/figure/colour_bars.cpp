#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/shared/maths/elementary.h"
#include "scene/colours/fit_colouring.h"
#include "scene/draw_list.h"
#include "scene/figure/keys.h"
#include "scene/figure/ticks.h"
#include "scene/scene.h"
#include "volume/unit_symbol.h"

namespace isolens {
namespace {

struct BarContent {
  Colouring colouring;
  Graphic::Grip grip;
  /// What lies below the threshold has this colour.
  Colour unmapped;
  /// The start of a heat map's range is its threshold, which a reader needs to know.
  bool marks_start = false;
};

std::vector<BarContent> bar_contents(const Scene& scene) {
  using Kind = Graphic::Grip::Kind;
  std::vector<BarContent> bars;
  const bool shows_surfaces =
      scene.inspection == Inspection::none && std::ranges::any_of(scene.views, has_camera_view);
  for (size_t index = 0; shows_surfaces && index < scene.surfaces().size(); ++index) {
    const Surface& surface = scene.surfaces()[index];
    const Colouring* const colouring = colouring_of(scene, surface);
    if (colouring == nullptr || !colouring->bar || !surface.visible || !is_in_a_view(scene, surface) ||
        std::ranges::count(bars, *colouring, &BarContent::colouring) > 0)
      continue;
    bars.push_back({*colouring,
                    {colouring == &scene.colouring ? Kind::colour_bar : Kind::own_colour_bar, index},
                    surface.colour});
  }
  for (size_t index = 0; shows_slices(scene) && index < scene.heat_maps().size(); ++index) {
    DrawList list;
    HeatMap::add_draws(scene, index, list);
    for (const HeatDraw& heat : list.heat) {
      if (heat.has_bar)
        bars.push_back(
            {.colouring = {.map = heat.map, .range = heat.range, .title = scene.heat_maps()[index].name},
             .marks_start = true});
    }
  }
  return bars;
}

/// A volume's name is left out, since it may be a patient's.
std::string bar_title(const Scene& scene, const Colouring& colouring) {
  const bool is_length = colouring.by == ColourBy::height || colouring.by == ColourBy::radius;
  const std::string title =
      is_length && colouring.title.empty() ? (colouring.by == ColourBy::height ? "z" : "r") : colouring.title;
  const std::string unit =
      is_length && colouring.unit.empty() ? unit_symbol(*scene.first_volume()) : colouring.unit;
  return title.empty() || unit.empty() ? title + unit : title + " (" + unit + ")";
}

/// The round ticks that lie within `room` of the new one give way to it.
void add_tick_at(std::vector<Tick>& ticks, double value, double room) {
  std::erase_if(ticks, [&](const Tick& tick) { return std::abs(tick.value - value) < room; });
  const int digits = 4 + static_cast<int>(std::log10(std::clamp(std::abs(value) / room / 10, 1.0, 1e12)));
  ticks.push_back({value, as_type(fmt::format("{:.{}g}", value, digits))});
}

Graphic bar_graphic(const Scene& scene, const BarContent& content, double height) {
  const Colouring& colouring = content.colouring;
  const Type type{text_pixels(scene)};
  const double pen = fine_pen(scene);
  const double width = std::round(1.1 * type.size);
  // The greater value is at the top, whichever end of the map it has.
  const bool runs_down = colouring.range.y < colouring.range.x;
  const glm::dvec2 range = runs_down ? glm::dvec2(colouring.range.y, colouring.range.x) : colouring.range;
  const auto y_of = [&](double value) {
    const auto scaled = [&](double number) {
      return colouring.uses_logarithm() ? kernels::logarithm(number) : number / 2;
    };
    if (value <= range.x || value >= range.y) return value <= range.x ? height : 0;
    return height * (scaled(range.y) - scaled(value)) / (scaled(range.y) - scaled(range.x));
  };

  Graphic bar{.grip = content.grip};
  bar.patches.push_back(
      {{{0, 0}, {width, height}}, {}, colouring.map, runs_down ? glm::dvec2(1, 0) : glm::dvec2(0, 1)});
  if (const glm::dvec2 unmapped = unmapped_values(colouring); colouring.threshold)
    bar.patches.push_back({{{0, y_of(unmapped.y)}, {width, y_of(unmapped.x)}}, content.unmapped});
  bar.lines.push_back(
      {{{0.5, 0.5}, {width - 0.5, 0.5}, {width - 0.5, height - 0.5}, {0.5, height - 0.5}, {0.5, 0.5}}, pen});
  const int most = std::clamp(static_cast<int>(height / (2.2 * type.size)), 2, 7);
  std::vector<Tick> ticks = (colouring.uses_logarithm() ? logarithmic_ticks : round_ticks)(range, most);
  if (content.marks_start)
    add_tick_at(ticks, colouring.range.x, (range.y - range.x) * 1.2 * type.size / height);
  for (const Tick& tick : ticks) {
    const double y = std::min(std::floor(y_of(tick.value)), height - 1) + 0.5;
    bar.lines.push_back({{{width, y}, {width + 0.3 * type.size, y}}, pen});
    bar.add_text(tick.label, type, {width + 0.6 * type.size, y}, {0, 0.5});
  }
  if (std::string title = bar_title(scene, colouring); !title.empty())
    bar.add_text(std::move(title), type, {bar.body().high.x + 0.8 * type.size, height / 2}, {0, 0.5}, true);
  return bar;
}

/// The bars stand above one another, and the labels of their ticks differ in width.
void align_bar_titles(std::vector<Graphic>& bars) {
  std::vector<Bounds*> titles;
  double left = 0;
  for (Graphic& bar : bars) {
    if (bar.texts.empty() || !bar.texts.back().is_turned) continue;
    titles.push_back(&bar.texts.back().bounds);
    left = std::max(left, titles.back()->low.x);
  }
  for (Bounds* const title : titles) {
    title->high.x += left - title->low.x;
    title->low.x = left;
  }
}

}  // namespace

std::vector<Graphic> colour_bar_graphics(const Scene& scene, double height) {
  const std::vector<BarContent> contents = bar_contents(scene);
  std::vector<Graphic> bars;
  bars.reserve(contents.size());
  const double share = std::min(0.6, 0.75 / static_cast<double>(std::max<size_t>(contents.size(), 1)));
  for (const BarContent& content : contents)
    bars.push_back(bar_graphic(scene, content, std::max(std::round(share * height), 2.0)));
  align_bar_titles(bars);
  return bars;
}

}  // namespace isolens
