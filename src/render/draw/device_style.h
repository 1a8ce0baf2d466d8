#pragma once

#include <optional>

#include "kernels/buffer.h"
#include "render/draw/occlusion_map.h"
#include "render/draw/view_inputs.h"
#include "render/voxels/device_stretch.h"

namespace isolens {

/// A style, and the textures that it reads, in the back end's memory.
class DeviceStyle {
 public:
  DeviceStyle(const std::shared_ptr<kernels::Memory>& memory, LabelCache& labels);

  /// Null when the inputs ask for no style. `skipped` batches come before those that the colour sources are
  /// for.
  const kernels::Style* load(const StyleInputs& inputs, const OcclusionMap& occlusion, size_t skipped);

 private:
  struct Texture {
    TextureSource source;
    /// The CPU back end reads a whole frame in place.
    FrameVoxels frame;
    std::optional<kernels::Buffer<std::byte>> copy;
    std::optional<DeviceStretch> stretch;
  };

  void load_texture(size_t slot, const TextureSource& source);
  void load_voxels(Texture& texture, kernels::Texture& loaded, const TextureSource& source);

  std::shared_ptr<kernels::Memory> memory_;
  std::array<Texture, kernels::max_textures> textures_;
  DeviceOverlays overlays_;
  std::array<std::optional<ColourMap>, kernels::max_colourings> maps_;
  kernels::Style style_{};
  /// The style, and then its colour sources, so that one copy takes both.
  kernels::Buffer<std::byte> block_;
};

}  // namespace isolens
