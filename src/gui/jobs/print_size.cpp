#include "gui/jobs/print_size.h"

#include <fmt/format.h>

#include <glm/common.hpp>
#include <limits>
#include <utility>

#include "gui/common/text.h"
#include "gui/jobs/background_job.h"
#include "gui/picture/render_worker.h"
#include "io/decode/units.h"

namespace isolens::gui {

std::optional<glm::dvec3> sides_of(std::span<const Mesh> meshes) {
  glm::dvec3 low(std::numeric_limits<double>::max());
  glm::dvec3 high = -low;
  for (const Mesh& mesh : meshes) {
    for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
      const glm::dvec3 position = mesh.world_position(vertex);
      low = glm::min(low, position);
      high = glm::max(high, position);
    }
  }
  return low.x <= high.x ? std::optional(high - low) : std::nullopt;
}

double printed_per_unit(const Volume& volume, const MeshOptions& options) {
  const std::optional<LengthUnit> unit = find_length_unit(volume.units);
  return options.scale * (unit && !options.keep_units ? unit->millimetres : 1);
}

std::string format_sides(const glm::dvec3& sides) {
  return fmt::format("{} × {} × {}", format_number(sides.x, 4), format_number(sides.y, 4),
                     format_number(sides.z, 4));
}

MeshSides::MeshSides(Scene scene, RenderWorker& worker, JobToken token) : scene_(std::move(scene)) {
  pending_ =
      worker.submit([scene = scene_, progress = progress_, held = std::move(token)](app::Engine& engine) {
        return sides_of(engine.meshes(scene, *progress).meshes);
      });
}

const std::optional<glm::dvec3>& MeshSides::sides() {
  try {
    if (is_ready(pending_)) sides_ = pending_.get();
  } catch (const std::exception&) {
    // The export meets the same failure, and reports it.
    sides_.reset();
  }
  return sides_;
}

}  // namespace isolens::gui
