#pragma once

#include <future>
#include <optional>
#include <string>

#include "gui/picture/views.h"
#include "gui/workspace.h"

namespace isolens::gui {

/// What lies under the pointer, on a slice or on a surface.
class Readout {
 public:
  struct Reading {
    std::string voxel, position, value;
    /// It is named only if the scene has several.
    std::string volume;
    /// It is empty unless a label of a label map is there.
    std::string label;
    /// This turns false once the pointer has moved on to the background.
    bool is_current = true;
  };

  /// Call on each frame. The last reading stays until the pointer leaves the picture, or the picture changes.
  const std::optional<Reading>& follow_pointer(Workspace& workspace);

 private:
  void take(const std::optional<Reading>& reading);
  void take_answer();
  void ask(Workspace& workspace, glm::ivec2 pixel, const PointedView& view);

  std::optional<Reading> reading_;
  /// The picture that the reading and the question are about.
  Scene scene_;
  uint64_t revision_ = 0;
  std::optional<glm::ivec2> asked_;
  /// After an orbit or a zoom, the stage times stay up until the pointer moves.
  std::optional<glm::dvec2> pointer_at_change_;
  glm::ivec2 pixel_{-1};
  double arrival_time_ = 0;
  std::shared_future<std::optional<Reading>> answer_;
  JobToken token_;
};

}  // namespace isolens::gui
