#include "gui/picture/views.h"

#include "scene/views/framing.h"

namespace isolens::gui {

std::optional<PointedView> pointed_view(const Scene& scene, const glm::dvec2& point) {
  if (point.x < 0 || point.y < 0 || point.x >= scene.width || point.y >= scene.height) return std::nullopt;
  const std::optional<size_t> index = view_at(scene, point);
  if (!index) return std::nullopt;
  const PixelRect place = view_place(scene, *index);
  PointedView view{*index, isolate_view(scene, *index), point - glm::dvec2(place.left, place.top)};
  const PixelRect camera = view_rect(view.alone);
  view.is_on_slices = view.point.x >= camera.right || view.point.y >= camera.bottom;
  return view;
}

std::optional<SliceView> slice_view_at(const Scene& scene, const glm::dvec2& point) {
  for (const SliceView& view : slice_views(scene)) {
    if (is_within(view.rect, point)) return view;
  }
  return std::nullopt;
}

PixelRect camera_rect(const Scene& scene, size_t view) {
  PixelRect rect = view_place(scene, view);
  const PixelRect own = view_rect(isolate_view(scene, view));
  rect.right = rect.left + own.width();
  rect.bottom = rect.top + own.height();
  return rect;
}

std::vector<PixelRect> uncovered_parts(const Scene& scene, const PixelRect& rect) {
  std::vector<PixelRect> parts{rect};
  for (size_t view = 1; view < scene.views.size(); ++view) {
    std::vector<PixelRect> rest;
    for (const PixelRect& part : parts) {
      const PixelRect hole = part.overlap(view_place(scene, view));
      if (hole.empty()) {
        rest.push_back(part);
        continue;
      }
      rest.insert(rest.end(), {{part.left, part.top, part.right, hole.top},
                               {part.left, hole.top, hole.left, hole.bottom},
                               {hole.right, hole.top, part.right, hole.bottom},
                               {part.left, hole.bottom, part.right, part.bottom}});
    }
    std::erase_if(rest, [](const PixelRect& part) { return part.empty(); });
    parts = std::move(rest);
  }
  return parts;
}

}  // namespace isolens::gui
