#include "kernels/cpu/rasterizer.h"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

namespace isolens::kernels::cpu {

namespace {

/// A tile's groups, sorted by depth to within a small share of their range.
std::vector<Group> front_to_back(std::span<const Bins> runs, size_t tile) {
  constexpr size_t buckets = 256;
  const auto for_each_group = [&](auto visit) {
    for (const Bins& bins : runs) std::ranges::for_each(bins[tile], visit);
  };
  float nearest = std::numeric_limits<float>::infinity();
  float farthest = 0;
  for_each_group([&](const Group& group) {
    if (group.nearest > 0) nearest = smaller(nearest, group.nearest);
    farthest = larger(farthest, group.nearest);
  });
  const float scale = buckets / (farthest - nearest);
  const auto bucket_of = [&](const Group& group) {
    return static_cast<size_t>(clamped((group.nearest - nearest) * scale, 0.0F, buckets - 1.0F));
  };
  std::array<size_t, buckets + 1> places{};
  for_each_group([&](const Group& group) { ++places[bucket_of(group) + 1]; });
  std::partial_sum(places.begin(), places.end(), places.begin());
  std::vector<Group> sorted(places.back());
  for_each_group([&](const Group& group) { sorted[places[bucket_of(group)]++] = group; });
  return sorted;
}

}  // namespace

void Rasterizer::draw(Workers& workers, const Screen& screen, const Resolver& resolver) {
  // A shorter run would not repay its task and its bins.
  constexpr size_t shortest_run = 8192;
  // A few runs for each thread even out their costs.
  constexpr size_t runs_per_thread = 4;
  // A bin is freed when it has this many times the room that it last needed.
  constexpr size_t most_bin_slack = 4;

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
    bins.resize(tiles.count());
    for (std::vector<Group>& bin : bins) {
      // As the camera moves, each bin would otherwise keep the room that its fullest frame took.
      if (bin.capacity() > most_bin_slack * bin.size()) bin = std::vector<Group>();
      bin.clear();
    }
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
