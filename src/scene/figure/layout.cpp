#include "scene/figure/layout.h"

#include <fmt/format.h>

#include <algorithm>

#include "scene/fields/field_values.h"
#include "scene/figure/keys.h"
#include "scene/figure/ticks.h"
#include "scene/figure/view_graphics.h"
#include "scene/figure/world_lines.h"
#include "scene/scene.h"
#include "scene/time/series.h"

namespace isolens {
namespace {

using GripKind = Graphic::Grip::Kind;

/// `AnyScene` may be const.
template <class AnyScene>
auto* place_of(AnyScene& scene, const Graphic::Grip& grip) {
  switch (grip.kind) {
    case GripKind::title:
      return &scene.figure.title_place;
    case GripKind::legend:
      return &scene.figure.legend_place;
    case GripKind::time_stamp:
      return &scene.figure.time_place;
    case GripKind::colour_bar:
      return &scene.colouring.bar_place;
    case GripKind::own_colour_bar:
      return &scene.surfaces().at(grip.index).colouring.bar_place;
    case GripKind::annotation:
      return &scene.annotations().at(grip.index).place;
    case GripKind::none:
      break;
  }
  return decltype(&scene.figure.title_place)();
}

std::string time_text(const Scene& scene) {
  const double position = series_position(scene);
  if (const std::optional<glm::dvec2>& times = scene.figure.times) {
    // Every picture of a movie has as many decimals, so that the stamp stands still.
    int decimals = 0;
    double step = std::abs(times->y);
    for (; step > 0 && step < 9.5 && decimals < 9; ++decimals) step *= 10;
    const auto shows_exactly = [&](double number) {
      return std::abs(to_number({}, fmt::format("{:.{}f}", number, decimals)) - number) <=
             1e-4 * std::abs(times->y);
    };
    while (decimals < 9 && !(shows_exactly(times->x) && shows_exactly(times->y))) ++decimals;
    const std::string& unit = scene.figure.time_unit;
    return fmt::format("t = {}{}{}",
                       as_type(fmt::format("{:.{}f}", times->x + position * times->y, decimals)),
                       unit.empty() ? "" : " ", unit);
  }
  const std::string name = series_frame_name(scene);
  return name.empty() ? fmt::format("Frame {}", static_cast<int>(position)) : name;
}

/// Takes margins off the room that is left for the views, one mark at a time.
class MarginSetter {
 public:
  explicit MarginSetter(const Scene& scene)
      : scene_(scene), type_{text_pixels(scene)}, size_(scene.width, scene.height), room_{{0, 0}, size_} {}

  FigureLayout lay_out() && {
    const bool has_marks = !scene_.figure.is_part && !scene_.sources.empty() && uses_type(scene_);
    if (has_marks) {
      set_heading();
      set_free_texts();
      if (scene_.figure.has_legend) set_legend();
      set_colour_bars();
    }
    for (size_t view = 0; view < scene_.views.size(); ++view) {
      const glm::dvec4 shares = glm::clamp(scene_.views[view].place, 0.0, 1.0);
      const glm::dvec2 low = glm::round(room_.low);
      const glm::dvec2 size = glm::max(glm::round(room_.high) - low, 0.0);
      Bounds cell{low + glm::dvec2(shares.x, shares.y) * size, low + glm::dvec2(shares.z, shares.w) * size};
      layout_.cells.push_back(cell);
      if (has_marks) {
        const double spare = trim_tall_cell(cell) / std::max(shares.w - shares.y, 1 / size_.y);
        layout_.spare_height = view == 0 ? spare : std::min(layout_.spare_height, spare);
        set_view(view, cell);
      }
      const glm::ivec2 first = glm::clamp(glm::round(cell.low), glm::dvec2(0), size_);
      const glm::ivec2 end = glm::clamp(glm::round(cell.high), glm::dvec2(first), size_);
      layout_.places.push_back({first.x, first.y, end.x, end.y});
    }
    return std::move(layout_);
  }

 private:
  double gap() const { return 0.8 * type_.size; }

