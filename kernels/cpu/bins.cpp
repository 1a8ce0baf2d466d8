// The parts of binning.h that gain nothing from vectors, and so are compiled once.
#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include "kernels/cpu/binning.h"

namespace isolens::kernels::cpu {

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

void reset_bins(Bins& bins, const TileGrid& tiles) {
  // As the camera moves, each bin would otherwise keep the room that its fullest frame took.
  constexpr size_t most_slack = 4;
  bins.resize(tiles.count());
  for (std::vector<Group>& bin : bins) {
    if (bin.capacity() > most_slack * bin.size()) bin = std::vector<Group>();
    bin.clear();
  }
}

}  // namespace isolens::kernels::cpu
