// A contrast is what makes the images at one place look different, such as a b-value, an echo, or magnitude
// and phase. Each vendor has its own attributes for these, and does not always number its files in their
// order.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/formats/dicom/series/places.h"

namespace isolens {

/// Ranks the slices by all the settings that affect their contrast.
DicomRanks rank_contrasts(const DicomPlaces& places);

/// The contrasts that every place has equally often, so that frames can be made of them.
struct DicomContrasts {
  DicomRanks ranks;
  /// Each rank has a name, such as "b = 1000". The list is empty if only unnamed settings differ.
  std::vector<std::string> names;
  /// These name the settings that differ, in the plural, such as "b-values".
  std::vector<std::string_view> settings;
};

/// Warns if a setting that changes the whole image differs in a way that frames cannot follow.
DicomContrasts match_contrasts(const DicomPlaces& places, std::vector<std::string>& warnings);

}  // namespace isolens
