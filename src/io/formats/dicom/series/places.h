// Gathers DICOM slices by how far along their normal they lie.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "io/formats/dicom/series/slice.h"

namespace isolens {

/// A place is a position along the normal. This lists the slices at each place, from the lowest to the
/// highest, and no place is empty.
using DicomPlaces = std::vector<DicomSlices>;

/// The direction in which slices are stacked.
struct DicomAxis {
  glm::dvec3 normal{0, 0, 1};
  /// This is the size of a pixel. A slice that lies further than this to the side is not part of the stack.
  double pixel = 1;

  double height(const DicomSlice& slice) const { return glm::dot(*slice.position, normal); }
  /// Returns how far a slice lies from the line through the lowest and the highest of a stack.
  double distance_aside(const DicomSlice& slice, const DicomSlice& lowest, const DicomSlice& highest) const;
};

/// Positions are text, often of two decimals, so slices this many millimetres apart share a place.
inline constexpr double same_dicom_place = 0.01;

/// A slice and its copy have the same identity. The first text is the instance UID, and without that a match
/// means little.
using DicomIdentity = std::pair<std::array<std::string_view, 6>, size_t>;
DicomIdentity identity_of(const DicomSlice& slice);

/// Every slice must have a position. Copies of a file, such as "IM1 (copy)", are dropped. The slices of a
/// place are in the order of their instance numbers.
DicomPlaces sort_into_places(DicomSlices slices, const DicomAxis& axis);

/// Tells whether every place has the same number of slices, so that they can form frames.
bool has_equal_counts(const DicomPlaces& places);

/// Each slice of each place has a rank, which is the index of its key among the distinct keys in ascending
/// order.
using DicomRanks = std::vector<std::vector<size_t>>;

/// Ranks the slices by `key(place, index in the place)`.
template <class Key>
DicomRanks rank_slices(const DicomPlaces& places, Key key) {
  std::map<decltype(key(0, 0)), size_t> rank_of;
  std::vector<const size_t*> found;
  for (size_t place = 0; place < places.size(); ++place) {
    for (size_t i = 0; i < places[place].size(); ++i) found.push_back(&rank_of[key(place, i)]);
  }
  size_t count = 0;
  for (auto& entry : rank_of) entry.second = count++;
  DicomRanks ranks(places.size());
  auto next = found.begin();
  for (size_t place = 0; place < places.size(); ++place) {
    for (size_t i = 0; i < places[place].size(); ++i) ranks[place].push_back(**next++);
  }
  return ranks;
}

/// Ranks the slices by `first`, and by `second` where that is equal.
DicomRanks combine_ranks(const DicomPlaces& places, const DicomRanks& first, const DicomRanks& second);

}  // namespace isolens
