// VTK marks points and cells that have no data in arrays of their own. Resampling writes vtkValidPointMask,
// and blanking sets bits of vtkGhostType.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "io/formats/vtk/grid.h"

namespace isolens {

struct VtkMask {
  /// It is 1 for each of the array's points or cells that has no data. It is empty if all have data.
  std::vector<uint8_t> no_data;
  /// The file has a vtkValidPointMask, though it may mark nothing in this time step.
  bool is_resampled = false;
  /// Some blanked cells could be hidden only by blanking a point that they share with other cells.
  bool hides_more = false;
};

/// Returns all values of one of the arrays, by its index, in this machine's byte order.
using ReadVtkArray = std::function<std::unique_ptr<std::byte[]>(size_t index)>;

/// Finds what the masks among `arrays` say of `masked`. Each array holds `steps` grids, one after another.
VtkMask read_vtk_mask(const VtkGrid& grid, const VtkArray& masked, const std::vector<VtkArray>& arrays,
                      const ReadVtkArray& read, size_t steps = 1);

bool has_vtk_masks(const std::vector<VtkArray>& arrays);

/// Does as `describe_only`, except for integers that may be masked, whose type depends on what the masks
/// hold.
bool describe_vtk_only(const StoredArray& stored, bool may_have_masks, const ReadRequest& request,
                       Volume& volume);

/// Puts NaN into `bytes` where there is no data, before they become the volume's voxels. Integers become
/// reals for that, and `stored` is changed to say so.
void apply_vtk_mask(const VtkMask& mask, StoredArray& stored, std::unique_ptr<std::byte[]>& bytes,
                    Volume& volume, const Progress& progress);

}  // namespace isolens
