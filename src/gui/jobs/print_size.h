// How large a mesh comes out of a printer.
#pragma once

#include <future>
#include <glm/vec3.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "gui/common/job_count.h"
#include "io/writers/write_mesh.h"

namespace isolens::gui {

class RenderWorker;

/// The sides of the box around all of the meshes, in world units. There are none without a vertex.
std::optional<glm::dvec3> sides_of(std::span<const Mesh> meshes);
/// A printer takes an STL's numbers for millimetres, and this many of them stand for a world unit.
double printed_per_unit(const Volume& volume, const MeshOptions& options);
/// Gives words such as "120 × 80 × 45.5".
std::string format_sides(const glm::dvec3& sides);

/// Finds the sides of a scene's meshes on the render thread.
class MeshSides {
 public:
  MeshSides(Scene scene, RenderWorker& worker, JobToken token);
  MeshSides(const MeshSides&) = delete;
  MeshSides& operator=(const MeshSides&) = delete;
  ~MeshSides() { progress_->cancel(); }

  bool is_of(const Scene& scene) const { return scene == scene_; }
  /// There are none until they are known, or if no mesh could be made.
  const std::optional<glm::dvec3>& sides();

 private:
  Scene scene_;
  std::shared_ptr<Progress> progress_ = std::make_shared<Progress>();
  std::future<std::optional<glm::dvec3>> pending_;
  std::optional<glm::dvec3> sides_;
};

}  // namespace isolens::gui
