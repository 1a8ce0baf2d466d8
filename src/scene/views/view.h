#pragma once

#include <algorithm>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scene/axes.h"
#include "scene/ids.h"
#include "scene/views/camera.h"

namespace isolens {

struct SceneField;

enum class DrawMode : uint8_t { surface, points, both };

template <>
inline constexpr auto enum_table<DrawMode> =
    std::to_array<EnumEntry<DrawMode>>({{DrawMode::surface, "surface", "Surface"},
                                        {DrawMode::points, "points", "Vertices"},
                                        {DrawMode::both, "both", "Both"}});

/// `none` is only a value of the flag, which then hides the slices and leaves their layout as it was.
enum class SliceLayout : uint8_t { none, strip, four_up, single, mosaic };

template <>
inline constexpr auto enum_table<SliceLayout> =
    std::to_array<EnumEntry<SliceLayout>>({{SliceLayout::none, "3d", "3D"},
                                           {SliceLayout::strip, "strip", "Strip"},
                                           {SliceLayout::four_up, "four-up", "Four-up"},
                                           {SliceLayout::single, "slice", "Slice"},
                                           {SliceLayout::mosaic, "mosaic", "Mosaic"}});

/// The planes across world x, y and z.
enum class SliceAxis : uint8_t { sagittal, coronal, axial };

template <>
inline constexpr auto enum_table<SliceAxis> =
    std::to_array<EnumEntry<SliceAxis>>({{SliceAxis::axial, "axial", "Axial"},
                                         {SliceAxis::coronal, "coronal", "Coronal"},
                                         {SliceAxis::sagittal, "sagittal", "Sagittal"}});

/// The scene's slices, seen flat, beside a view's camera or in its place.
struct SlicePanel {
  bool shown = false;
  SliceLayout layout = SliceLayout::strip;
  /// This is the plane of a lone slice and of a mosaic.
  SliceAxis axis = SliceAxis::axial;
  /// The slices of that axis turn parallel to the clip plane, and the one at the cursor lies in it.
  bool follows_clip = false;
  int mosaic_count = 12;
  /// The first and the last slice of a mosaic, as shares of the way through the volume.
  glm::dvec2 mosaic_span{0.2, 0.8};
  /// The right and the lower edge of the 3D view, as shares of the view. Zero leaves one where it usually is.
  glm::dvec2 dividers{0};
  bool shows_crosshair = true;
  /// Each surface is outlined where it crosses a slice.
  bool shows_contours = true;
  /// The width and the level of the window are stated.
  bool shows_window = true;
  /// The strip lies on the picture's background, as the other layouts always do.
  bool takes_background = false;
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
  /// A box with ticked axes stands around the volumes.
  bool box = false;
  std::string caption;
  /// With this, the view has the first view's camera, turned by these degrees of azimuth and elevation.
  std::optional<glm::dvec2> link;
  /// It takes the place of the scene's.
  std::optional<DrawMode> mode;
  /// The items that this view leaves out, in rising order.
  std::vector<ItemId> hidden;

  bool hides(ItemId item) const { return std::ranges::binary_search(hidden, item); }

  /// The key under which a scene file lists the views.
  static constexpr std::string_view list = "views";
  static std::vector<SceneField> fields();
  bool operator==(const View&) const = default;
};

inline bool has_camera_view(const View& view) {
  return !view.slices.shown || view.slices.layout < SliceLayout::single;
}

/// Such a bar is true at one depth only.
inline bool has_scale_bar_in_perspective(const View& view) {
  return view.scale_bar && !view.camera.orthographic && has_camera_view(view);
}

}  // namespace isolens
