#pragma once

#include <deque>
#include <vector>

#include "render/views/view_renderer.h"

namespace isolens {

/// Draws each of a scene's views into its place in the picture.
class PictureRenderer {
 public:
  explicit PictureRenderer(RenderContext& context) : context_(context) {}

  /// Call once the context's surfaces were chosen for the scene. Change::slices comes only of a lone view.
  Change choose(const Scene& scene);

  /// Both are as in ViewRenderer, but for the whole picture.
  uint64_t draw_rows(int top, int bottom, Colour* pixels);
  void draw_slices(Colour* pixels) { views_.front().draw_slices(pixels); }

  /// Whether no view has to be rasterized again.
  bool keeps_fragments() const;
  bool needs_meshes() const;

  void trim();

 private:
  struct Layout {
    kernels::PixelRect picture;
    std::vector<kernels::PixelRect> places;
    Colour background;
    std::vector<Mark> marks;

    bool is_one_view() const { return places.size() == 1 && places.front() == picture; }
    bool operator==(const Layout&) const = default;
  };

  uint64_t draw_views(int top, int bottom, Colour* pixels);
  void fill_with_background(size_t count, Colour* pixels) const;

  RenderContext& context_;
  Layout layout_;
  /// There is one for each place.
  std::deque<ViewRenderer> views_;
  OverlayRenderer overlays_{context_.backend};
  /// The rows of one view, on their way into the picture.
  kernels::Buffer<Colour> view_rows_{context_.backend.memory()};
};

}  // namespace isolens
