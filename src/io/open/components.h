// --component and --axes: what the axes beyond x, y and z mean.
#pragma once

#include <string>
#include <vector>

#include "io/decode/stored_array.h"
#include "io/open/read_request.h"

namespace isolens {

/// Which of a volume's frames are the components of one vector or colour.
struct Components {
  size_t count = 1;
  /// In frames, from one component to the next.
  size_t stride = 1;
  bool prefers_magnitude = false;
};

/// Leaves one component, their magnitude, or all of them as frames.
void choose_component(Volume& volume, const Components& components, ReadRequest& request);

/// For an array with no geometry, whose last axis is x unless the user says otherwise. In Fortran order the
/// last axis is the slowest. `named_order` is the file's own word on it, if it has one, as --axes spells it.
Components choose_axes(StoredArray& array, bool is_fortran_order, ReadRequest& request,
                       std::vector<std::string>& warnings, const std::string& named_order = "");

}  // namespace isolens
