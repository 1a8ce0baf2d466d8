// A surface's settings in the kernels' terms.
#pragma once

#include <optional>
#include <vector>

#include "kernels/shared/filters/move_vertices.h"
#include "scene/scene.h"

namespace isolens {

/// For a clean rim, the clip plane lies a cell further out than the scene's.
kernels::SurfaceOptions surface_options(const Scene& scene, const Surface& surface);

/// What is done to a mesh once it has been extracted.
struct MeshEdits {
  kernels::CutPlanes cuts;
  /// The mesh ends exactly at the clip plane.
  bool has_rim = false;
  PieceFilter filter;
  /// The filter chooses among the pieces of the surface as it is with no crop and no clip.
  bool filters_before_cuts = false;

  bool needs_edges() const { return filters_before_cuts || filter.looks_at_nesting(); }
  bool removes_faces() const { return has_rim || filter.hides_pieces(); }
  bool operator==(const MeshEdits&) const = default;
};

MeshEdits mesh_edits(const Scene& scene, const Surface& surface);

/// Says for each surface how many voxels its caps are raised by in a picture, so that no cap of a surface
/// around it hides them. A later source or frame counts as lying within an earlier one.
std::vector<float> cap_lifts(const Scene& scene);

/// The same for the labels of one layer, which lie within all surfaces and all `earlier_layers`.
float label_cap_lift(const Scene& scene, const LabelMap& map, size_t earlier_layers);

}  // namespace isolens
