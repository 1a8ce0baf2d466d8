#include "io/formats/nifti/spm.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/decode/geometry.h"
#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/formats/nifti/mat_file.h"

namespace isolens {
namespace {

/// A matrix for each of many thousands of frames takes less than this.
constexpr size_t max_mat_file_size = 4 << 20;
constexpr size_t matrix_size = 16;
/// SPM takes Analyze's x axis to run from right to left.
constexpr glm::dvec3 flip_x(-1, 1, 1);

/// `mat` includes the flip of x, and SPM99's `M` does not.
glm::dmat4 read_spm_matrix(std::string_view file, std::vector<std::string>& warnings) {
  std::optional<MatArray> array = find_mat_array(file, "mat");
  const bool needs_flip = !array;
  if (!array) array = find_mat_array(file, "M");
  if (!array || array->rows != 4 || array->columns != 4 || array->values.size() < matrix_size)
    throw BadData("it has no 4 x 4 matrix called 'mat' or 'M'");
  const std::vector<double>& values = array->values;
  glm::dmat4 placement(1);
  for (int column = 0; column < 4; ++column) {
    for (int row = 0; row < 3; ++row) placement[column][row] = values[4 * column + row];
  }
  // MATLAB counts voxels from 1.
  placement[3] = placement * glm::dvec4(1);
  if (!is_usable_placement(placement)) throw BadData("its matrix is degenerate");
  if (!std::equal(values.begin() + matrix_size, values.end(), values.begin()))
    warnings.emplace_back(
        "its .mat file places each frame on its own; the first frame's place is used for all");
  return needs_flip ? scaled_world(placement, flip_x) : placement;
}

}  // namespace

std::optional<glm::dmat4> spm_matrix_placement(const std::filesystem::path& mat_file, Progress& progress,
                                               std::vector<std::string>& warnings) {
  try {
    Source source = open_unpacked(mat_file, progress);
    const std::string_view file = source.peek(max_mat_file_size + 1);
    if (file.size() > max_mat_file_size) refuse("it is past the limit of {} MiB", max_mat_file_size >> 20);
    return read_spm_matrix(file, warnings);
  } catch (const BadData& error) {
    warnings.push_back(
        fmt::format("{} is not used to place it: {}", in_quotes(mat_file.filename().string()), error.what()));
    return std::nullopt;
  }
}

std::optional<glm::dmat4> spm_origin_placement(const NiftiHeader& header, const glm::dmat4& grid) {
  const auto [x, y, z] = header.spm_origin;
  if (x == 0 && y == 0 && z == 0) return std::nullopt;
  // Analyze meant these bytes for text, which makes numbers far outside the grid.
  for (size_t axis = 0; axis < 3; ++axis) {
    const int64_t side = header.dim[axis + 1];
    if (header.spm_origin[axis] <= -side || header.spm_origin[axis] >= 2 * side) return std::nullopt;
  }
  glm::dmat4 placement = scaled_world(grid, flip_x);
  placement[3] = placement * glm::dvec4(1 - x, 1 - y, 1 - z, 1);
  return placement;
}

}  // namespace isolens
