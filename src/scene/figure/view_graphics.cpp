#include "scene/figure/view_graphics.h"

#include <fmt/format.h>

#include <algorithm>

#include "scene/coordinates.h"
#include "scene/figure/ticks.h"
#include "scene/figure/world_lines.h"
#include "scene/views/framing.h"
#include "volume/unit_symbol.h"

namespace isolens {
namespace {

/// The anchor that makes a text lie wholly to that side of its point.
glm::dvec2 anchor_toward(const glm::dvec2& way) { return glm::clamp(0.5 - way, 0.0, 1.0); }

class ViewMarker {
 public:
  ViewMarker(const Scene& scene, size_t view, const kernels::PixelRect& place)
      : picture_(scene.width, scene.height),
        alone_(isolate_view(scene, view, place)),
        framing_(alone_),
        type_{text_pixels(scene)},
        pen_(fine_pen(scene)),
        corner_(place.left, place.top) {
    const kernels::PixelRect rect = view_rect(alone_);
    area_ = {corner_, corner_ + glm::dvec2(rect.width(), rect.height())};
  }

  std::vector<Graphic> graphics() && {
    if (!has_camera_view(alone_.view())) return {};
    if (alone_.view().scale_bar) add_scale_bar();
    for (int axis = 0; alone_.view().box && axis < 3; ++axis) add_axis(axis);

    for (size_t index = 0; index < alone_.annotations().size(); ++index) add_pinned_label(index);
    return std::move(graphics_);
  }

 private:
  struct Edge {
    glm::dvec3 start;
    glm::dvec2 from, to;
    /// This points away from the box.
    glm::dvec2 out{0};
  };

  std::optional<glm::dvec2> image_point(const glm::dvec3& world) const {
    const std::optional<glm::dvec2> point = framing_.image_point(world);
    return point && std::isfinite(point->x + point->y) ? std::optional(*point + corner_) : std::nullopt;
  }

  bool shows(const std::optional<glm::dvec2>& point) const {
    return point && area_.widened(1).overlaps({*point, *point});
  }

  bool is_in_picture(const Bounds& body) const {
    return body.joined({{0, 0}, picture_}) == Bounds{{0, 0}, picture_};
  }

  bool is_free(const Bounds& body) const {
    return std::ranges::none_of(graphics_, [&](const Graphic& other) {
      return other.body().overlaps(body.widened(0.2 * type_.size));
    });
  }

  /// Ticks go on an edge of the box's outline, where nothing is behind them, and toward the bottom or the
  /// left.
  std::optional<Edge> outer_edge(int axis, const WorldBox& box) const {
    std::vector<Edge> edges;
    for (int side = 0; side < 4; ++side) {
      glm::dvec3 start = box.low;
      if ((side & 1) != 0) start[(axis + 1) % 3] = box.high[(axis + 1) % 3];
      if ((side & 2) != 0) start[(axis + 2) % 3] = box.high[(axis + 2) % 3];
      glm::dvec3 end = start;
      end[axis] = box.high[axis];
      const auto from = image_point(start);
      const auto to = image_point(end);
      if (!from || !to) return std::nullopt;
      edges.push_back({start, *from, *to});
    }
    std::optional<Edge> best;
    const glm::dvec2 preferred(-0.3, 1);
    for (Edge edge : edges) {
      if (glm::distance(edge.from, edge.to) < 3 * type_.size) continue;
      for (const double sign : {1, -1}) {
        edge.out = sign * glm::normalize(glm::dvec2(edge.to.y - edge.from.y, edge.from.x - edge.to.x));
        const auto lies_beyond = [&](const Edge& other) {
          return std::max(glm::dot(other.from - edge.from, edge.out),
                          glm::dot(other.to - edge.from, edge.out)) > 0.5;
        };
        if (std::ranges::none_of(edges, lies_beyond) &&
            (!best || glm::dot(edge.out - best->out, preferred) > 0))
          best = edge;
      }
    }
    return best;
  }

