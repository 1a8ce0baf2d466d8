// A scene's look and colouring in the kernels' terms.
#pragma once

#include <array>
#include <vector>

#include "kernels/shared/shade/style.h"
#include "scene/scene.h"

namespace isolens {

/// A frame of a volume, or one plane of it.
struct TextureSource {
  static constexpr int whole = -1;

  /// Null for a texture that is not used.
  std::shared_ptr<const Volume> volume;
  int frame = 0;
  int axis = whole;
  int index = 0;

  bool operator==(const TextureSource&) const = default;
};

struct StyleInputs {
  kernels::Effects effects;
  /// One for each batch; none when lighting is all that the fragments get.
  std::vector<kernels::ColourSource> paints;
  std::array<TextureSource, kernels::max_textures> textures;
  ColourMap map = ColourMap::ocean;

  bool operator==(const StyleInputs&) const = default;
};

StyleInputs style_inputs(const Scene& scene);

/// Which batches cast occlusion.
struct Occluders {
  /// Empty when nothing does.
  std::vector<uint32_t> batches;
  kernels::OcclusionGrid grid;

  bool operator==(const Occluders&) const = default;
};

Occluders scene_occluders(const Scene& scene);
/// In pixels; zero when there are none.
int silhouette_width(const Scene& scene);

}  // namespace isolens
