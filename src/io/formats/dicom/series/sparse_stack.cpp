#include "io/formats/dicom/series/sparse_stack.h"

#include <algorithm>
#include <cmath>

#include "io/decode/message.h"

namespace isolens {
namespace {

/// Positions are text of few digits, so a frame may miss its plane by this share of a step.
constexpr double grid_tolerance = 0.05;

/// `heights` must ascend from zero. The spacing that the file states is preferred to the gaps, since any gap
/// may hide empty planes.
double step_between(const DicomFile& file, const std::vector<double>& heights,
                    std::vector<std::string>& warnings) {
  // Frames that are nearer than this many millimetres lie in one plane.
  constexpr double same_plane = 1e-4;
  std::vector<double> gaps;
  for (size_t frame = 1; frame < heights.size(); ++frame) {
    if (heights[frame] - heights[frame - 1] > same_plane) gaps.push_back(heights[frame] - heights[frame - 1]);
  }
  const auto fits = [&](double step) {
    return step > same_plane && std::ranges::all_of(gaps, [&](double gap) {
             return std::abs(gap / step - std::max(std::round(gap / step), 1.0)) < grid_tolerance;
           });
  };
  const double spacing = std::abs(file.number(DicomTag::slice_spacing, 0));
  const double thickness = std::abs(file.number(DicomTag::slice_thickness, 0));
  if (fits(spacing)) return spacing;
  const double least = gaps.empty() ? 0 : std::ranges::min(gaps);
  const bool is_thickness = fits(thickness) && (gaps.size() < 2 || !fits(least) || least < 1.5 * thickness);
  if (!is_thickness && !gaps.empty() && !fits(least))
    throw BadData("its frames lie at uneven distances, on no one grid");
  const double step = is_thickness ? thickness : (gaps.empty() ? 1 : least);
  if (gaps.empty() ? !is_thickness : std::abs(least - thickness) > grid_tolerance * step)
    warnings.push_back(
        fmt::format("it states no SpacingBetweenSlices that fits its frames, so {:.6g} mm is taken", step));
  return step;
}

}  // namespace

SparseStack stack_sparse_frames(const DicomFile& file, std::vector<std::string>& warnings) {
  const std::vector<DicomSeries> frames = slices_of_dicom_file(file);
  const DicomPlane& plane = frames.front().plane;
  if (!plane.spacing) throw BadData("it has no PixelSpacing");
  std::vector<glm::dvec3> positions;
  for (const DicomSeries& frame : frames) {
    const std::optional<glm::dvec3>& position = frame.slices.front().position;
    if (!position) refuse("frame {} has no ImagePositionPatient", positions.size() + 1);
    if (!is_alike(plane, frame.plane))
      refuse("frame {} has another direction or spacing than the first", positions.size() + 1);
    positions.push_back(*position);
  }
  const auto height_of = [&](const glm::dvec3& position) { return glm::dot(position, plane.normal()); };
  const auto [lowest, highest] = std::ranges::minmax(positions, {}, height_of);
  std::vector<double> heights;
  heights.reserve(positions.size());
  for (const glm::dvec3& position : positions) heights.push_back(height_of(position - lowest));
  std::ranges::sort(heights);
  const double stated = step_between(file, heights, warnings);
  const double steps = std::round(heights.back() / stated);
  if (steps > max_dicom_frames) refuse("its frames span more than {} planes", max_dicom_frames);

  // With a tilted gantry the planes also move sideways.
  const glm::dvec3 step = steps > 0 ? (highest - lowest) / steps : plane.normal() * stated;
  SparseStack stack{plane.shape,
                    static_cast<uint64_t>(steps) + 1,
                    {{plane.along_row * plane.spacing->x, 0},
                     {plane.along_column * plane.spacing->y, 0},
                     {step, 0},
                     {lowest, 1}},
                    {}};
  const glm::dmat4 to_index = glm::inverse(stack.index_to_world);
  for (const glm::dvec3& position : positions) {
    const glm::dvec3 index = to_index * glm::dvec4(position, 1);
    const bool is_on_grid = glm::distance(index, glm::dvec3(0, 0, std::round(index.z))) < 4 * grid_tolerance;
    if (!is_on_grid) refuse("frame {} lies beside the grid of the others", stack.planes.size() + 1);
    stack.planes.push_back(static_cast<size_t>(std::clamp(std::round(index.z), 0.0, steps)));
  }
  return stack;
}

}  // namespace isolens
