#include "io/formats/dicom/series/continuation.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace isolens {

using enum DicomTag;

KnownSlices::KnownSlices(const DicomSeries& stack) : axis_{stack.plane.normal()} { add(stack.slices); }

void KnownSlices::add(const DicomSlices& slices) {
  for (const DicomSlice& slice : slices) {
    if (!slice.text(instance_uid).empty()) identities_.insert(identity_of(slice));
    numbers_.insert(slice.text(instance_number));
    if (slice.position) heights_.insert(axis_.height(slice));
  }
}

bool KnownSlices::has(const DicomSlice& slice) const {
  return identities_.contains(identity_of(slice)) && is_repeated_by(slice);
}

bool KnownSlices::is_repeated_by(const DicomSlice& slice) const {
  if (!numbers_.contains(slice.text(instance_number))) return false;
  if (!slice.position) return true;
  const auto next = heights_.lower_bound(axis_.height(slice) - same_dicom_place);
  return next != heights_.end() && *next <= axis_.height(slice) + same_dicom_place;
}

std::vector<DicomSeries> set_apart_subfolders(DicomSeries& stack, size_t in_folder) {
  std::map<std::filesystem::path, DicomSlices> folders;
  for (const DicomSlice& slice : std::span(stack.slices).subspan(in_folder))
    folders[slice.file->path.parent_path()].push_back(slice);
  if (folders.empty()) return {};
  stack.slices.resize(in_folder);
  KnownSlices known(stack);
  std::vector<DicomSeries> apart;
  for (const auto& [folder, slices] : folders) {
    DicomSlices further = slices;
    std::erase_if(further, [&](const DicomSlice& slice) { return known.has(slice); });
    const bool is_other = std::ranges::any_of(further, [&](const DicomSlice& slice) {
      return slice.text(series_uid).empty() || known.is_repeated_by(slice);
    });
    if (is_other) {
      apart.push_back({stack.plane, slices});
    } else {
      known.add(further);
      stack.slices.insert(stack.slices.end(), further.begin(), further.end());
    }
  }
  return apart;
}

bool extends_evenly(const DicomSeries& stack, const DicomSlices& further) {
  // Two gaps that differ by less than this share are the same step.
  constexpr double tolerance = 0.1;
  DicomSlices all = stack.slices;
  all.insert(all.end(), further.begin(), further.end());
  if (!std::ranges::all_of(all, [](const DicomSlice& slice) { return slice.position.has_value(); }))
    return false;
  const glm::dvec2 spacing = glm::abs(stack.plane.spacing.value_or(glm::dvec2(1)));
  const DicomAxis axis{stack.plane.normal(), std::min(spacing.x, spacing.y)};
  const auto height = [&](const DicomSlice& slice) { return axis.height(slice); };
  const auto ends = std::ranges::minmax(stack.slices, {}, height);
  const auto is_within = [&](const DicomSlice& slice) {
    return height(slice) > height(ends.min) - same_dicom_place &&
           height(slice) < height(ends.max) + same_dicom_place;
  };
  if (std::ranges::any_of(further, is_within)) return false;
  const DicomPlaces places = sort_into_places(std::move(all), axis);
  const DicomSlice& lowest = places.front()[0];
  const DicomSlice& highest = places.back()[0];
  const double step = (height(highest) - height(lowest)) / static_cast<double>(places.size() - 1);
  for (size_t i = 1; i < places.size(); ++i) {
    if (std::abs(height(places[i][0]) - height(places[i - 1][0]) - step) > tolerance * step ||
        axis.distance_aside(places[i][0], lowest, highest) > axis.pixel)
      return false;
  }
  return has_equal_counts(places);
}

}  // namespace isolens
