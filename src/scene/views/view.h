#pragma once

#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <string_view>
#include <vector>

#include "scene/axes.h"
#include "scene/ids.h"
#include "scene/views/camera.h"

namespace isolens {

struct SceneField;

/// The scene's three slices, seen flat, at the right side of a view.
struct SlicePanel {
  bool shown = false;
  /// Along these axes it shows the greatest value in place of a slice.
  Axes projected = Axes::none;
  /// At 1 it shows the whole volume.
  double zoom = 1;
  /// The point in the middle of each slice, in voxels from the middle of the volume.
  glm::dvec3 pan{0};
  /// The patient's left is on the left.
  bool is_neurological = false;
  /// Each slice states its position in world units, beside its index.
  bool shows_positions = false;

  bool is_fitted() const { return zoom == 1 && pan == glm::dvec3(0); }
  /// Shows the whole volume again.
  void fit() {
    zoom = 1;
    pan = {};
  }
  bool operator==(const SlicePanel&) const = default;
};

/// A part of the picture, with a camera of its own. It is drawn just as a whole picture of its size would be.
struct View {
  /// The left, top, right and bottom edges, as shares of the picture. A later view covers an earlier one.
  glm::dvec4 place{0, 0, 1, 1};
  Camera camera;
  SlicePanel slices;
  bool gizmo = false;
  bool scale_bar = false;
  /// The items that this view leaves out, in rising order.
  std::vector<ItemId> hidden;

  /// The key under which a scene file lists the views.
  static constexpr std::string_view list = "views";
  static std::vector<SceneField> fields();
  bool operator==(const View&) const = default;
};

}  // namespace isolens
