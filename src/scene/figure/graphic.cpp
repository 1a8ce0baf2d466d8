#include "scene/figure/graphic.h"

#include <glm/common.hpp>

namespace isolens {

void Graphic::add_text(std::string text, const Type& type, glm::dvec2 point, glm::dvec2 anchor,
                       bool is_turned) {
  glm::dvec2 size = text_extent(text, type);
  if (is_turned) size = {size.y, size.x};
  const glm::dvec2 corner = point - anchor * size;
  texts.push_back({std::move(text), type, {corner, corner + size}, is_turned ? 0.5 : anchor.x, is_turned});
}

Bounds Graphic::body() const {
  std::optional<Bounds> all;
  for (const Text& text : texts) all = text.bounds.joined(all.value_or(text.bounds));
  for (const Patch& patch : patches) all = patch.bounds.joined(all.value_or(patch.bounds));
  return all.value_or(Bounds());
}

void Graphic::move_by(glm::dvec2 offset) {
  offset = glm::round(offset);
  for (Text& text : texts) text.bounds = {text.bounds.low + offset, text.bounds.high + offset};
  for (Patch& patch : patches) patch.bounds = {patch.bounds.low + offset, patch.bounds.high + offset};
  for (Line& line : lines) {
    for (glm::dvec2& point : line.points) point += offset;
  }
}

}  // namespace isolens