  void add_axis(int axis) {
    const WorldBox box = box_of_sources(alone_);
    const std::optional<Edge> edge = outer_edge(axis, box);
    if (!edge) return;
    const glm::dvec2 out = edge->out;
    const double sign = shown_position(alone_, glm::dvec3(1))[axis];
    const int most =
        static_cast<int>(std::clamp(glm::distance(edge->from, edge->to) / (2.2 * type_.size), 2.0, 7.0));
    double reach = 0;
    for (const Tick& tick : round_ticks(sign * glm::dvec2(box.low[axis], box.high[axis]), most)) {
      glm::dvec3 world = edge->start;
      world[axis] = sign * tick.value;
      const std::optional<glm::dvec2> point = image_point(world);
      if (!shows(point)) continue;
      Graphic graphic{.lines = {{{*point, *point + 0.35 * type_.size * out}, pen_}}, .has_rim = true};
      graphic.add_text(tick.label, type_, *point + 0.7 * type_.size * out, anchor_toward(out));
      reach = std::max(reach, glm::dot(graphic.body().size(), glm::abs(out)));
      // Two axes meet at a corner, where only one label has room.
      if (!is_free(graphic.body()) || !is_in_picture(graphic.body())) graphic.texts.clear();
      graphics_.push_back(std::move(graphic));
    }
    const glm::dvec2 middle = (edge->from + edge->to) / 2.0;
    if (!shows(middle)) return;
    const std::string unit = unit_symbol(*alone_.first_volume());
    const std::string name(1, "xyz"[axis]);
    Graphic title{.has_rim = true};
    title.add_text(unit.empty() ? name : name + " (" + unit + ")", type_,
                   middle + (1.5 * type_.size + reach) * out, anchor_toward(out),
                   std::abs(out.y) < 0.25 && !unit.empty());
    if (is_in_picture(title.body())) graphics_.push_back(std::move(title));
  }

  void add_scale_bar() {
    const double half_extent = framing_.view().half_extent;
    if (!std::isnormal(scale_bar_share * half_extent)) return;
    const double length = round_length(scale_bar_share * half_extent);
    const double pixels = length / (2 * half_extent) * std::min(area_.size().x, area_.size().y);
    Graphic bar{.has_rim = true};
    bar.patches.push_back(
        {{{-pixels / 2, 0}, {pixels / 2, std::ceil(0.2 * type_.size)}}, ink_on(alone_.background)});
    bar.add_text(
        as_type(fmt::format("{:g}", length)) + unit_after(length, unit_symbol(*alone_.first_volume())), type_,
        {0, -0.5 * type_.size}, {0.5, 1});
    bar.move_by(area_.high - type_.size - bar.body().high);
    graphics_.push_back(std::move(bar));
  }

  /// A subject that is framed fills a disc, so a label goes out to that disc's rim, and around it until it is
  /// free.
  Graphic label_beside_subject(const std::string& text, const glm::dvec2& point) const {
    constexpr int tries = 24;
    constexpr double turn = 0.26;
    const glm::dvec2 middle = area_.middle();
    const double radius = std::max(0.44 * std::min(area_.size().x, area_.size().y),
                                   glm::distance(point, middle) + 1.5 * type_.size);
    const glm::dvec2 start =
        glm::distance(point, middle) < 1 ? glm::dvec2(0.8, -0.6) : glm::normalize(point - middle);
    Graphic label;
    std::array<glm::dvec2, 2> ways{start, start};
    for (int attempt = 0; attempt < tries; ++attempt) {
      glm::dvec2& way = ways[attempt % 2];
      if (attempt > 0)
        way = glm::normalize(way + glm::dvec2(-way.y, way.x) * (attempt % 2 == 0 ? turn : -turn) / 2.0);
      label = {};
      label.add_text(text, type_, middle + radius * way, anchor_toward(way));
      keep_within(label, area_);
      if (is_free(label.body())) break;
    }
    return label;
  }

  void keep_within(Graphic& label, const Bounds& area) const {
    const Bounds body = label.body().widened(0.5 * type_.size);
    label.move_by(glm::max(area.low - body.low, 0.0) + glm::min(area.high - body.high, 0.0));
  }

  void add_pinned_label(size_t index) {
    const Annotation& note = alone_.annotations()[index];
    const std::optional<glm::dvec2> point = note.point ? image_point(*note.point) : std::nullopt;
    if (!shows(point) || note.text.empty() || !is_in_a_view(alone_, note)) return;
    Graphic label;
    if (note.place) {
      label.add_text(note.text, type_, *point + *note.place * picture_, {0.5, 0.5});
      keep_within(label, {{0, 0}, picture_});
    } else {
      label = label_beside_subject(note.text, *point);
    }
    const Bounds clear = label.body().widened(0.35 * type_.size);
    const glm::dvec2 start = glm::clamp(*point, clear.low, clear.high);
    if (start != *point) label.lines = {{{start, *point}, pen_}, {{*point}, 3 * pen_}};
    label.has_rim = true;
    label.grip = {Graphic::Grip::Kind::annotation, index, *point};
    graphics_.push_back(std::move(label));
  }

  glm::dvec2 picture_;
  Scene alone_;
  Framing framing_;
  Type type_;
  double pen_;
  glm::dvec2 corner_;
  Bounds area_;
  std::vector<Graphic> graphics_;
};

}  // namespace

std::vector<Graphic> view_graphics(const Scene& scene, size_t view, const kernels::PixelRect& place) {
  if (!scene.views[view].box && !scene.views[view].scale_bar && scene.annotations().empty()) return {};
  return ViewMarker(scene, view, place).graphics();
}

}  // namespace isolens
