// Shares the picture out between the views and the marks around them.
#pragma once

#include <vector>

#include "kernels/draw_options.h"
#include "scene/figure/graphic.h"

namespace isolens {

struct Scene;

struct FigureLayout {
  /// There is one for each view.
  std::vector<kernels::PixelRect> places;
  /// Each holds a view with its caption and the blank around it, so typing a caption changes none.
  std::vector<Bounds> cells;
  /// The picture could be lower by this many pixels, and no view would shrink.
  double spare_height = 0;
  /// These are the marks that no camera moves.
  std::vector<Graphic> graphics;
};

FigureLayout lay_out(const Scene& scene);

/// The uppermost view whose cell holds a point of the picture.
std::optional<size_t> cell_at(const Scene& scene, glm::dvec2 point);

/// All marks that are set in type, from the lowest up.
std::vector<Graphic> figure_graphics(const Scene& scene);

/// Puts the middle of a mark's body at a point of the picture. With none, it goes back to where it started.
void place_graphic(Scene& scene, const Graphic::Grip& grip, std::optional<glm::dvec2> middle);

}  // namespace isolens
