// A view's draw list in the kernels' terms, split by the stage that reads it. A stage reruns when its inputs
// no longer compare equal.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "kernels/shared/shade/style.h"
#include "render/draw/device_overlays.h"
#include "render/marks/mark_list.h"
#include "render/volumes/volume_inputs.h"
#include "scene/draw_list.h"
#include "volume/value_scale.h"

namespace isolens {

struct RasterDraw {
  Geometry geometry;
  /// It lacks only the mesh.
  kernels::Batch batch;
  bool casts_occlusion = false;
  /// It takes this many numbers of batches: one for each colour of its labels, or a second one for its caps.
  uint32_t materials = 1;
  std::shared_ptr<const LabelPalette> palette;

  bool operator==(const RasterDraw&) const = default;
};

/// All that the fragments depend on, beside the surfaces' meshes.
struct RasterInputs {
  std::vector<RasterDraw> draws;
  kernels::Viewport viewport;
  float softness = 0;
  /// It has no cells when no draw casts occlusion.
  kernels::OcclusionGrid occlusion_grid;
  /// How many rows beyond a band reach into it.
  int margin = 0;

  bool has_occlusion() const { return occlusion_grid.cell_count() > 0; }
  bool operator==(const RasterInputs&) const = default;
};

/// A frame of a volume, or one plane of it.
struct TextureSource {
  static constexpr int whole = SliceTexture::whole;

  /// Null for a texture that is not used.
  std::shared_ptr<const Volume> volume;
  uint64_t revision = 0;
  int frame = 0;
  int axis = whole;
  int index = 0;
  ValueScale scale;

  bool operator==(const TextureSource&) const = default;
};

struct StyleInputs {
  kernels::Effects effects;
  /// There is one for each material, or none at all when lighting is all that the fragments get.
  std::vector<kernels::ColourSource> colour_sources;
  std::array<TextureSource, kernels::max_textures> textures;
  std::array<ColourMap, kernels::max_colourings> maps{};
  /// These lie over the textures of slices.
  std::vector<OverlaySource> overlays;
  glm::dmat4 view_to_world{1};

  bool operator==(const StyleInputs&) const = default;
};

/// All that the pixels depend on, beside the fragments.
struct ShadeInputs {
  /// Each draw has its own, in their order.
  std::vector<kernels::Material> materials;
  kernels::Backdrop backdrop;
  Compositor compositor = Compositor::alpha;
  int shown_layers = 1;
  bool counts_truncated = false;
  Inspection inspection = Inspection::none;
  int inspected_layer = 0;
  glm::vec2 depth_range{};
  StyleInputs style;
  VolumeInputs volumes;
  std::vector<Mark> marks;

  bool operator==(const ShadeInputs&) const = default;
};

struct ViewInputs {
  RasterInputs raster;
  ShadeInputs shade;

  bool operator==(const ViewInputs&) const = default;
};

/// The scene must have one view, which fills its picture. Throws std::invalid_argument for a setting out of
/// range.
ViewInputs view_inputs(const Scene& scene, const DrawList& list);

/// The samples and layers that a picture of the scene's size is rasterized with. It throws likewise.
kernels::Viewport scene_viewport(const Scene& scene);

/// How many rows hold at most `max_fragments`, but at least one.
int rows_in_band(const kernels::Viewport& viewport, size_t max_fragments);

}  // namespace isolens
