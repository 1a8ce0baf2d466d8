#include "render/labels/label_extractor.h"

#include <algorithm>

#include "base/host_memory.h"
#include "kernels/shared/filters/move_vertices.h"
#include "kernels/shared/labels/listed_cells.h"
#include "kernels/shared/labels/measure_labels.h"
#include "kernels/shared/labels/net_surface.h"
#include "render/to_kernel.h"
#include "render/voxels/prepared_voxels.h"
#include "volume/positions.h"

namespace isolens {
namespace {

enum CountKind : uint8_t { of_vertices, of_faces, of_cells, count_kinds };

kernels::MeshOutput make_room(kernels::DeviceMesh& mesh, std::span<const uint64_t> totals, bool with_edges) {
  mesh.reserve(totals[of_vertices], totals[of_faces], with_edges);
  mesh.codes.reserve(mesh.positions.capacity());
  mesh.size = {static_cast<uint32_t>(totals[of_vertices]), static_cast<uint32_t>(totals[of_faces])};
  mesh.device_size.upload({&mesh.size, 1});
  return mesh.output(with_edges);
}

}  // namespace

LabelRequest label_request(const Scene& scene, const LabelMap& map, int layer) {
  const Surface like{.source = map.source, .level = 1, .inside = Inside::label, .crop = map.crop};
  const Volume& volume = *scene.volume(map.source);
  LabelRequest request{surface_options(scene, like), mesh_edits(scene, like), map.style, 0, map.shown, layer};
  request.options.drop_nan = false;
  // A net is smoothed as a whole, and would part at the seams between tiles.
  if (volume.follows_view) request.style = LabelStyle::exact;
  if (request.style == LabelStyle::smooth) {
    request.passes = map.passes > 0 ? map.passes : usual_smoothing_passes(volume);
    // A net ends at the plane by itself.
    request.edits.has_rim = false;
    if (scene.clip_plane) request.options.clip = request.edits.cuts.clip;
  }
  return request;
}

LabelExtractor::LabelExtractor(kernels::Backend& backend, std::shared_ptr<const Volume> volume, int frame)
    : backend_(backend),
      volume_(std::move(volume)),
      index_(volume_->label_index(frame)),
      codes_(backend.memory(), *volume_, index_->codes(), index_),
      row_count_(kernels::BrickGrid::of(volume_->grid()).count() * kernels::brick_rows),
      counts_(backend, row_count_, count_kinds) {}

kernels::ShownCodes LabelExtractor::upload_shown(const LabelRequest& request) {
  if (!request.shown->only && request.shown->hidden.empty()) return {};
  std::vector<uint8_t> flags(index_->code_count());
  for (const LabelRegion& region : index_->regions())
    flags[region.code] = request.shown->has({request.layer, region.id}) ? 1 : 0;
  shown_.upload(flags);
  return {shown_.data()};
}

void LabelExtractor::extract(const LabelRequest& request, kernels::DeviceMesh& mesh) {
  const kernels::Extraction labels = plan_extraction(
      codes_.voxels(), options_in_box(request.options, {{}, volume_->grid()}, codes_.stretch()));
  const kernels::ShownCodes shown = upload_shown(request);
  backend_.run([&] {
    if (request.style == LabelStyle::exact) {
      extract_cubes(labels, shown, request.options.edge_ids, mesh);
      editor_.queue(mesh, request.options.edge_ids, request.edits, *volume_, nullptr);
      return;
    }
    if (!net_ || net_->passes() != request.passes)
      net_.emplace(backend_, plan_extraction(codes_.voxels(), {}), index_->code_count(), request.passes);
    extract_net(*net_, labels, shown, mesh);
  });
  if (request.edits.has_rim) read_size(mesh);
}

void LabelExtractor::extract_cubes(const kernels::Extraction& labels, kernels::ShownCodes shown,
                                   bool with_edges, kernels::DeviceMesh& mesh) {
  static const kernels::LabelCellTable table = kernels::LabelCellTable::derive();
  if (table_.capacity() == 0) table_.upload({&table, 1});
  const kernels::LabelCubes work{labels,
                                 shown,
                                 table_.data(),
                                 rows_.reserve(row_count_),
                                 counts_.of_kind(of_vertices),
                                 counts_.of_kind(of_faces)};
  counts_.start();
  // An entry of the list has 32 bits.
  if (backend_.memory()->is_host() || row_count_ > UINT32_MAX / kernels::lane_count) {
    backend_.for_each(row_count_, {kernels::CountLabelCubes{work}});
    backend_.for_each(row_count_,
                      {kernels::WriteLabelCubes{work, make_room(mesh, counts_.sum(of_cells), with_edges)}});
  } else {
    extract_listed_cells(work, with_edges, mesh);
  }
  const kernels::MeshOutput output = mesh.output(with_edges);
  if (!codes_.stretch().is_even()) {
    backend_.for_each(mesh.size.vertices,
                      {kernels::StretchVertices{output.positions, output.normals, mesh.device_size.data(),
                                                codes_.stretch()}});
  }
}

void LabelExtractor::extract_listed_cells(const kernels::LabelCubes& work, bool with_edges,
                                          kernels::DeviceMesh& mesh) {
  backend_.for_each(row_count_, {kernels::CountLabelCubes{work, counts_.of_kind(of_cells).counts}});
  std::vector<uint64_t> totals = counts_.sum(count_kinds);
  if (totals[of_cells] == 0) {
    make_room(mesh, totals, with_edges);
    return;
  }
  uint32_t* const list = listed_cells_.reserve(totals[of_cells]);
  backend_.for_each(row_count_, {kernels::ListLabelCells{work.rows, counts_.of_kind(of_cells), list}});

  // There are no more groups than rows, so their counts take the place of the rows' own.
  const size_t groups = parts_of(totals[of_cells], kernels::lane_count);
  const kernels::ListedCells cells{list, static_cast<uint32_t>(totals[of_cells]), work.faces};
  backend_.for_each(groups, {kernels::CountListedFaces{work, cells}});
  totals[of_faces] = counts_.sum_kind(of_faces, groups);
  backend_.for_each(groups, {kernels::WriteListedCells{{work, make_room(mesh, totals, with_edges)}, cells}});
}

void LabelExtractor::extract_net(const SmoothNet& net, const kernels::Extraction& labels,
                                 kernels::ShownCodes shown, kernels::DeviceMesh& mesh) {
  const kernels::Buffer<uint32_t> used(backend_.memory(), row_count_);
  const kernels::NetSurface work{labels,
                                 shown,
                                 {used.data(), counts_.of_kind(of_cells)},
                                 counts_.of_kind(of_vertices),
                                 counts_.of_kind(of_faces)};
  counts_.start();
  backend_.for_each(row_count_, {kernels::CountNetSurface{work}});
  const std::vector<uint64_t> totals = counts_.sum(count_kinds);
  const kernels::MeshOutput output = make_room(mesh, totals, false);
  const kernels::Buffer<kernels::NetCell> cells(backend_.memory(), totals[of_cells]);
  backend_.for_each(row_count_,
                    {kernels::WriteNetVertices{work, net.nodes(), net.offsets(), cells.data(), output}});
  backend_.for_each(row_count_, {kernels::WriteNetFaces{work, cells.data(), output}});
}

std::vector<Mesh> LabelExtractor::download(const LabelRequest& request,
                                           const kernels::DeviceMesh& mesh) const {
  const auto [vertex_count, face_count] = mesh.size;
  const bool has_edges = request.options.edge_ids && request.style == LabelStyle::exact;
  require_host_memory((3 * size_t{vertex_count} + 2 * size_t{face_count}) * sizeof(kernels::Float3) +
                          (has_edges ? 2 : 0) * sizeof(kernels::EdgeId) * vertex_count,
                      "the labels' meshes");
  std::vector<Mesh> meshes;
  std::vector<uint32_t> mesh_of_code(index_->code_count());
  for (const LabelRegion& region : index_->regions()) {
    if (!request.shown->has({request.layer, region.id})) continue;
    mesh_of_code[region.code] = static_cast<uint32_t>(meshes.size());
    meshes.push_back({.index_to_world = volume_->index_to_world, .stretch = volume_->stretch});
  }
  std::vector<uint32_t> owners = mesh.codes.download(vertex_count);
  std::vector<uint32_t> places(vertex_count);
  std::vector<uint32_t> sizes(meshes.size());
  for (uint32_t vertex = 0; vertex < vertex_count; ++vertex) {
    owners[vertex] = mesh_of_code[owners[vertex]];
    places[vertex] = sizes[owners[vertex]]++;
  }
  const auto share_out = [&](const auto& buffer, auto member) {
    for (size_t owner = 0; owner < meshes.size(); ++owner) (meshes[owner].*member).resize(sizes[owner]);
    const auto values = buffer.download(vertex_count);
    for (uint32_t vertex = 0; vertex < vertex_count; ++vertex)
      (meshes[owners[vertex]].*member)[places[vertex]] = values[vertex];
  };
  share_out(mesh.positions, &Mesh::positions);
  share_out(mesh.normals, &Mesh::normals);
  if (has_edges) share_out(mesh.edge_ids, &Mesh::edges);
  // A closed surface has about twice as many faces as vertices.
  for (Mesh& own : meshes) own.faces.reserve(2 * own.positions.size());
  for (const auto& [a, b, c] : mesh.faces.download(face_count))
    meshes[owners[a]].faces.push_back({places[a], places[b], places[c]});
  return meshes;
}

std::vector<SurfaceSummary> LabelExtractor::measure(LabelRequest request) {
  request.options = {.inside = Inside::label, .cap = true, .axes = request.options.axes};
  request.edits = {};
  request.shown = {};
  kernels::DeviceMesh mesh(backend_.memory());
  extract(request, mesh);

  // Areas are summed in a unit near a voxel's own, which suits fixed point.
  const glm::dmat3 axes(volume_->index_to_world);
  const double unit = std::exp2(std::ilogb(glm::length(axes[0])));
  const glm::dmat3 rows = glm::transpose(axes) / unit;
  const glm::dvec3 margin(request.style == LabelStyle::smooth ? 0.5 : 0);
  const kernels::Buffer<kernels::LabelSums> sums(backend_.memory(), index_->code_count());
  backend_.run([&] {
    backend_.memory()->clear(sums.data(), sums.capacity() * sizeof(kernels::LabelSums));
    backend_.for_each(
        parts_of(mesh.size.faces, kernels::MeasureLabels::faces_per_run),
        {kernels::MeasureLabels{
            mesh.positions.data(),
            mesh.faces.data(),
            mesh.codes.data(),
            mesh.size.faces,
            {to_kernel<double>(glm::cross(rows[1], rows[2])), to_kernel<double>(glm::cross(rows[2], rows[0])),
             to_kernel<double>(glm::cross(rows[0], rows[1]))},
            to_kernel(even_position(*volume_, -margin)),
            to_kernel(even_position(*volume_, glm::dvec3(volume_->dims - 1) + margin)),
            sums.data()}});
  });
  const std::vector<kernels::LabelSums> all = sums.download(sums.capacity());
  const auto real = [](kernels::SharedSum sum) {
    return static_cast<double>(static_cast<int64_t>(sum)) / kernels::LabelSums::units;
  };
  std::vector<SurfaceSummary> summaries;
  for (const LabelRegion& region : index_->regions()) {
    summaries.push_back({.area = real(all[region.code].twice_area) / 2 * unit * unit,
                         .volume = real(all[region.code].six_volumes) / 6 * glm::determinant(axes) + 0.0});
  }
  return summaries;
}

}  // namespace isolens
