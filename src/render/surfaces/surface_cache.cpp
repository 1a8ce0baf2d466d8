#include "render/surfaces/surface_cache.h"

#include <algorithm>
#include <utility>

#include "base/host_memory.h"
#include "render/draw/kernel_inputs.h"
#include "render/surfaces/piece_finder.h"
#include "render/voxels/voxel_cache.h"

namespace isolens {
namespace {

using kernels::DeviceMesh;

/// With this many, finding every label's box costs less than searching the whole volume for each.
constexpr int many_labels = 8;

/// All that a mesh depends on.
struct MeshInputs {
  VoxelRecipe recipe;
  kernels::SurfaceOptions options;
  PieceFilter filter;
  bool is_shown = true;

  bool operator==(const MeshInputs&) const = default;
};

MeshInputs mesh_inputs(const Scene& scene, const Surface& surface) {
  return {voxel_recipe(scene, surface), surface_options(scene, surface), surface.pieces, surface.visible};
}

kernels::CropBox overlap(const kernels::CropBox& a, const kernels::CropBox& b) {
  return {{std::max(a.first.x, b.first.x), std::max(a.first.y, b.first.y), std::max(a.first.z, b.first.z)},
          {std::min(a.last.x, b.last.x), std::min(a.last.y, b.last.y), std::min(a.last.z, b.last.z)}};
}

void require_room_for_mesh(size_t vertices, size_t faces, bool with_edges) {
  const size_t vertex_size = 2 * sizeof(kernels::Float3) + (with_edges ? sizeof(kernels::EdgeId) : 0);
  require_host_memory(vertices * vertex_size + faces * sizeof(kernels::Face), "the whole mesh");
}

Mesh download_mesh(const DeviceMesh& mesh, bool with_edges, const Volume& volume) {
  require_room_for_mesh(mesh.size.vertices, mesh.size.faces, with_edges);
  return {mesh.positions.download(mesh.size.vertices), mesh.normals.download(mesh.size.vertices),
          mesh.faces.download(mesh.size.faces), volume.index_to_world,
          mesh.edge_ids.download(with_edges ? mesh.size.vertices : 0)};
}

/// Works on a mesh that was gathered from slabs, and is too large for the real back end.
struct HostWork {
  explicit HostWork(const Mesh& gathered) {
    require_room_for_mesh(gathered.positions.size(), gathered.faces.size(), !gathered.edges.empty());
    mesh.edge_ids.upload(gathered.edges);
    upload_mesh(gathered.positions, gathered.normals, gathered.faces, mesh);
  }

  std::unique_ptr<kernels::Backend> backend = kernels::make_cpu_backend();
  DeviceMesh mesh{backend->memory()};
  PieceFinder finder{*backend};
};

}  // namespace

struct SurfaceCache::CachedSurface {
  MeshInputs inputs;
  std::unique_ptr<DeviceMesh> mesh;
  bool is_fresh = false;
  MeshCounts streamed;
  /// Pieces cross slabs, so a streamed surface that is filtered waits here, on the host.
  std::optional<Mesh> filtered;

