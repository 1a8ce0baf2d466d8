#pragma once

#include <optional>
#include <set>
#include <vector>

#include "base/enum_table.h"
#include "base/shared_value.h"
#include "kernels/surface_options.h"
#include "scene/items/item.h"
#include "volume/labels/label_looks.h"

namespace isolens {

enum class LabelStyle : uint8_t { exact, smooth };

template <>
inline constexpr auto enum_table<LabelStyle> = std::to_array<EnumEntry<LabelStyle>>(
    {{LabelStyle::exact, "exact", "Exact"}, {LabelStyle::smooth, "smooth", "Smooth"}});

enum class LabelOverlay : uint8_t { fill, outline, none };

template <>
inline constexpr auto enum_table<LabelOverlay> =
    std::to_array<EnumEntry<LabelOverlay>>({{LabelOverlay::fill, "fill", "Filled"},
                                            {LabelOverlay::outline, "outline", "Outlined"},
                                            {LabelOverlay::none, "none", "Off"}});

/// Which labels of a map are shown.
struct ShownLabels {
  /// If there is a list, no others are.
  std::optional<std::set<LabelKey>> only;
  std::set<LabelKey> hidden;

  bool has(const LabelKey& label) const {
    return (!only || only->contains(label)) && !hidden.contains(label);
  }
  bool operator==(const ShownLabels&) const = default;
};

/// All the labels of one frame of a source, or of all its layers, however many they are.
struct LabelMap : Item {
  SourceId source{};
  /// It has no effect where the frames are layers.
  int frame = 0;
  LabelStyle style = LabelStyle::exact;
  /// How many steps the smooth style takes. With zero, the shape of the voxels decides.
  int passes = 0;
  double opacity = 1;
  kernels::CropBox crop;
  bool visible = true;
  LabelOverlay on_slices = LabelOverlay::fill;
  SharedValue<ShownLabels> shown;
  /// These outrank what the file says.
  SharedValue<LabelLooks> looks;

  static constexpr ItemKind kind{.list = "label_maps"};
  static std::vector<SceneField> fields();
  static void add_draws(const Scene& scene, size_t index, DrawList& list);

  bool operator==(const LabelMap&) const = default;
};

}  // namespace isolens