  /// Returns false, and leaves the graphic alone, unless the user has placed it.
  bool add_if_placed(Graphic& graphic) {
    const auto* const place = place_of(scene_, graphic.grip);
    if (place == nullptr || !*place) return false;
    graphic.has_rim = true;
    add(graphic, **place * size_, {0.5, 0.5});
    return true;
  }

  Bounds add(Graphic graphic, glm::dvec2 point, glm::dvec2 anchor) {
    const Bounds body = graphic.body();
    graphic.move_by(point - body.low - anchor * body.size());
    return layout_.graphics.emplace_back(std::move(graphic)).body();
  }

  /// Type that would not fit the picture's width shrinks.
  Graphic text_graphic(const std::string& text, Type type, double alignment, Graphic::Grip grip) const {
    type.size *= std::min((size_.x - 2 * gap()) / std::max(text_extent(text, type).x, 1.0), 1.0);
    Graphic graphic{.grip = grip};
    graphic.add_text(text, type, {0, 0}, {alignment, 0});
    return graphic;
  }

  void set_heading() {
    constexpr double title_scale = 1.25;
    const Figure& figure = scene_.figure;
    Bounds title;
    if (Graphic graphic =
            text_graphic(figure.title, {title_scale * type_.size, true}, 0.5, {GripKind::title});
        !figure.title.empty() && !add_if_placed(graphic)) {
      title = add(graphic, {size_.x / 2, gap()}, {0.5, 0});
      room_.low.y = title.high.y + gap();
    }
    if (!figure.has_time_stamp) return;
    if (Graphic stamp = text_graphic(time_text(scene_), type_, 0, {GripKind::time_stamp});
        !add_if_placed(stamp)) {
      // The stamp grows and shrinks through a movie, and must not make the views jump.
      const bool fits_beside = title.low.x > std::max(9 * type_.size, stamp.body().size().x + 2 * gap());
      const Bounds body = fits_beside ? add(stamp, {gap(), title.high.y}, {0, 1})
                                      : add(stamp, {gap(), std::max(room_.low.y, gap())}, {0, 0});
      room_.low.y = body.high.y + gap();
    }
  }

  void take_from_bottom(const Graphic& graphic, double alignment) {
    const double x = glm::mix(gap(), size_.x - gap(), alignment);
    room_.high.y = add(graphic, {x, std::min(room_.high.y, size_.y - gap())}, {alignment, 1}).low.y - gap();
  }

  void set_free_texts() {
    for (size_t index = scene_.annotations().size(); index-- > 0;) {
      const Annotation& note = scene_.annotations()[index];
      if (note.point || note.text.empty()) continue;
      if (Graphic graphic = text_graphic(note.text, type_, 0, {GripKind::annotation, index});
          !add_if_placed(graphic))
        take_from_bottom(graphic, 0);
    }
  }

  void set_legend() {
    Graphic legend = legend_graphic(scene_, scene_.figure.legend_place ? 0 : size_.x - 2 * gap());
    if (!legend.texts.empty() && !add_if_placed(legend)) take_from_bottom(legend, 0.5);
  }

  void set_colour_bars() {
    std::vector<Graphic> bars = colour_bar_graphics(scene_, room_.size().y);
    std::erase_if(bars, [&](Graphic& bar) { return add_if_placed(bar); });
    if (bars.empty()) return;
    double widest = 0;
    for (const Graphic& bar : bars) widest = std::max(widest, bar.body().size().x);
    const double left = size_.x - 1.5 * gap() - widest;
    for (size_t row = 0; row < bars.size(); ++row)
      add(bars[row],
          {left, glm::mix(room_.low.y, room_.high.y,
                          (static_cast<double>(row) + 0.5) / static_cast<double>(bars.size()))},
          {0, 0.5});
    room_.high.x = left - gap();
  }