  bool is_stale() const { return inputs.is_shown && !is_fresh; }
};

SurfaceCache::SurfaceCache(kernels::Backend& backend)
    : backend_(backend), voxels_(std::make_unique<VoxelCache>(backend)) {}

SurfaceCache::~SurfaceCache() = default;

bool SurfaceCache::choose(const Scene& scene) {
  std::vector<CachedSurface> chosen;
  chosen.reserve(scene.surfaces.size());
  for (const Surface& surface : scene.surfaces) chosen.push_back({mesh_inputs(scene, surface)});
  const bool has_changed =
      !std::ranges::equal(chosen, surfaces_, {}, &CachedSurface::inputs, &CachedSurface::inputs);
  if (!has_changed && scene.volumes == volumes_) return false;

  // Each takes over the very same mesh, or failing that the arrays of one from its volume.
  for (const bool must_be_same : {true, false}) {
    for (CachedSurface& next : chosen) {
      if (next.mesh || !next.inputs.is_shown) continue;
      const auto earlier = std::ranges::find_if(surfaces_, [&](const CachedSurface& cached) {
        return cached.mesh && (must_be_same ? cached.inputs == next.inputs
                                            : cached.inputs.recipe.volume == next.inputs.recipe.volume);
      });
      if (earlier == surfaces_.end()) continue;
      next.mesh = std::move(earlier->mesh);
      next.is_fresh = must_be_same && earlier->is_fresh;
    }
  }
  // What is no longer needed goes before `load`, so that the old and the new volume never have to fit
  // together.
  surfaces_ = std::move(chosen);
  if (std::exchange(volumes_, scene.volumes) != scene.volumes) {
    piece_finder_.reset();
    measured_mesh_.reset();
  }
  std::vector<VoxelRecipe> needed;
  for (const CachedSurface& cached : surfaces_) {
    if (cached.inputs.is_shown) needed.push_back(cached.inputs.recipe);
  }
  voxels_->keep(std::move(needed), volumes_);
  if (!has_changed && !is_streaming()) return false;
  layers_per_slab_ = whole;
  has_dropped_spare_ = false;
  return true;
}

bool SurfaceCache::load() {
  if (is_streaming()) return false;
  for (CachedSurface& cached : surfaces_) {
    if (!cached.is_stale()) continue;
    voxels_->get(cached.inputs.recipe.plain());
    if (!cached.mesh) cached.mesh = std::make_unique<DeviceMesh>(backend_.memory());
  }
  return std::ranges::any_of(surfaces_, &CachedSurface::is_stale);
}

PieceFinder& SurfaceCache::piece_finder() {
  if (!piece_finder_) piece_finder_ = std::make_unique<PieceFinder>(backend_);
  return *piece_finder_;
}

void SurfaceCache::queue_extraction(const CachedSurface& cached, bool with_edges, DeviceMesh& mesh) {
  const VoxelRecipe& recipe = cached.inputs.recipe;
  kernels::SurfaceOptions options = cached.inputs.options;
  options.edge_ids = with_edges;
  const auto is_label_of_frame = [&](const CachedSurface& other) {
    return other.inputs.options.inside == Inside::label && other.inputs.recipe == recipe;
  };
  if (recipe.is_plain() && options.inside == Inside::label &&
      std::ranges::count_if(surfaces_, is_label_of_frame) >= many_labels) {
    options.crop = overlap(options.crop, voxels_->label_boxes(recipe).around(options.level, 1));
  }
  voxels_->get(recipe)->queue_extraction(backend_, options, mesh);
  if (hides_pieces(cached.inputs.filter))
    piece_finder().queue_filter(mesh, with_edges, cached.inputs.filter, recipe.volume->index_to_world);
}

void SurfaceCache::queue_extractions() {
  for (const CachedSurface& cached : surfaces_) {
    if (cached.mesh && cached.is_stale()) queue_extraction(cached, false, *cached.mesh);
  }
}

void SurfaceCache::mark_fresh() {
  for (CachedSurface& cached : surfaces_) {
    if (cached.is_stale() && hides_pieces(cached.inputs.filter)) read_size(*cached.mesh);
    cached.is_fresh = true;
  }
}

void SurfaceCache::load_ahead(const Scene& next) {
  if (is_streaming() || next.volumes != volumes_) return;
  std::vector<VoxelRecipe> recipes;
  for (const Surface& surface : next.surfaces) {
    if (surface.visible) recipes.push_back(voxel_recipe(next, surface));
  }
  voxels_->load_ahead(recipes);
}

bool SurfaceCache::thin_slabs() {
  if (!std::exchange(has_dropped_spare_, true) && voxels_->drop_spare()) return true;
  if (layers_per_slab_ == 1) return false;
  int most_layers = 1;
  for (CachedSurface& cached : surfaces_) {
    cached.mesh.reset();
    cached.is_fresh = false;
    most_layers = std::max(most_layers, brick_layers(cached.inputs.recipe.whole_box().dims.z));
  }
  voxels_->clear();
  piece_finder_.reset();
  measured_mesh_.reset();
  layers_per_slab_ = (std::min(layers_per_slab_, most_layers) + 1) / 2;
  return true;
}

void SurfaceCache::for_each_piece(const Scene& scene, size_t surface,
                                  const std::function<void(const MeshPiece&)>& visit) {
  CachedSurface& cached = surfaces_.at(surface);
  if (!cached.inputs.is_shown) return;
  if (!is_streaming()) {
    visit({*cached.mesh});
  } else if (hides_pieces(cached.inputs.filter)) {
    if (!cached.filtered) cached.filtered = gather(scene, surface, false);
    const int layers = brick_layers(cached.inputs.recipe.whole_box().dims.z);
    cached.streamed = for_each_run(backend_, *cached.filtered, (layers - 1) / layers_per_slab_ + 1, visit);
  } else {
    cached.streamed = for_each_slab(backend_, scene, surface, layers_per_slab_, visit);
  }
}

MeshCounts SurfaceCache::counts(size_t surface) const {
  const CachedSurface& cached = surfaces_.at(surface);
  return cached.mesh ? MeshCounts{cached.mesh->size.vertices, cached.mesh->size.faces} : cached.streamed;
}

const DeviceMesh& SurfaceCache::finished_mesh(const CachedSurface& cached, bool with_edges,
                                              std::unique_ptr<DeviceMesh>& scratch) {
  if (cached.is_fresh && !with_edges) return *cached.mesh;
  if (!scratch) scratch = std::make_unique<DeviceMesh>(backend_.memory());
  backend_.run([&] { queue_extraction(cached, with_edges, *scratch); });
  read_size(*scratch);
  return *scratch;
}

Mesh SurfaceCache::gather(const Scene& scene, size_t surface, bool with_edges) {
  const MeshInputs& inputs = surfaces_.at(surface).inputs;
  Mesh mesh = gather_slabs(backend_, scene, surface, layers_per_slab_, with_edges);
  if (!hides_pieces(inputs.filter)) return mesh;
  HostWork host(std::exchange(mesh, {}));
  host.finder.queue_filter(host.mesh, with_edges, inputs.filter, inputs.recipe.volume->index_to_world);
  read_size(host.mesh);
  return download_mesh(host.mesh, with_edges, *inputs.recipe.volume);
}

Mesh SurfaceCache::download(const Scene& scene, size_t surface, bool with_edges) {
  const CachedSurface& cached = surfaces_.at(surface);
  const VoxelRecipe& recipe = cached.inputs.recipe;
  if (!cached.inputs.is_shown) return {.index_to_world = recipe.volume->index_to_world};
  if (is_streaming()) return gather(scene, surface, with_edges);
  std::unique_ptr<DeviceMesh> scratch;
  Mesh mesh = download_mesh(finished_mesh(cached, with_edges, scratch), with_edges, *recipe.volume);
  const int first_slice = voxels_->get(recipe)->box().first.z;
  for (kernels::EdgeId& edge : mesh.edges) edge.voxel.z += first_slice;
  return mesh;
}

SurfaceSummary SurfaceCache::summarise(const Scene& scene, size_t surface) {
  const CachedSurface& cached = surfaces_.at(surface);
  const MeshInputs& inputs = cached.inputs;
  if (!inputs.is_shown) return {.volume = 0};
  if (is_streaming()) {
    HostWork host(gather(scene, surface, inputs.options.cap));
    return host.finder.summarise(host.mesh, inputs.options, columns_of(inputs.recipe));
  }
  const DeviceMesh& mesh = finished_mesh(cached, inputs.options.cap, measured_mesh_);
  return piece_finder().summarise(mesh, inputs.options, voxels_->get(inputs.recipe)->box());
}

}  // namespace isolens
