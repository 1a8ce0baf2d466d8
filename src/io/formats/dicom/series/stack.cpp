#include "io/formats/dicom/series/stack.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "io/decode/geometry.h"
#include "io/decode/text.h"
#include "io/formats/dicom/series/frame_order.h"
#include "io/formats/dicom/series/passes.h"
#include "io/open/first_views.h"

namespace isolens {
namespace {

using enum DicomTag;

/// Positions are text, often of two decimals, so a slice may lie this many millimetres from an even grid.
constexpr double position_tolerance = 0.011;
/// The tolerance is kept between these shares of a step.
constexpr double least_tolerance_in_steps = 0.01;
constexpr double most_tolerance_in_steps = 0.1;
/// A gap that is within this share of a multiple of the narrowest looks like slices that are missing.
constexpr double multiple_tolerance = 0.05;
/// One narrow gap must not blow up the volume, so resampling gives at most this many steps for each stored
/// one, and a few more for a short series.
constexpr double max_steps_per_gap = 8;
constexpr double spare_steps = 64;

/// Warns if the frames are projections or moments in time. They can be stacked, but z is then not a length.
void warn_unless_slices(const DicomFile& file, std::vector<std::string>& warnings) {
  if (to_number<int64_t>(file.text(frame_count)).value_or(1) < 2 || !file.frames.empty()) return;
  if (file.text(modality) == "NM" && file.text(image_type).find("RECON") == std::string_view::npos) {
    warnings.emplace_back("its frames are projections and not reconstructed slices, so z is no length");
  } else if (!file.text(frame_time).empty() && file.text(slice_spacing).empty() &&
             file.text(frame_offsets).empty()) {
    warnings.emplace_back("its frames follow each other in time and are taken as slices, so z is no length");
  }
}

/// Returns a warning about uneven spacing, which names the widest gap.
std::string describe_unevenness(const DicomPlaces& places, const std::vector<double>& heights,
                                const std::vector<double>& gaps, double step) {
  const auto widest = static_cast<size_t>(std::ranges::max_element(gaps) - gaps.begin());
  const double narrowest = std::ranges::min(gaps);
  const bool are_multiples = std::ranges::all_of(
      gaps, [&](double gap) { return std::abs(std::remainder(gap / narrowest, 1.0)) < multiple_tolerance; });
  const std::string gap = fmt::format("a gap of {:.6g} mm between {} at {:.6g} mm and {} at {:.6g} mm",
                                      gaps[widest], shown_name(*places[widest][0].file), heights[widest],
                                      shown_name(*places[widest + 1][0].file), heights[widest + 1]);
  return fmt::format(
      "its slices are unevenly spaced{}: there is {}, and the narrowest is {:.6g} mm; they were resampled "
      "every {:.6g} mm",
      are_multiples && std::round(gaps[widest] / narrowest) > 1 ? ", as if some were missing" : "", gap,
      narrowest, step);
}

/// Returns the step from one slice of the volume to the next.
glm::dvec3 find_step(const DicomPlaces& places, const DicomAxis& axis, DicomStack& stack,
                     std::vector<std::string>& warnings) {
  const glm::dvec3& normal = axis.normal;
  const glm::dvec3 first = *places.front()[0].position;
  const glm::dvec3 reach = *places.back()[0].position - first;
  const double length = glm::dot(reach, normal);
  const auto steps = static_cast<double>(places.size() - 1);
  const double tolerance = std::clamp(position_tolerance, least_tolerance_in_steps * length / steps,
                                      most_tolerance_in_steps * length / steps);
  std::vector<double> heights;
  std::vector<double> gaps;
  bool is_even = true;
  for (const DicomSlices& place : places) {
    const double height = glm::dot(*place[0].position - first, normal);
    for (const DicomSlice& slice : place) {
      const double aside = axis.distance_aside(slice, places.front()[0], places.back()[0]);
      if (aside > axis.pixel)
        refuse("its slices do not form a stack: {} lies {:.4g} mm aside of the line through the others",
               shown_name(*slice.file), aside);
    }
    is_even = is_even && std::abs(height - length * static_cast<double>(heights.size()) / steps) <= tolerance;
    heights.push_back(height + glm::dot(first, normal));
    if (heights.size() > 1) gaps.push_back(heights.back() - heights[heights.size() - 2]);
  }
  if (is_even) return reach / steps;
  const double new_steps =
      std::min(std::round(length / std::ranges::min(gaps)), max_steps_per_gap * steps + spare_steps);
  for (const double height : heights)
    stack.uneven_places.push_back((height - heights[0]) / length * new_steps);
  warnings.push_back(describe_unevenness(places, heights, gaps, length / new_steps));
  return reach / new_steps;
}

DicomStack stack_by_number(DicomSeries series, Volume& volume) {
  std::ranges::stable_sort(series.slices, {},
                           [](const DicomSlice& slice) { return slice.ordinal(instance_number); });
  const DicomFile& file = *series.slices[0].file;
  if (series.slices.back().file != &file) {
    volume.warnings.emplace_back("its slices have no positions, so they are in the order of their numbers");
  }
  if (const std::optional<glm::dvec2> spacing = series.plane.spacing) {
    const double step = std::abs(stated_slice_step(file));
    place_volume(volume, grid_placement({*spacing, step}, volume.warnings));
    volume.units = "mm";
  }
  volume.suggested_view = image_stack_view;
  const size_t depth = series.slices.size();
  return {std::move(series.slices), depth};
}

}  // namespace

DicomStack stack_dicom_series(DicomSeries series, const DicomFile* named, ReadRequest& request,
                              Volume& volume) {
  warn_of_guessed_positions(series.slices, volume.warnings);
  warn_unless_slices(*series.slices[0].file, volume.warnings);
  const auto unplaced =
      std::ranges::count_if(series.slices, [](const DicomSlice& slice) { return !slice.position; });
  if (unplaced == std::ssize(series.slices)) return stack_by_number(std::move(series), volume);
  if (unplaced > 0) refuse("{} of its {} slices have no position", unplaced, series.slices.size());

  const DicomPlane& plane = series.plane;
  const glm::dmat4 pixels = grid_placement({plane.spacing.value_or(glm::dvec2(0)), 1}, volume.warnings);
  const DicomAxis axis{plane.normal(), std::min(std::abs(pixels[0][0]), std::abs(pixels[1][1]))};
  DicomPlaces places = sort_into_places(std::move(series.slices), axis);
  if (places.size() == 1 && places[0].size() > 1) {
    refuse("its {} images all lie in one plane, so it is a 2D image, and a surface needs a 3D volume",
           places[0].size());
  }
  if (places.size() == 1) reject_flat_array({plane.shape.width, plane.shape.height});
  places = choose_dicom_passes(std::move(places), axis, named, request, volume.warnings);
  order_dicom_frames(places, request, volume);

  DicomStack stack{.depth = places.size()};
  const glm::dvec3 step = find_step(places, axis, stack, volume.warnings);
  place_volume(volume, glm::dmat4(glm::dvec4(plane.along_row, 0), glm::dvec4(plane.along_column, 0),
                                  glm::dvec4(step, 0), glm::dvec4(*places[0][0].position, 1)) *
                           pixels);
  volume.units = "mm";
  volume.is_lps = plane.is_oriented;
  if (!plane.is_oriented)
    volume.warnings.emplace_back("it has no ImageOrientationPatient, so its slices are taken as axial");
  for (size_t frame = 0; frame < places[0].size(); ++frame) {
    for (const DicomSlices& place : places) stack.slices.push_back(place[frame]);
  }
  return stack;
}

}  // namespace isolens
