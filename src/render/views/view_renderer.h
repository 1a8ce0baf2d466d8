#pragma once

#include <optional>

#include "render/draw/band_renderer.h"
#include "render/render_context.h"
#include "render/views/slice_renderer.h"

namespace isolens {

/// How much of a picture differs from that of the scene before.
enum class Change : uint8_t { none, slices, all };

/// Draws one view. It keeps the view's fragments, so that a new colour or look only shades them again.
class ViewRenderer {
 public:
  explicit ViewRenderer(RenderContext& context) : context_(context) {}

  /// Takes what `isolate_view` gives, once the context's surfaces were chosen for it.
  Change choose(Scene scene);

  bool keeps_fragments() const { return has_all_fragments_; }
  /// Whether the view shows what only a whole mesh can give.
  bool needs_meshes() const;

  /// Draws rows [top, bottom), of which `pixels` is the first. A picture is drawn from its top down. Returns
  /// at how many pixels the layers ran out.
  uint64_t draw_rows(int top, int bottom, Colour* pixels);
  /// Draws the slice panel alone, over a whole earlier picture.
  void draw_slices(Colour* pixels);

  /// Frees what can be made again.
  void trim();

 private:
  RenderContext& context_;
  Scene scene_;
  ViewInputs inputs_;
  /// The generation of the surface cache when the scene was chosen.
  std::optional<uint64_t> generation_;
  bool has_all_fragments_ = false;
  OcclusionMap occlusion_{context_.backend};
  std::optional<BandRenderer> band_renderer_;
  SliceRenderer slices_{context_.backend, context_.labels, context_.detail};
};

/// The world position of what an isolated view shows at a pixel, or nothing on the background.
std::optional<glm::dvec3> pick_in_view(RenderContext& context, const Scene& scene, glm::ivec2 pixel);

}  // namespace isolens
