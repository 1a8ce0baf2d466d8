// Transfer functions that are made to suit a volume's values.
#pragma once

#include "scene/items/volume_rendering.h"
#include "volume/value_survey.h"

namespace isolens {

enum class TransferPreset : uint8_t {
  automatic,
  bone,
  vessels,
  soft_tissue,
  lung,
  mri,
  fluorescence,
  density,
  grey
};

template <>
inline constexpr auto enum_table<TransferPreset> =
    std::to_array<EnumEntry<TransferPreset>>({{TransferPreset::automatic, "auto", "Auto"},
                                              {TransferPreset::bone, "bone", "Bone"},
                                              {TransferPreset::vessels, "vessels", "Vessels"},
                                              {TransferPreset::soft_tissue, "soft-tissue", "Soft tissue"},
                                              {TransferPreset::lung, "lung", "Lung"},
                                              {TransferPreset::mri, "mri", "MRI"},
                                              {TransferPreset::fluorescence, "fluorescence", "Glow"},
                                              {TransferPreset::density, "density", "Density"},
                                              {TransferPreset::grey, "grey", "Grey"}});

/// Looks at a frame's values once. The volume must outlive it.
class TransferPresets {
 public:
  TransferPresets(const Volume& volume, int frame);

  /// The tissues of a CT suit nothing else.
  bool suits(TransferPreset preset) const;
  Transfer transfer(TransferPreset preset, VolumeMode mode) const;
  /// This one stands out from a scan that is rendered with it.
  Transfer overlay(VolumeMode mode) const;

 private:
  /// Whether it opens with a surface for each sign, as an orbital does.
  bool is_signed() const { return surfaces_.size() == 2 && surfaces_.back().inside == Inside::below; }
  TransferPreset usual_preset(VolumeMode mode) const;
  Transfer of_ct(TransferPreset preset) const;
  Transfer of_mri() const;
  Transfer of_density() const;
  glm::dvec2 ramp_span(VolumeMode mode) const;
  Transfer ramp_to(Colour colour, VolumeMode mode) const;
  /// The opacity at which a path across the whole volume has this optical depth.
  double fog(double depth) const;
  /// This quantile of the values above the first level.
  double of_subject(double share) const;

  const Volume& volume_;
  int frame_;
  SortedValues values_;
  std::vector<SuggestedSurface> surfaces_;
  bool is_ct_ = false;
};

/// Whether its channels are red, green and blue.
bool holds_colours(const VolumeInfo& volume);

}  // namespace isolens
