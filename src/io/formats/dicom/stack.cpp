#include "io/formats/dicom/stack.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <map>

#include "io/decode/geometry.h"
#include "io/decode/text.h"
#include "io/formats/dicom/frame_order.h"
#include "io/open/first_views.h"

namespace isolens {
namespace {

using enum DicomTag;
using Slices = std::vector<DicomSlice>;

/// Such frames can be stacked, but the third axis is then no length.
void warn_unless_slices(const DicomFile& file, std::vector<std::string>& warnings) {
  if (to_number<int64_t>(file.text(frame_count)).value_or(1) < 2 || !file.frames.empty()) return;
  if (file.text(modality) == "NM" && file.text(image_type).find("RECON") == std::string_view::npos) {
    warnings.emplace_back("its frames are projections and not reconstructed slices, so z is no length");
  } else if (!file.text(frame_time).empty() && file.text(slice_spacing).empty() &&
             file.text(frame_offsets).empty()) {
    warnings.emplace_back("its frames follow each other in time and are taken as slices, so z is no length");
  }
}

void sort_by_number(Slices& slices) {
  std::ranges::stable_sort(slices, {},
                           [](const DicomSlice& slice) { return dicom_ordinal(slice, instance_number); });
}

/// The slices at each place along the normal.
std::vector<Slices> sort_into_places(Slices slices, const glm::dvec3& normal, double tolerance) {
  const auto height = [&](const DicomSlice& slice) { return glm::dot(*slice.position, normal); };
  std::ranges::stable_sort(slices, {}, height);
  std::vector<Slices> places;
  for (const DicomSlice& slice : slices) {
    if (places.empty() || height(slice) - height(places.back().front()) > tolerance) places.emplace_back();
    places.back().push_back(slice);
  }
  return places;
}

/// When a scan was stopped early, or a file is missing, only the acquisitions that have every slice are
/// frames.
void keep_whole_frames(std::vector<Slices>& places, const glm::dvec3& normal,
                       std::vector<std::string>& warnings) {
  const auto [fewest, most] = std::ranges::minmax_element(places, {}, &Slices::size);
  if (fewest->size() == most->size()) return;
  const std::string flaw = fmt::format("it has {} image(s) at {:.6g} mm but {} at {:.6g} mm", fewest->size(),
                                       glm::dot(*fewest->front().position, normal), most->size(),
                                       glm::dot(*most->front().position, normal));
  std::map<decltype(dicom_acquisition(places[0][0])), size_t> counts;
  for (const Slices& place : places) {
    for (const DicomSlice& slice : place) ++counts[dicom_acquisition(slice)];
  }
  const auto whole =
      std::ranges::count_if(counts, [&](const auto& entry) { return entry.second == places.size(); });
  for (Slices& place : places) {
    std::erase_if(place,
                  [&](const DicomSlice& slice) { return counts[dicom_acquisition(slice)] != places.size(); });
    if (whole == 0 || std::ssize(place) != whole) refuse("{}, so slices are missing or doubled", flaw);
  }
  warnings.push_back(
      fmt::format("{}, so {} incomplete frame(s) were left out", flaw, std::ssize(counts) - whole));
}

/// Names the widest gap.
std::string describe_unevenness(const std::vector<Slices>& places, const std::vector<double>& heights,
                                const std::vector<double>& gaps, double step) {
  const auto widest = static_cast<size_t>(std::ranges::max_element(gaps) - gaps.begin());
  const double narrowest = std::ranges::min(gaps);
  const bool are_multiples = std::ranges::all_of(
      gaps, [&](double gap) { return std::abs(std::remainder(gap / narrowest, 1.0)) < 0.05; });
  const std::string gap = fmt::format("a gap of {:.6g} mm between {} at {:.6g} mm and {} at {:.6g} mm",
                                      gaps[widest], shown_name(*places[widest][0].file), heights[widest],
                                      shown_name(*places[widest + 1][0].file), heights[widest + 1]);
  return fmt::format(
      "its slices are unevenly spaced{}: there is {}, and the narrowest is {:.6g} mm; they were resampled "
      "every {:.6g} mm",
      are_multiples && gaps[widest] > 1.5 * narrowest ? ", as if some were missing" : "", gap, narrowest,
      step);
}

/// Returns the step from one slice of the volume to the next.
glm::dvec3 find_step(const std::vector<Slices>& places, const glm::dvec3& normal, double pixel,
                     DicomStack& stack, std::vector<std::string>& warnings) {
  const glm::dvec3 first = *places.front()[0].position;
  const glm::dvec3 reach = *places.back()[0].position - first;
  const double length = glm::dot(reach, normal);
  const auto steps = static_cast<double>(places.size() - 1);
  // Positions are text, often of two decimals.
  const double tolerance = std::clamp(0.011, length / steps / 100, length / steps / 10);
  std::vector<double> heights;
  std::vector<double> gaps;
  bool is_even = true;
  for (const Slices& place : places) {
    const double height = glm::dot(*place[0].position - first, normal);
    for (const DicomSlice& slice : place) {
      const double aside = glm::distance(*slice.position, first + reach * (height / length));
      if (aside > pixel)
        refuse("its slices do not form a stack: {} lies {:.4g} mm aside of the line through the others",
               shown_name(*slice.file), aside);
    }
    is_even = is_even && std::abs(height - length * static_cast<double>(heights.size()) / steps) <= tolerance;
    heights.push_back(height + glm::dot(first, normal));
    if (heights.size() > 1) gaps.push_back(heights.back() - heights[heights.size() - 2]);
  }
  if (is_even) return reach / steps;
  const double new_steps = std::min(std::round(length / std::ranges::min(gaps)), 8 * steps + 64);
  for (const double height : heights)
    stack.uneven_places.push_back((height - heights[0]) / length * new_steps);
  warnings.push_back(describe_unevenness(places, heights, gaps, length / new_steps));
  return reach / new_steps;
}

DicomStack stack_by_number(DicomSeries series, Volume& volume) {
  sort_by_number(series.slices);
  const DicomFile& file = *series.slices[0].file;
  if (series.slices.back().file != &file) {
    volume.warnings.emplace_back("its slices have no positions, so they are in the order of their numbers");
  }
  if (const std::optional<glm::dvec2> spacing = series.plane.spacing) {
    const double step = std::abs(file.number(slice_spacing, file.number(slice_thickness, 0)));
    place_volume(volume, grid_placement({*spacing, step}, volume.warnings));
    volume.units = "mm";
  }
  volume.suggested_view = image_stack_view;
  const size_t depth = series.slices.size();
  return {std::move(series.slices), depth};
}

}  // namespace

DicomStack stack_dicom_series(DicomSeries series, Volume& volume) {
  warn_unless_slices(*series.slices[0].file, volume.warnings);
  const auto unplaced =
      std::ranges::count_if(series.slices, [](const DicomSlice& slice) { return !slice.position; });
  if (unplaced == std::ssize(series.slices)) return stack_by_number(std::move(series), volume);
  if (unplaced > 0) refuse("{} of its {} slices have no position", unplaced, series.slices.size());

  const DicomPlane& plane = series.plane;
  const glm::dmat4 pixels = grid_placement({plane.spacing.value_or(glm::dvec2(0)), 1}, volume.warnings);
  const double pixel = std::min(std::abs(pixels[0][0]), std::abs(pixels[1][1]));
  const glm::dvec3 normal = glm::normalize(glm::cross(plane.along_row, plane.along_column));
  std::vector<Slices> places = sort_into_places(std::move(series.slices), normal, std::min(pixel / 20, 0.01));
  order_dicom_frames(places, volume.warnings);
  if (places.size() == 1 && places[0].size() > 1) {
    refuse("its {} images all lie in one plane, so it is a 2D image, and a surface needs a 3D volume",
           places[0].size());
  }
  if (places.size() == 1) reject_flat_array({plane.shape.width, plane.shape.height});
  keep_whole_frames(places, normal, volume.warnings);

  DicomStack stack{.depth = places.size()};
  const glm::dvec3 step = find_step(places, normal, pixel, stack, volume.warnings);
  place_volume(volume, glm::dmat4(glm::dvec4(plane.along_row, 0), glm::dvec4(plane.along_column, 0),
                                  glm::dvec4(step, 0), glm::dvec4(*places[0][0].position, 1)) *
                           pixels);
  volume.units = "mm";
  volume.is_lps = plane.is_oriented;
  if (!plane.is_oriented)
    volume.warnings.emplace_back("it has no ImageOrientationPatient, so its slices are taken as axial");
  for (size_t frame = 0; frame < places[0].size(); ++frame) {
    for (const Slices& place : places) stack.slices.push_back(place[frame]);
  }
  return stack;
}

}  // namespace isolens
