// What makes the images at one place look different: b-values, echoes, magnitude and phase, and so on. Each
// vendor has its own attributes for these, and does not always number its files in their order.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/formats/dicom/series/places.h"

namespace isolens {

/// Ranks the slices by every such setting.
DicomRanks rank_contrasts(const DicomPlaces& places);

/// The contrasts that every place has equally often, so that frames can be made of them.
struct DicomContrasts {
  DicomRanks ranks;
  /// For each rank, a name such as "b = 1000". There are none if nothing that has a name differs.
  std::vector<std::string> names;
  /// What differs, in the plural, such as "b-values".
  std::vector<std::string_view> settings;
};

/// Warns if a setting that changes the whole image differs in a way that frames cannot follow.
DicomContrasts match_contrasts(const DicomPlaces& places, std::vector<std::string>& warnings);

}  // namespace isolens
