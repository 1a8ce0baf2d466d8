#include "render/surfaces/surface_cache.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <ranges>
#include <unordered_map>
#include <utility>

#include "base/host_memory.h"
#include "base/scramble.h"
#include "base/setting_error.h"
#include "render/surfaces/cached_surface.h"
#include "render/surfaces/mesh_editor.h"
#include "render/voxels/corners.h"
#include "render/voxels/voxel_cache.h"
#include "scene/shown_voxels.h"

namespace isolens {

using kernels::DeviceMesh;

namespace {

/// With this many, finding every label's box costs less than searching the whole volume for each.
constexpr int many_labels = 8;

MeshInputs mesh_inputs(const Scene& scene, const Surface& surface, float cap_lift, Detail& detail) {
  MeshInputs inputs{voxel_recipe(scene, surface), surface_options(scene, surface), mesh_edits(scene, surface),
                    surface.visible, cap_lift};
  if (!surface.visible || !inputs.recipe.volume->follows_view) return inputs;
  if (surface.pieces.hides_pieces()) inputs.recipe.volume->reject_whole("hiding pieces");
  inputs.tree = detail.tree(inputs.recipe);
  return inputs;
}

std::vector<VoxelRecipe> rendered_frames(const Scene& scene) {
  std::vector<VoxelRecipe> recipes;
  for (const VolumeRendering& rendering : scene.renderings()) {
    if (rendering.visible)
      recipes.push_back({.volume = shown_volume(scene, rendering), .frame = rendering.frame});
  }
  return recipes;
}

/// It covers what surfaces of one scene usually differ in.
size_t hash_of(const MeshInputs& inputs) {
  const auto& [first, last] = inputs.options.crop;
  uint64_t hash = std::hash<const Volume*>()(inputs.recipe.volume.get());
  for (const double number : {inputs.options.level, inputs.recipe.smoothing, inputs.edits.filter.min_size})
    hash = scramble(hash ^ std::hash<double>()(number));
  for (const int number : {inputs.recipe.frame, first.x, first.y, first.z, last.x, last.y, last.z})
    hash = scramble(hash + number);
  return hash;
}

kernels::CropBox overlap(const kernels::CropBox& a, const kernels::CropBox& b) {
  return {upper_corner(a.first, b.first), lower_corner(a.last, b.last)};
}

void require_room_for_mesh(size_t vertices, size_t faces, bool with_edges) {
  const size_t vertex_size = 2 * sizeof(kernels::Float3) + (with_edges ? sizeof(kernels::EdgeId) : 0);
  require_host_memory(vertices * vertex_size + faces * sizeof(kernels::Face), "the whole mesh");
}

Mesh download_mesh(const DeviceMesh& mesh, bool with_edges, const Volume& volume) {
  require_room_for_mesh(mesh.size.vertices, mesh.size.faces, with_edges);
  return {mesh.positions.download(mesh.size.vertices),
          mesh.normals.download(mesh.size.vertices),
          mesh.faces.download(mesh.size.faces),
          volume.index_to_world,
          mesh.edge_ids.download(with_edges ? mesh.size.vertices : 0),
          volume.stretch};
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
  MeshEditor editor{*backend};
};

}  // namespace

SurfaceCache::SurfaceCache(kernels::Backend& backend, Detail& detail)
    : backend_(backend), detail_(detail), voxels_(std::make_unique<VoxelCache>(backend)) {}

SurfaceCache::~SurfaceCache() = default;

bool SurfaceCache::choose(const Scene& scene) {
  std::vector<CachedSurface> chosen;
  chosen.reserve(scene.surfaces().size());
  const std::vector<float> lifts = cap_lifts(scene);
  for (const Surface& surface : scene.surfaces())
    chosen.push_back({mesh_inputs(scene, surface, lifts[chosen.size()], detail_)});
  const bool has_changed =
      !std::ranges::equal(chosen, surfaces_, {}, &CachedSurface::inputs, &CachedSurface::inputs);
  std::vector<VoxelRecipe> needed = rendered_frames(scene);
  if (std::exchange(rendered_, needed) == needed && !has_changed && scene.sources == sources_) return false;

  hand_meshes_to(chosen);
  // What is no longer needed goes before `load`, so that the old and the new volume never have to fit
  // together.
  surfaces_ = std::move(chosen);
  for (size_t surface = 0; surface < surfaces_.size(); ++surface) {
    const MeshInputs& inputs = surfaces_[surface].inputs;
    if (inputs.tree && !surfaces_[surface].tiled)
      surfaces_[surface].tiled = std::make_unique<TiledMesh>(
          detail_, TiledMesh::Inputs{inputs.tree,
                                     Subject::of(scene, scene.surfaces()[surface]),
                                     {inputs.options, inputs.edits},
                                     inputs.cap_lift});
  }
  if (std::exchange(sources_, scene.sources) != scene.sources) {
    editor_.reset();
    measured_mesh_.reset();
    lacks_room_for_meshes_ = false;
  }
  std::map<std::pair<const Volume*, int>, int> label_counts;
  for (const CachedSurface& cached : surfaces_) {
    const VoxelRecipe& recipe = cached.inputs.recipe;
    if (cached.inputs.is_shown && (needed.empty() || needed.back() != recipe)) needed.push_back(recipe);
    if (cached.is_plain_label()) ++label_counts[{recipe.volume.get(), recipe.frame}];
  }
  for (CachedSurface& cached : surfaces_) {
    const VoxelRecipe& recipe = cached.inputs.recipe;
    cached.is_one_of_many_labels =
        cached.is_plain_label() && label_counts[{recipe.volume.get(), recipe.frame}] >= many_labels;
  }
  std::vector<std::shared_ptr<const Volume>> volumes;
  std::ranges::transform(sources_, std::back_inserter(volumes), &SceneSource::volume);
  voxels_->keep(needed, volumes);
  if (!has_changed && !is_streaming()) return false;
  layers_per_slab_ = whole;
  has_dropped_spare_ = false;
  ++generation_;
  return true;
}

/// Each chosen surface takes over the very same mesh, or failing that the arrays of one from its volume.
void SurfaceCache::hand_meshes_to(std::vector<CachedSurface>& chosen) {
  const auto take_over = [](CachedSurface& next, CachedSurface& earlier) {
    next.mesh = std::move(earlier.mesh);
    next.is_fresh = earlier.is_fresh;
    next.counts = earlier.counts;
    next.tiled = std::move(earlier.tiled);
  };
  // Most surfaces keep their place in the list.
  for (size_t i = 0; i < std::min(chosen.size(), surfaces_.size()); ++i) {
    if (chosen[i].inputs.recipe.volume == surfaces_[i].inputs.recipe.volume) {
      chosen[i].choice = surfaces_[i].choice;
      chosen[i].path = surfaces_[i].path;
    }
    if (chosen[i].inputs == surfaces_[i].inputs) {
      take_over(chosen[i], surfaces_[i]);
    } else {
      chosen[i].choice.note_change();
    }
    if (!chosen[i].inputs.edits.filters_before_cuts) continue;
    chosen[i].uncut = std::move(surfaces_[i].uncut);
    chosen[i].is_uncut_fresh =
        surfaces_[i].is_uncut_fresh && chosen[i].inputs.has_same_uncut_pieces(surfaces_[i].inputs);
  }
  std::unordered_multimap<size_t, CachedSurface*> by_inputs;
  for (CachedSurface& cached : surfaces_) {
    if (cached.mesh) by_inputs.emplace(hash_of(cached.inputs), &cached);
  }
  for (CachedSurface& next : chosen) {
    if (next.mesh) continue;
    const auto [first, end] = by_inputs.equal_range(hash_of(next.inputs));
    const auto same =
        std::find_if(first, end, [&](const auto& entry) { return entry.second->inputs == next.inputs; });
    if (same == end) continue;
    take_over(next, *same->second);
    by_inputs.erase(same);
  }

  std::map<const Volume*, std::vector<std::unique_ptr<DeviceMesh>>> spare;
  for (CachedSurface& cached : surfaces_ | std::views::reverse) {
    if (cached.mesh) spare[cached.inputs.recipe.volume.get()].push_back(std::move(cached.mesh));
  }
  for (CachedSurface& next : chosen) {
    auto& meshes = spare[next.inputs.recipe.volume.get()];
    if (next.mesh || !next.inputs.is_shown || next.inputs.tree || meshes.empty()) continue;
    next.mesh = std::move(meshes.back());
    meshes.pop_back();
  }
}

bool SurfaceCache::needs_extraction(const CachedSurface& cached, Purpose purpose) const {
  return !is_streaming() && cached.is_stale() && !skips_bricks(cached, purpose);
}

bool SurfaceCache::load(Purpose purpose) {
  bool extracts = std::ranges::any_of(
      surfaces_, [](const CachedSurface& cached) { return cached.tiled && cached.tiled->is_stale(); });
  if (is_streaming()) return extracts;
  for (CachedSurface& cached : surfaces_) {
    if (cached.is_stale()) voxels_->get(cached.inputs.recipe.plain());
    if (!needs_extraction(cached, purpose)) continue;
    if (!cached.mesh) cached.mesh = std::make_unique<DeviceMesh>(backend_.memory());
    extracts = true;
  }
  return extracts;
}

MeshEditor& SurfaceCache::editor() {
  if (!editor_) editor_ = std::make_unique<MeshEditor>(backend_);
  return *editor_;
}

void SurfaceCache::queue_extraction(CachedSurface& cached, bool with_edges, DeviceMesh& mesh) {
  const MeshInputs& inputs = cached.inputs;
  const Volume& volume = *inputs.recipe.volume;
  with_edges |= inputs.edits.needs_edges();
  const auto extract = [&](kernels::SurfaceOptions options, DeviceMesh& into) {
    options.edge_ids = with_edges;
    if (cached.is_one_of_many_labels)
      options.crop = overlap(options.crop, voxels_->label_boxes(inputs.recipe).around(options.level, 1));
    voxels_->get(inputs.recipe)->queue_extraction(backend_, options, into);
  };
  if (inputs.edits.filters_before_cuts && !cached.is_uncut_fresh) {
    if (!cached.uncut) cached.uncut = std::make_unique<DeviceMesh>(backend_.memory());
    extract(inputs.options_without_cuts(), *cached.uncut);
    editor().pieces().queue_filter(*cached.uncut, true, inputs.edits.filter, volume);
  }
  extract(inputs.options, mesh);
  if (inputs.edits.removes_faces())
    editor().queue(mesh, with_edges, inputs.edits, volume, cached.uncut.get());
}

void SurfaceCache::queue_lift(const CachedSurface& cached, const DeviceMesh& mesh) {
  if (cached.inputs.cap_lift == 0) return;
  backend_.for_each(size_bound(mesh, false).vertices,
                    {kernels::LiftCaps{mesh.positions.data(), mesh.device_size.data(),
                                       cached.inputs.edits.cuts, cached.inputs.cap_lift}});
}

void SurfaceCache::queue_extractions(Purpose purpose) {
  // These wait for their work, so they come before any that is queued.
  for (CachedSurface& cached : surfaces_) {
    if (cached.tiled) cached.tiled->build();
  }
  for (CachedSurface& cached : surfaces_) {
    if (!needs_extraction(cached, purpose)) continue;
    queue_extraction(cached, false, *cached.mesh);
    queue_lift(cached, *cached.mesh);
  }
}

void SurfaceCache::mark_fresh(Purpose purpose) {
  for (CachedSurface& cached : surfaces_) {
    if (!needs_extraction(cached, purpose)) continue;
    if (cached.inputs.edits.removes_faces()) {
      read_size(*cached.mesh);
      cached.is_uncut_fresh = cached.uncut != nullptr;
    }
    cached.is_fresh = true;
    cached.choice.note_mesh(cached.mesh->size.faces);
  }
}

std::shared_ptr<const PreparedVoxels> SurfaceCache::voxels(const VoxelRecipe& recipe) {
  return voxels_->get(recipe);
}

void SurfaceCache::load_ahead(const Scene& next) {
  if (is_streaming() || next.sources != sources_) return;
  std::vector<VoxelRecipe> recipes = rendered_frames(next);
  for (const Surface& surface : next.surfaces()) {
    if (surface.visible) recipes.push_back(voxel_recipe(next, surface));
  }
  std::erase_if(recipes, [](const VoxelRecipe& recipe) { return recipe.volume->follows_view; });
  voxels_->load_ahead(recipes);
}

bool SurfaceCache::has_parts() const {
  return is_streaming() ||
         std::ranges::any_of(surfaces_, [](const CachedSurface& cached) { return cached.tiled != nullptr; });
}

void SurfaceCache::drop_tiled_meshes() {
  for (CachedSurface& cached : surfaces_) {
    if (cached.tiled) cached.tiled->drop();
  }
}

void SurfaceCache::leave_slabs() { layers_per_slab_ = whole; }

bool SurfaceCache::thin_slabs() {
  if (!std::exchange(has_dropped_spare_, true) && voxels_->drop_spare()) return true;
  if (give_up_meshes()) return true;
  if (layers_per_slab_ == 1) return false;
  int most_layers = 1;
  for (CachedSurface& cached : surfaces_) {
    cached.drop_meshes();
    if (!cached.inputs.recipe.volume->follows_view)
      most_layers = std::max(most_layers, brick_layers(cached.inputs.recipe.whole_box().dims.z));
  }
  voxels_->clear();
  cap_codes_.clear();
  editor_.reset();
  measured_mesh_.reset();
  layers_per_slab_ = (std::min(layers_per_slab_, most_layers) + 1) / 2;
  return true;
}

void SurfaceCache::for_each_part(const Scene& scene, size_t surface,
                                 const std::function<void(const DeviceMeshPart&)>& visit) {
  CachedSurface& cached = surfaces_.at(surface);
  if (!cached.inputs.is_shown) return;
  if (cached.tiled) return cached.tiled->for_each_part(visit);
  if (!is_streaming()) return visit({*cached.mesh});
  const auto lift_and_visit = [&](const DeviceMeshPart& part) {
    queue_lift(cached, part.mesh);
    visit(part);
  };
  if (cached.inputs.edits.removes_faces()) {
    if (!cached.edited) cached.edited = gather(scene, surface, false);
    const int layers = brick_layers(cached.inputs.recipe.whole_box().dims.z);
    cached.counts =
        for_each_run(backend_, *cached.edited, (layers - 1) / layers_per_slab_ + 1, lift_and_visit);
  } else {
    cached.counts = for_each_slab(backend_, scene, surface, layers_per_slab_, lift_and_visit);
  }
}

const uint32_t* SurfaceCache::queue_cap_codes(size_t surface, const DeviceMesh& mesh) {
  const uint32_t vertices = size_bound(mesh, false).vertices;
  uint32_t* const codes = cap_codes_.reserve(vertices, kernels::spare_for(vertices));
  backend_.for_each(vertices, {kernels::MarkCaps{mesh.positions.data(), mesh.device_size.data(),
                                                 surfaces_.at(surface).inputs.edits.cuts, codes}});
  return codes;
}

std::optional<MeshCounts> SurfaceCache::known_counts(size_t surface) const {
  const CachedSurface& cached = surfaces_.at(surface);
  if (!cached.inputs.is_shown) return std::nullopt;
  if (cached.tiled) return cached.tiled->counts();
  return cached.is_fresh ? MeshCounts{cached.mesh->size.vertices, cached.mesh->size.faces} : cached.counts;
}

const DeviceMesh& SurfaceCache::finished_mesh(CachedSurface& cached, bool with_edges,
                                              std::unique_ptr<DeviceMesh>& scratch) {
  if (cached.is_fresh && !with_edges && cached.inputs.cap_lift == 0) return *cached.mesh;
  if (!scratch) scratch = std::make_unique<DeviceMesh>(backend_.memory());
  backend_.run([&] { queue_extraction(cached, with_edges, *scratch); });
  read_size(*scratch);
  return *scratch;
}

Mesh SurfaceCache::gather(const Scene& scene, size_t surface, bool with_edges) {
  const MeshInputs& inputs = surfaces_.at(surface).inputs;
  const Volume& volume = *inputs.recipe.volume;
  std::optional<HostWork> uncut;
  if (inputs.edits.filters_before_cuts) {
    Scene without_cuts = scene;
    without_cuts.clip_plane.reset();
    without_cuts.surfaces()[surface].crop = {};
    uncut.emplace(gather_slabs(backend_, without_cuts, surface, layers_per_slab_, true));
    uncut->editor.pieces().queue_filter(uncut->mesh, true, inputs.edits.filter, volume);
  }
  Mesh mesh =
      gather_slabs(backend_, scene, surface, layers_per_slab_, with_edges || inputs.edits.needs_edges());
  if (!inputs.edits.removes_faces()) return mesh;
  HostWork host(std::exchange(mesh, {}));
  host.editor.queue(host.mesh, with_edges || inputs.edits.needs_edges(), inputs.edits, volume,
                    uncut ? &uncut->mesh : nullptr);
  read_size(host.mesh);
  return download_mesh(host.mesh, with_edges, volume);
}

Mesh SurfaceCache::download(const Scene& scene, size_t surface, bool with_edges) {
  CachedSurface& cached = surfaces_.at(surface);
  const VoxelRecipe& recipe = cached.inputs.recipe;
  if (!cached.inputs.is_shown) return {.index_to_world = recipe.volume->index_to_world};
  if (cached.tiled) recipe.volume->reject_whole("a whole mesh");
  if (is_streaming()) return gather(scene, surface, with_edges);
  std::unique_ptr<DeviceMesh> scratch;
  Mesh mesh = download_mesh(finished_mesh(cached, with_edges, scratch), with_edges, *recipe.volume);
  const int first_slice = voxels_->get(recipe)->box().first.z;
  for (kernels::EdgeId& edge : mesh.edges) edge.voxel.z += first_slice;
  return mesh;
}

SurfaceSummary SurfaceCache::summarise(const Scene& scene, size_t surface) {
  CachedSurface& cached = surfaces_.at(surface);
  const MeshInputs& inputs = cached.inputs;
  if (!inputs.is_shown) return {.volume = 0};
  if (cached.tiled) inputs.recipe.volume->reject_whole("measuring a surface");
  if (is_streaming()) {
    HostWork host(gather(scene, surface, inputs.options.cap));
    const auto& stretch = inputs.recipe.volume->stretch;
    return host.editor.pieces().summarise(host.mesh, inputs.options, columns_of(inputs.recipe),
                                          stretch ? stretch->on_host() : kernels::Stretch());
  }
  const DeviceMesh& mesh = finished_mesh(cached, inputs.options.cap, measured_mesh_);
  const auto voxels = voxels_->get(inputs.recipe);
  return editor().pieces().summarise(mesh, inputs.options, voxels->box(), voxels->stretch());
}

}  // namespace isolens
