#include "render/draw/occlusion_map.h"

#include <algorithm>
#include <cmath>

#include "kernels/shared/maths/elementary.h"

namespace isolens {
namespace {

using kernels::FindHorizons;

// These lengths are in NDC, where the image's short side is 2, so that a picture looks the same at any size.
constexpr double shortest_step = 0.005;
constexpr double longest_step = 0.3;
constexpr float reach = 0.7F;

/// The steps lengthen geometrically, so creases and hollows count alike. Each place in the pattern has a turn
/// and a head start of its own.
void plan_paths(FindHorizons& job) {
  constexpr int places = FindHorizons::pattern_side * FindHorizons::pattern_side;
  const double first = std::max(shortest_step / job.grid.rays.step, 1.0);
  const double growth = kernels::logarithm(std::max(longest_step / job.grid.rays.step / first, 1.0));
  for (int place = 0; place < places; ++place) {
    const auto turn = kernels::sincos_degrees(90.0 * (place * 7 % places) / places);
    const double head_start = (place * 5 % places + 0.5) / places;
    for (int step = 0; step < FindHorizons::steps; ++step) {
      const double length = first * kernels::exponential(growth * (step + head_start) / FindHorizons::steps);
      job.paths[place][step] = {static_cast<int16_t>(std::lround(length * turn.cosine)),
                                static_cast<int16_t>(std::lround(length * turn.sine))};
    }
  }
}

}  // namespace

size_t OcclusionMap::bytes_for(const kernels::OcclusionGrid& grid) {
  return grid.cell_count() * (sizeof(float) + sizeof(uint32_t) + 2 * sizeof(kernels::OcclusionCell));
}

void OcclusionMap::prepare(const kernels::OcclusionGrid& grid) {
  grid_ = grid;
  const size_t count = grid.cell_count();
  depths_.reserve(count, count / 8);
  normals_.reserve(count, count / 8);
  cells_.reserve(count, count / 8);
  half_blurred_.reserve(count, count / 8);
}

void OcclusionMap::queue_band(const kernels::Fragment* fragments, const kernels::Viewport& band) {
  const auto first_from = [&](int pixel_row) { return (pixel_row + grid_.stride - 1) / grid_.stride; };
  const int first = first_from(band.rect.top);
  if (const int rows = first_from(band.rect.bottom) - first; rows > 0) {
    backend_.for_each(
        static_cast<size_t>(rows) * grid_.columns,
        {kernels::GatherOccluders{grid_, first, fragments, band.rect, depths_.data(), normals_.data()}});
  }
  if (band.rect.bottom == band.height) queue_shadows();
}

void OcclusionMap::queue_shadows() {
  FindHorizons horizons{grid_, depths_.data(), normals_.data(), cells_.data(), reach};
  plan_paths(horizons);
  const size_t count = grid_.cell_count();
  backend_.for_each(count, {horizons});
  backend_.for_each(
      count, {kernels::BlurOcclusion{grid_, normals_.data(), cells_.data(), half_blurred_.data(), 1, 0}});
  backend_.for_each(
      count, {kernels::BlurOcclusion{grid_, normals_.data(), half_blurred_.data(), cells_.data(), 0, 1}});
}

}  // namespace isolens