  /// A subject is fitted to the shorter side of its view, so in a tall one it would lie far beneath its
  /// caption. Only a long volume has a use for that height. Returns how much was taken off.
  double trim_tall_cell(Bounds& cell) const {
    const auto has_caption = [](const View& view) { return !view.caption.empty(); };
    const auto has_slices = [](const View& view) { return view.slices.shown; };
    if (scene_.views.size() < 2 || std::ranges::any_of(scene_.views, has_slices) ||
        (!scene_.figure.has_letters && std::ranges::none_of(scene_.views, has_caption)))
      return 0;
    const WorldBox box = box_of_sources(scene_);
    const glm::dvec3 sides = box.high - box.low;
    const double longest = std::max({sides.x, sides.y, sides.z});
    const double middle = std::clamp(sides.x, std::min(sides.y, sides.z), std::max(sides.y, sides.z));
    if (!(middle > 0)) return 0;
    const double spare = cell.size().y - cell.size().x * longest / middle - 3 * type_.size;
    // Whole pixels keep the views equally large.
    const double margin = std::floor(std::max(spare, 0.0) / 2);
    cell.low.y += margin;
    cell.high.y -= margin;
    return 2 * margin;
  }

  void set_view(size_t index, Bounds& cell) {
    const View& view = scene_.views[index];
    const double top = cell.low.y + gap();
    const double baseline = top + capital_share * type_.size;
    Graphic heading;
    if (scene_.figure.has_letters)
      heading.add_text(std::string(1, static_cast<char>('a' + index % 26)), {1.25 * type_.size, true},
                       {cell.low.x + gap(), baseline}, {0, 1});
    const double room =
        std::max(cell.size().x - 2 * gap() - (scene_.figure.has_letters ? 3 * type_.size : 0), 1.0);
    if (!view.caption.empty())
      heading.add_text(view.caption,
                       {type_.size * std::min(room / std::max(text_extent(view.caption, type_).x, 1.0), 1.0)},
                       {cell.middle().x, top}, {0.5, 0});
    // Views that stand side by side must be equally large, or their subjects would not be to scale.
    double height = scene_.figure.has_letters ? capital_share * type_.size : 0;
    for (const View& any : scene_.views)
      height = std::max(height, any.caption.empty() ? 0 : text_extent(any.caption, type_).y);
    if (height > 0) cell.low.y = top + height + gap() / 2;
    if (!heading.texts.empty()) layout_.graphics.push_back(std::move(heading));
    // The labels of the axes lie outside the box.
    if (std::ranges::none_of(scene_.views, &View::box)) return;
    cell.high.y -= 2 * type_.size;
    if (cell.size().x < cell.size().y + 6 * type_.size) cell.low.x += 3 * type_.size;
  }

  const Scene& scene_;
  Type type_;
  glm::dvec2 size_;
  Bounds room_;
  FigureLayout layout_;
};

}  // namespace

FigureLayout lay_out(const Scene& scene) { return MarginSetter(scene).lay_out(); }

std::optional<size_t> cell_at(const Scene& scene, glm::dvec2 point) {
  const std::vector<Bounds> cells = lay_out(scene).cells;
  for (size_t view = cells.size(); view-- > 0;) {
    if (cells[view].overlaps({point, point + 0.5})) return view;
  }
  return std::nullopt;
}

std::vector<Graphic> figure_graphics(const Scene& scene) {
  if (scene.figure.is_part || scene.sources.empty() || !uses_type(scene)) return {};
  FigureLayout layout = lay_out(scene);
  std::vector<Graphic> graphics;
  for (size_t view = 0; view < scene.views.size(); ++view) {
    if (!layout.places[view].empty())
      std::ranges::move(view_graphics(scene, view, layout.places[view]), std::back_inserter(graphics));
  }
  std::ranges::move(layout.graphics, std::back_inserter(graphics));
  return graphics;
}

void place_graphic(Scene& scene, const Graphic::Grip& grip, std::optional<glm::dvec2> middle) {
  // A thousandth is finer than a hand can place it, and keeps a command line short.
  constexpr double steps = 1000;
  const glm::dvec2 size(scene.width, scene.height);
  if (middle)
    middle =
        glm::round((glm::clamp(*middle, glm::dvec2(0), size) - glm::clamp(grip.origin, glm::dvec2(0), size)) /
                   size * steps) /
            steps +
        0.0;
  if (auto* const place = place_of(scene, grip)) *place = middle;
}

}  // namespace isolens
