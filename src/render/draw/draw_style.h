// How a draw's fragments are coloured, in the kernels' terms.
#pragma once

#include <optional>

#include "render/draw/lens.h"
#include "render/draw/view_inputs.h"

namespace isolens {

kernels::Material material_of(const Draw& draw);
kernels::Backdrop backdrop_of(Colour background);

/// The width of the silhouettes in pixels, or zero when there are none.
int silhouette_width(const Scene& scene);

/// Gathers the look, the colour maps and the textures of a view's draws.
class StyleBuilder {
 public:
  StyleBuilder(const Scene& scene, const Lens& lens);

  bool casts_occlusion(const Draw& draw) const;
  /// Takes each draw in turn. Throws std::invalid_argument when they need more textures than the kernels
  /// have.
  void add(const Draw& draw);
  StyleInputs finish() &&;

 private:
  kernels::ColourSource mapped_source(const Colouring& colouring);
  kernels::ColourSource value_source(const Colouring& colouring, size_t slot);
  kernels::ColourSource slice_source(const SliceTexture& slice);
  int claim_texture(size_t first_slot, const TextureSource& source);

  const Scene& scene_;
  glm::dmat4 view_to_world_;
  double occlusion_;
  /// Draws with equal colourings share one.
  std::vector<std::pair<Colouring, kernels::ColourSource>> mapped_;
  StyleInputs inputs_;
};

}  // namespace isolens
