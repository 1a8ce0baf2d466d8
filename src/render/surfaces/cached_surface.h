// What a SurfaceCache keeps of one surface. Only its own sources include this.
#pragma once

#include "render/detail/tiled_mesh.h"
#include "render/surfaces/extraction_options.h"
#include "render/surfaces/surface_cache.h"

namespace isolens {

/// All that a mesh depends on.
struct MeshInputs {
  VoxelRecipe recipe;
  kernels::SurfaceOptions options;
  MeshEdits edits;
  bool is_shown = true;
  /// Only the mesh that is drawn has its caps raised.
  float cap_lift = 0;
  /// A surface of a volume that follows the view is drawn from these blocks.
  std::shared_ptr<const BlockTree> tree;

  kernels::SurfaceOptions options_without_cuts() const {
    kernels::SurfaceOptions whole = options;
    whole.crop = {};
    whole.clip.reset();
    return whole;
  }
  kernels::VertexEdits vertex_edits(bool marks_caps) const {
    return {edits.cuts, edits.has_rim, cap_lift, marks_caps};
  }
  bool has_same_uncut_pieces(const MeshInputs& other) const {
    return recipe == other.recipe && options_without_cuts() == other.options_without_cuts() &&
           edits.filter == other.edits.filter;
  }
  bool operator==(const MeshInputs&) const = default;
};

struct SurfaceCache::CachedSurface {
  MeshInputs inputs;
  std::unique_ptr<kernels::DeviceMesh> mesh;
  bool is_fresh = false;
  bool is_one_of_many_labels = false;
  /// These are known without a fresh mesh.
  std::optional<MeshCounts> counts;
  PathChoice choice;
  SurfacePath path = SurfacePath::whole_mesh;
  /// Edits reach across slabs, so a streamed surface that has any waits here, on the host.
  std::optional<Mesh> edited;
  /// These are the pieces that were chosen before the cuts. They stay while a cut is dragged.
  std::unique_ptr<kernels::DeviceMesh> uncut;
  bool is_uncut_fresh = false;
  /// With a tree, this takes the place of the other meshes.
  std::unique_ptr<TiledMesh> tiled;

  bool is_plain_label() const { return inputs.options.inside == Inside::label && inputs.recipe.is_plain(); }
  bool is_stale() const { return inputs.is_shown && !is_fresh && !tiled; }
  /// Whether the mesh comes from the whole grid, in that grid's own coordinates.
  bool is_from_whole_grid() const { return !inputs.recipe.label && !is_one_of_many_labels; }
  /// Pieces reach across bricks, and the bounds of bricks know nothing of a stretched grid.
  bool can_skip_bricks() const {
    return inputs.is_shown && !tiled && is_from_whole_grid() && !inputs.edits.filter.hides_pieces() &&
           !inputs.recipe.volume->stretch;
  }
  void drop_meshes() {
    mesh.reset();
    uncut.reset();
    is_fresh = is_uncut_fresh = false;
  }
};

}  // namespace isolens
