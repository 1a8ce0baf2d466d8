#pragma once

#include <deque>
#include <functional>
#include <future>
#include <optional>

#include "gui/workspace.h"

namespace isolens::gui {

/// Turns a tool's clicks in the viewport into points on what is drawn. A drag still moves the camera.
class PointPicker {
 public:
  using Use = std::function<void(const glm::dvec3& point, Workspace& workspace)>;

  enum class Reach : uint8_t { camera_views, slices_too };

  /// `advice` is what a click on the background is told. With none, the picker never shows itself.
  PointPicker(Tool tool, std::string_view advice, Reach reach = Reach::camera_views)
      : tool_(tool), advice_(advice), reach_(reach) {}

  /// Call this on each frame. Returns the pixel of a click that has just ended, while the tool is in use.
  std::optional<glm::ivec2> follow(Workspace& workspace);
  /// Has the render thread find what `scene` shows at `pixel`. `use` gets the point in a later frame, unless
  /// the tool has been put down by then.
  void pick(Workspace& workspace, Scene scene, glm::ivec2 pixel, Use use);
  bool is_waiting() const { return !picks_.empty(); }

 private:
  struct Pick {
    std::future<std::optional<glm::dvec3>> point;
    Use use;
    JobToken token;
  };

  void take(Workspace& workspace, Pick& pick) const;

  Tool tool_;
  std::string_view advice_;
  Reach reach_;
  bool is_pressed_ = false;
  std::deque<Pick> picks_;
};

/// Few digits make a tidy command line, and move the point by less than a thousandth of a voxel.
glm::dvec3 tidied_point(const Scene& scene, const glm::dvec3& point);

}  // namespace isolens::gui
