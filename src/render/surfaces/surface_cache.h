#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "kernels/device_volume.h"
#include "mesh/measures.h"
#include "render/surfaces/path_choice.h"
#include "render/surfaces/slabs.h"
#include "render/voxels/prepared_voxels.h"

namespace isolens {

class Detail;
class MeshEditor;
class VoxelCache;

/// What the surfaces are wanted for. Only `meshes` needs every one of them whole.
enum class Purpose : uint8_t { picture, pick, meshes };

/// The volumes and meshes of the latest scene, in the back end's memory. When the meshes do not fit there,
/// surfaces are drawn from their visible bricks. Failing that it keeps nothing, and extracts them slab by
/// slab whenever they are needed. A hidden surface is an empty mesh.
class SurfaceCache {
 public:
  SurfaceCache(kernels::Backend& backend, Detail& detail);
  SurfaceCache(const SurfaceCache&) = delete;
  SurfaceCache& operator=(const SurfaceCache&) = delete;
  ~SurfaceCache();

  /// Drops what the scene no longer shows. True when any surface has changed. One that has only moved in the
  /// list keeps its mesh.
  bool choose(const Scene& scene);
  /// It goes up whenever `choose` returns true.
  uint64_t generation() const { return generation_; }

  void set_path(SurfacePath path) { path_ = path; }
  /// Decides how the next picture draws each surface.
  void choose_paths(const PathChoice::Picture& picture);
  /// Whether a surface is drawn from its visible bricks, and so needs no mesh.
  bool skips_bricks(size_t surface, Purpose purpose) const;
  /// The result lasts until the next `choose`.
  kernels::SurfaceDraw visible_draw(size_t surface, Purpose purpose, const kernels::Batch& batch,
                                    bool marks_caps);
  /// How many of a surface's triangles the latest picture gave to the rasterizer.
  uint64_t drawn_triangles(size_t surface) const;

  /// Loads what is new. True when any mesh that is needed is stale.
  bool load(Purpose purpose);
  /// Queues smoothing, marching cubes and the edits for the stale meshes; they stay stale until
  /// `mark_fresh`.
  void queue_extractions(Purpose purpose);
  void mark_fresh(Purpose purpose);

  /// A volume rendering shares its frame with the surfaces. It is loaded whole, even while they stream.
  std::shared_ptr<const PreparedVoxels> voxels(const VoxelRecipe& recipe);

  /// Loads and smooths the frames that `next` shows, if there is room to spare.
  void load_ahead(const Scene& next);

  /// Frees the frames that are not shown. With none of those it frees the meshes that a picture can do
  /// without. After that it frees everything and turns to slabs, or to thinner ones, until a surface changes.
  /// False when they are as thin as can be.
  bool thin_slabs();
  /// Goes back to whole volumes, which may fit once no whole mesh is needed.
  void leave_slabs();
  bool is_streaming() const { return layers_per_slab_ != whole; }
  /// Whether any surface may come in several parts, or in none.
  bool has_parts() const;
  void drop_tiled_meshes();

  /// A whole mesh is one part, which may still be queued.
  void for_each_part(const Scene& scene, size_t surface,
                     const std::function<void(const DeviceMeshPart&)>& visit);
  /// Takes one of those parts' mesh. The codes are 1 on caps and 0 elsewhere, and last until the next call.
  const uint32_t* queue_cap_codes(size_t surface, const kernels::DeviceMesh& mesh);

  /// The counts of a fresh mesh, of `count`, or of the slabs that were last visited. A hidden surface has
  /// none.
  std::optional<MeshCounts> known_counts(size_t surface) const;
  bool needs_mesh_to_count(size_t surface) const;
  /// The mesh must be fresh if it is needed.
  MeshCounts count(const Scene& scene, size_t surface);
  /// These need no fresh mesh, but use one.
  Mesh download(const Scene& scene, size_t surface, bool with_edges);
  SurfaceSummary summarise(const Scene& scene, size_t surface);

 private:
  static constexpr int whole = INT_MAX;

  struct CachedSurface;

  void hand_meshes_to(std::vector<CachedSurface>& chosen);
  MeshEditor& editor();
  PathChoice::Situation situation_of(const CachedSurface& cached) const;
  bool skips_bricks(const CachedSurface& cached, Purpose purpose) const;
  bool needs_extraction(const CachedSurface& cached, Purpose purpose) const;
  bool give_up_meshes();
  void queue_extraction(CachedSurface& cached, bool with_edges, kernels::DeviceMesh& mesh);
  void queue_lift(const CachedSurface& cached, const kernels::DeviceMesh& mesh);
  /// The surface's own mesh if that will do, and else `scratch`, extracted for the purpose.
  const kernels::DeviceMesh& finished_mesh(CachedSurface& cached, bool with_edges,
                                           std::unique_ptr<kernels::DeviceMesh>& scratch);
  Mesh gather(const Scene& scene, size_t surface, bool with_edges);

  kernels::Backend& backend_;
  Detail& detail_;
  std::vector<SceneSource> sources_;
  std::vector<VoxelRecipe> rendered_;
  std::unique_ptr<VoxelCache> voxels_;
  std::vector<CachedSurface> surfaces_;
  std::unique_ptr<MeshEditor> editor_;
  std::unique_ptr<kernels::DeviceMesh> measured_mesh_;
  kernels::Buffer<uint32_t> cap_codes_{backend_.memory()};
  uint64_t generation_ = 0;
  int layers_per_slab_ = whole;
  bool has_dropped_spare_ = false;
  bool has_given_up_meshes_ = false;
  /// This holds until the sources change, so that a drag does not run out of memory at every level.
  bool lacks_room_for_meshes_ = false;
  SurfacePath path_ = SurfacePath::automatic;
  kernels::BrickTally tally_of_picks_;
};

}  // namespace isolens
