#include "kernels/cpu/rasterizer.h"

#include <algorithm>

namespace isolens::kernels::cpu {

void Rasterizer::draw(Workers& workers, const Screen& screen, const Resolver& resolver) {
  // A shorter run would not repay its task and its bins.
  constexpr size_t shortest_run = 8192;
  // A few runs for each thread even out their costs.
  constexpr size_t runs_per_thread = 4;

  const MeshView& mesh = screen.batch.mesh;
  const MeshSize size = mesh.size != nullptr ? *mesh.size : mesh.capacity;
  const bool has_faces = screen.batch.primitive == Primitive::triangles;
  if (has_faces) {
    vertices_.reserve(size.vertices, spare_for(size.vertices));
    workers.for_each_run(size.vertices, shortest_run, [&](size_t first, size_t end) {
      place_vertices(screen, first, end, vertices_.data());
    });
  }

  const uint32_t first_primitive = screen.batch.range.first;
  const size_t primitives = std::max(screen.end_primitive(), first_primitive) - first_primitive;
  const size_t run_length = std::max(shortest_run, primitives / (runs_per_thread * workers.count()) + 1);
  const TileGrid tiles{screen.viewport.rect};
  runs_.resize((primitives + run_length - 1) / run_length);
  workers.for_each_run(primitives, run_length, [&](size_t first, size_t end) {
    Bins& bins = runs_[first / run_length];
    reset_bins(bins, tiles);
    bin_primitives(screen, vertices_.data(), static_cast<uint32_t>(first_primitive + first),
                   static_cast<uint32_t>(first_primitive + end), bins);
  });
  const auto* const merger = std::get_if<FragmentMerger>(&resolver);
  const bool starts_afresh = merger == nullptr || merger->batch_index == 0;
  workers.for_each(tiles.count(), [&](size_t tile) {
    const std::vector<Group> groups = front_to_back(runs_, tile);
    if (starts_afresh || !groups.empty())
      draw_tile(screen, groups, tiles.tile(static_cast<int>(tile)), resolver);
  });
}

void Rasterizer::trim() {
  vertices_.clear();
  runs_.clear();
}

}  // namespace isolens::kernels::cpu
