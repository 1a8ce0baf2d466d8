// This series loops. Its drops move on closed paths, and join and part as they pass.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <glm/geometric.hpp>

#include "base/chunks.h"
#include "io/samples/generators.h"
#include "io/samples/grid.h"
#include "kernels/shared/maths/elementary.h"

namespace isolens {
namespace {

constexpr int frames = 48;
constexpr double seconds_per_frame = 0.05;
constexpr double steps_per_unit = 8192;

/// Lengths are in halves of the volume's longest side.
struct Drop {
  double radius;
  /// For each axis these say how far it swings, how often in a loop, and where it starts, in turns.
  glm::dvec3 reach, swings, start;

  glm::dvec3 position(double share_of_loop) const {
    const glm::dvec3 turns = swings * share_of_loop + start;
    const auto sine = [&](int axis) { return kernels::sincos_turns(turns[axis]).sine; };
    return reach * glm::dvec3(sine(0), sine(1), sine(2));
  }
};

const std::array<Drop, 6> drops{{{0.56, {0.14, 0.1, 0.08}, {1, 1, 1}, {0.5, 0.75, 0.1}},
                                 {0.38, {0.6, 0.44, 0.12}, {1, 1, 2}, {0, 0.25, 0}},
                                 {0.33, {0.65, 0.2, 0.33}, {1, 1, 1}, {0.45, 0.1, 0.7}},
                                 {0.3, {0.3, 0.52, 0.36}, {1, 1, 1}, {0.8, 0.55, 0.3}},
                                 {0.26, {0.7, 0.5, 0.2}, {1, 1, 1}, {0.2, 0.95, 0.5}},
                                 {0.24, {0.5, 0.3, 0.42}, {1, 2, 1}, {0.65, 0.3, 0.9}}}};

void fill_frame(Volume& volume, int frame) {
  std::array<glm::dvec3, drops.size()> centres{};
  std::ranges::transform(drops, centres.begin(), [&](const Drop& drop) {
    return drop.position(static_cast<double>(frame) / frames);
  });
  const glm::ivec3 dims = volume.dims;
  auto* voxel = reinterpret_cast<uint16_t*>(volume.owned_bytes().get() +
                                            volume.bytes_per_frame() * static_cast<size_t>(frame));
  for (int k = 0; k < dims.z; ++k) {
    for (int j = 0; j < dims.y; ++j) {
      for (int i = 0; i < dims.x; ++i) {
        const glm::dvec3 point = glm::dvec3(2 * glm::ivec3(i, j, k) + 1 - dims) * (1.0 / dims.x);
        double sum = 0;
        for (size_t drop = 0; drop < drops.size(); ++drop) {
          const glm::dvec3 offset = (point - centres[drop]) * (1 / drops[drop].radius);
          const double inside = std::max(1 - glm::dot(offset, offset), 0.0);
          sum += inside * inside * inside;
        }
        *voxel++ = static_cast<uint16_t>(sum * steps_per_unit);
      }
    }
  }
}

}  // namespace

Volume make_drops(int size, Progress& progress) {
  Volume volume =
      blank_volume({size, std::max(size * 5 / 6, 2), std::max(size * 7 / 10, 2)}, ScalarType::u16, frames);
  volume.slope = 1 / steps_per_unit;
  centre_volume(volume, 20.0 / size);
  volume.units = "mm";

  std::atomic<int> done = 0;
  for_each_chunk(frames, 1, [&](size_t frame, size_t /*end*/) {
    fill_frame(volume, static_cast<int>(frame));
    progress.report(static_cast<double>(++done) / frames);
  });
  for (int frame = 0; frame < frames; ++frame)
    volume.frame_names.push_back(fmt::format("{:.2f} s", frame * seconds_per_frame));
  volume.is_time_series = true;
  volume.preset_surfaces = {{.level = 0.1, .colour = Colour{0x58, 0xb4, 0xe0}}};
  volume.suggested_zoom = 1.45;
  return volume;
}

}  // namespace isolens
