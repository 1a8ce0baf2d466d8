#include "io/formats/dicom/series/places.h"

#include <set>
#include <tuple>

namespace isolens {
namespace {

using enum DicomTag;

/// In a microscopic scan, slices share a place only within this share of a pixel.
constexpr double same_place_in_pixels = 0.05;

void drop_copies(DicomSlices& place) {
  std::set<DicomIdentity> seen;
  std::erase_if(place, [&](const DicomSlice& slice) {
    return !slice.text(instance_uid).empty() && !seen.insert(identity_of(slice)).second;
  });
}

}  // namespace

DicomIdentity identity_of(const DicomSlice& slice) {
  // Some anonymisers give all files the same UID, so other attributes must match too.
  return {{slice.text(instance_uid), slice.text(instance_number), slice.text(acquisition_number),
           slice.text(temporal_position), slice.text(echo_number), slice.text(b_value)},
          slice.frame};
}

double DicomAxis::distance_aside(const DicomSlice& slice, const DicomSlice& lowest,
                                 const DicomSlice& highest) const {
  const double length = height(highest) - height(lowest);
  const double share = length > 0 ? (height(slice) - height(lowest)) / length : 0;
  return glm::distance(*slice.position, *lowest.position + (*highest.position - *lowest.position) * share);
}

DicomPlaces sort_into_places(DicomSlices slices, const DicomAxis& axis) {
  const double tolerance = std::min(same_dicom_place, same_place_in_pixels * axis.pixel);
  std::ranges::stable_sort(slices, {}, [&](const DicomSlice& slice) { return axis.height(slice); });
  DicomPlaces places;
  for (const DicomSlice& slice : slices) {
    if (places.empty() || axis.height(slice) - axis.height(places.back().front()) > tolerance)
      places.emplace_back();
    places.back().push_back(slice);
  }
  for (DicomSlices& place : places) {
    if (place.size() == 1) continue;
    std::ranges::sort(place, {}, [](const DicomSlice& slice) {
      return std::tuple(slice.ordinal(instance_number), slice.file, slice.frame, slice.top, slice.left);
    });
    drop_copies(place);
  }
  return places;
}

bool has_equal_counts(const DicomPlaces& places) {
  return std::ranges::all_of(places,
                             [&](const DicomSlices& place) { return place.size() == places[0].size(); });
}

DicomRanks combine_ranks(const DicomPlaces& places, const DicomRanks& first, const DicomRanks& second) {
  return rank_slices(places,
                     [&](size_t place, size_t i) { return std::pair(first[place][i], second[place][i]); });
}

}  // namespace isolens
