// Finds an array of real numbers in a MATLAB file of level 4 or 5. Failures throw BadData.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace isolens {

struct MatArray {
  size_t rows = 0;
  size_t columns = 0;
  /// They run column by column, and then page by page.
  std::vector<double> values;
};

/// `file` is the whole file. Nothing is returned if no small, dense and real array has that name.
std::optional<MatArray> find_mat_array(std::string_view file, std::string_view name);

}  // namespace isolens
