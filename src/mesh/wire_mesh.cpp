#include "mesh/wire_mesh.h"

#include <array>
#include <atomic>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "base/chunks.h"
#include "base/setting_error.h"
#include "kernels/shared/filters/sample_voxels.h"
#include "mesh/round_shapes.h"
#include "volume/positions.h"

namespace isolens {
namespace {

constexpr size_t most_wires = 3'000'000;
constexpr size_t most_round_wires = 100'000;

using Segment = std::array<glm::dvec3, 2>;

class WireTracer {
 public:
  WireTracer(const Volume& volume, const WireOptions& options)
      : volume_(volume),
        options_(options),
        frame_(volume.load_frame(options.frame)),
        first_(options.crop.first.x, options.crop.first.y, options.crop.first.z),
        last_(glm::min(glm::ivec3(options.crop.last.x, options.crop.last.y, options.crop.last.z),
                       volume.dims - (options.wraps ? 0 : 1))) {}

  size_t slice_count() const { return static_cast<size_t>(std::max(last_.z - first_.z + 1, 0)); }

  /// Traces the three squares that start at each voxel of a slice.
  std::vector<Segment> trace(size_t slice) const {
    const int z = first_.z + static_cast<int>(slice);
    const glm::ivec2 size = glm::max(glm::ivec2(last_ - first_) + 1, 0);
    const std::array<std::vector<double>, 2> planes{values_of_slice(z, size),
                                                    values_of_slice(std::min(z + 1, last_.z), size)};
    const auto value_at = [&](const glm::ivec3& voxel) {
      return planes[voxel.z - z][static_cast<size_t>(voxel.y - first_.y) * size.x + voxel.x - first_.x];
    };
    std::vector<Segment> segments;
    for (glm::ivec3 voxel(0, first_.y, z); voxel.y <= last_.y; ++voxel.y) {
      for (voxel.x = first_.x; voxel.x <= last_.x; ++voxel.x) {
        for (int u = 0; u < 3; ++u) {
          const int v = (u + 1) % 3;
          if (voxel[u] == last_[u] || voxel[v] == last_[v]) continue;
          std::array<glm::ivec3, 4> corners{voxel, voxel, voxel, voxel};
          ++corners[1][u];
          ++corners[2][u];
          ++corners[2][v];
          ++corners[3][v];
          add_square(corners,
                     {value_at(corners[0]), value_at(corners[1]), value_at(corners[2]), value_at(corners[3])},
                     segments);
        }
      }
    }
    return segments;
  }

 private:
  /// The values are counted from the level.
  std::vector<double> values_of_slice(int z, glm::ivec2 size) const {
    std::vector<double> values;
    values.reserve(static_cast<size_t>(size.x) * size.y);
    for (int y = first_.y; y <= last_.y; ++y) {
      for (int x = first_.x; x <= last_.x; ++x) {
        const glm::ivec3 voxel = options_.wraps ? glm::ivec3(x, y, z) % volume_.dims : glm::ivec3(x, y, z);
        const double value =
            kernels::voxel_value(frame_.voxels(), {voxel.x, voxel.y, voxel.z}) - options_.level;
        values.push_back(options_.is_label ? (value == 0 ? 1 : -1) : value);
      }
    }
    return values;
  }

  /// Each run of corners that are below the level is cut off, as marching cubes does on a cell's face.
  void add_square(const std::array<glm::ivec3, 4>& corners, const std::array<double, 4>& values,
                  std::vector<Segment>& segments) const {
    const auto is_below = [&](int corner) { return values[corner % 4] < 0; };
    const auto crossing = [&](int edge) {
      const int from = edge % 4;
      const int to = (edge + 1) % 4;
      return world_position(volume_, glm::mix(glm::dvec3(corners[from]), glm::dvec3(corners[to]),
                                              values[from] / (values[from] - values[to])));
    };
    for (int edge = 0; edge < 4; ++edge) {
      if (is_below(edge) || !is_below(edge + 1)) continue;
      int last = edge + 1;
      while (is_below(last + 1)) ++last;
      add_clipped({crossing(edge), crossing(last)}, segments);
    }
  }

  void add_clipped(Segment segment, std::vector<Segment>& segments) const {
    // A wire that touches a voxel with no value is left out.
    if (!std::isfinite(glm::distance(segment[0], segment[1]))) return;
    if (options_.clip) {
      const double from = glm::dot(*options_.clip, glm::dvec4(segment[0], 1));
      const double to = glm::dot(*options_.clip, glm::dvec4(segment[1], 1));
      if (from < 0 && to < 0) return;
      if (from < 0 || to < 0)
        segment[from < 0 ? 0 : 1] = glm::mix(segment[0], segment[1], from / (from - to));
    }
    segments.push_back(segment);
  }

  const Volume& volume_;
  const WireOptions& options_;
  FrameVoxels frame_;
  glm::ivec3 first_, last_;
};

}  // namespace

Mesh wire_mesh(const Volume& volume, const WireOptions& options) {
  const WireTracer tracer(volume, options);
  std::atomic<size_t> count = 0;
  const auto slices = map_chunks(tracer.slice_count(), 1, [&](size_t slice, size_t /*end*/) {
    std::vector<Segment> segments = tracer.trace(slice);
    count += segments.size();
    if (count > most_wires) {
      throw SettingError({SettingName{"surface-style"},
                          ": the surface would have over 3 million wires; show less of it with ",
                          SettingName{"crop"}, " or ", SettingName{"residue"}});
    }
    return segments;
  });
  RoundShapes shapes(volume.index_to_world, count <= most_round_wires ? 6 : 3);
  for (const std::vector<Segment>& segments : slices) {
    for (const auto& [from, to] : segments) shapes.add_stick(from, to, options.radius);
  }
  return shapes.take();
}

}  // namespace isolens
