#pragma once

#include <vector>

#include "base/enum_table.h"
#include "kernels/surface_options.h"
#include "kernels/volume_options.h"
#include "scene/colours/transfer.h"
#include "scene/items/item.h"

namespace isolens {

using kernels::VolumeLight;
using kernels::VolumeMode;

template <>
inline constexpr auto enum_table<VolumeMode> =
    std::to_array<EnumEntry<VolumeMode>>({{VolumeMode::composite, "composite", "Blend"},
                                          {VolumeMode::maximum, "mip", "Max"},
                                          {VolumeMode::minimum, "minip", "Min"},
                                          {VolumeMode::mean, "mean", "Mean"}});

template <>
inline constexpr auto enum_table<VolumeLight> =
    std::to_array<EnumEntry<VolumeLight>>({{VolumeLight::none, "none", "None"},
                                           {VolumeLight::gradient, "gradient", "Lit"},
                                           {VolumeLight::shadows, "shadows", "Shadows"}});

/// The voxels of one frame, drawn through a transfer function. Each channel of a file has one of its own.
struct VolumeRendering : Item {
  SourceId source{};
  int frame = 0;
  VolumeMode mode = VolumeMode::composite;
  /// It is empty only until `choose_missing_transfers` has run.
  Transfer transfer;
  double gamma = 1;
  VolumeLight light = VolumeLight::gradient;
  kernels::CropBox crop;
  /// Above zero, only a slab of this thickness around the camera's target is drawn.
  double slab = 0;
  bool visible = true;

  static constexpr ItemKind kind{.list = "volume_renderings"};
  static std::vector<SceneField> fields();
  static void add_draws(const Scene& scene, size_t index, DrawList& list);
  bool operator==(const VolumeRendering&) const = default;
};

}  // namespace isolens
