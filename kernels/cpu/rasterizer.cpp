#include "kernels/cpu/rasterizer.h"

#include <algorithm>

namespace isolens::kernels::cpu {

void Rasterizer::draw(Workers& workers, const Screen& screen, const Resolver& resolver) {
  constexpr size_t shortest_run = 8192;
  constexpr size_t runs_per_thread = 4;

  const MeshView& mesh = screen.batch.mesh;
  const MeshSize size = mesh.size != nullptr ? *mesh.size : mesh.capacity;
  const bool has_faces = screen.batch.primitive == Primitive::triangles;
  if (has_faces) {
    projected_.reserve(size.vertices, size.vertices / 8);
    workers.for_each_run(size.vertices, shortest_run, [&](size_t first, size_t end) {
      project_vertices(screen, first, end, projected_.data());
    });
  }

  const uint32_t first_primitive = screen.batch.range.first;
  const size_t primitives = std::max(screen.end_primitive(), first_primitive) - first_primitive;
  const size_t run_length = std::max(shortest_run, primitives / (runs_per_thread * workers.count()) + 1);
  const int tile_count = TileGrid{screen.viewport.rect}.count();
  runs_.resize((primitives + run_length - 1) / run_length);
  workers.for_each_run(primitives, run_length, [&](size_t first, size_t end) {
    Bins& bins = runs_[first / run_length];
    bins.resize(tile_count);
    for (std::vector<uint32_t>& bin : bins) {
      // As the camera moves, each bin would otherwise keep the room that its fullest frame took.
      if (bin.capacity() > 4 * bin.size()) bin = std::vector<uint32_t>();
      bin.clear();
    }
    bin_primitives(screen, projected_.data(), static_cast<uint32_t>(first_primitive + first),
                   static_cast<uint32_t>(first_primitive + end), bins);
  });
  workers.for_each(tile_count, [&](size_t tile) {
    draw_tile(screen, projected_.data(), runs_, static_cast<int>(tile), resolver);
  });
}

void Rasterizer::trim() {
  projected_.clear();
  runs_.clear();
}

}  // namespace isolens::kernels::cpu
