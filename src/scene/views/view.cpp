#include "scene/views/view.h"

#include <algorithm>
#include <climits>
#include <utility>

#include "scene/fields/field_access.h"

namespace isolens {
namespace {

void set_slice_pan(const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
  const auto pan = from_field_value<glm::dvec3>(field, value, scene);
  if (scene.sources.empty()) return;
  SlicePanel& panel = owner_at<View>(scene, index).slices;
  const glm::dvec3 reach = glm::dvec3(scene.volume(scene.slices().source)->dims) / 2.0;
  const glm::dvec3 within = glm::clamp(pan, -reach, reach);
  if (panel.shown && within != pan)
    reject_value(field, value, fmt::format("at most {},{},{} voxels either way", reach.x, reach.y, reach.z));
  panel.pan = within;
}

void set_layout(const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
  const auto layout = to_enum<SliceLayout>(field, value);
  SlicePanel& panel = owner_at<View>(scene, index).slices;
  panel.shown = layout != SliceLayout::none;
  if (panel.shown) panel.layout = layout;
}

/// A view that was framed on its subject would cut the box.
void set_box(const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
  const bool has_box = to_bool(field, value);
  View& view = owner_at<View>(scene, index);
  if (std::exchange(view.box, has_box) || !has_box || view.camera.zoom <= 1) return;
  view.camera.zoom = 1;
  view.camera.pan = {};
}

void set_place(const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
  const auto place = from_field_value<glm::dvec4>(field, value, scene);
  if (place.x >= place.z || place.y >= place.w)
    reject_value(field, value, "a right edge beyond the left one, and a bottom edge beyond the top one");
  owner_at<View>(scene, index).place = place;
}

void set_hidden(const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
  std::vector<ItemId> hidden;
  if (!is_none(value)) {
    for (const FieldValue& part : split_value(field, value))
      hidden.push_back(ItemId{static_cast<uint32_t>(to_whole_number(field, part))});
  }
  std::ranges::sort(hidden);
  hidden.erase(std::ranges::unique(hidden).begin(), hidden.end());
  owner_at<View>(scene, index).hidden = std::move(hidden);
}

FieldValue get_hidden(const Scene& scene, size_t index) {
  std::vector<double> ids;
  for (const ItemId id : scene.views[index].hidden) ids.push_back(static_cast<uint32_t>(id));
  return ids.empty() ? FieldValue() : ids;
}

}  // namespace

std::vector<SceneField> View::fields() {
  // clang-format off
  return {
      {.name = "azimuth", .form = "DEG", .help = "The camera's angle about the z axis; 0 looks along +y, at a patient's face.",
       .access = member<&View::camera, &Camera::azimuth>},
      {.name = "elevation", .form = "DEG", .help = "The camera's angle above the horizon.",
       .access = member<&View::camera, &Camera::elevation>},
      {.name = "roll", .form = "DEG", .help = "Turn the picture anticlockwise.",
       .access = member<&View::camera, &Camera::roll>},
      {.name = "zoom", .form = "FACTOR", .help = "Move closer; at 1 the whole volume is in view.",
       .min = 0.01, .max = 1000, .access = member<&View::camera, &Camera::zoom>},
      {.name = "pan", .form = "X,Y,Z", .help = "Look at a point this far from the volume's centre, in world units.",
       .access = member<&View::camera, &Camera::pan>, .is_position = true},
      {.name = "field-of-view", .form = "DEG", .help = "The angle across the image's short side.",
       .min = 1, .max = 150, .access = member<&View::camera, &Camera::field_of_view>},
      {.name = "orthographic", .help = "Project in parallel, with no perspective.",
       .access = member<&View::camera, &Camera::orthographic>},
      {.name = "gizmo", .help = "Show the world's axes; for medical data, the patient's left, right and so on.",
       .access = member<&View::gizmo>},
      {.name = "scale-bar", .help = "Show a bar of a round length. In perspective it is true at the point looked at.",
       .access = member<&View::scale_bar>},
      {.name = "box", .help = "Draw a box with ticked axes around the volumes.",
       .access = {set_box, getter<&View::box>}, .stage = FieldStage::preset, .storage = FieldStorage::if_changed},
      {.name = "slices", .help = "Show three slices beside the surfaces, with their contours.",
       .access = member<&View::slices, &SlicePanel::shown>},
      {.name = "layout", .help = "The 3D view alone, with a strip of slices, or as one of four; one slice alone; or a mosaic.",
       .access = {set_layout, getter<&View::slices, &SlicePanel::layout>, enum_form<SliceLayout>}, .stage = FieldStage::preset, .storage = FieldStorage::if_changed},
      {.name = "dividers", .form = "X,Y", .help = "The right and the lower edge of the 3D view, as shares of the picture; 0 is the usual place.",
       .min = 0, .max = 1, .access = member<&View::slices, &SlicePanel::dividers>, .storage = FieldStorage::if_changed},
      {.name = "slice-axis", .help = "The plane of a lone slice or a mosaic: across world z, y or x.",
       .access = member<&View::slices, &SlicePanel::axis>, .storage = FieldStorage::if_changed},
      {.name = "slice-on-clip", .help = "Turn the slice of that axis into the clip plane, at any angle.",
       .access = member<&View::slices, &SlicePanel::follows_clip>, .storage = FieldStorage::if_changed},
      {.name = "mosaic-slices", .form = "N", .help = "How many slices a mosaic has.",
       .min = 1, .max = 144, .access = member<&View::slices, &SlicePanel::mosaic_count>, .storage = FieldStorage::if_changed},
      {.name = "mosaic-span", .form = "FIRST,LAST", .help = "Where its first and its last slice lie, as shares of the way through the volume.",
       .min = 0, .max = 1, .access = member<&View::slices, &SlicePanel::mosaic_span>, .storage = FieldStorage::if_changed},
      {.name = "crosshair", .help = "Show on each slice where the others cross it; --no-crosshair leaves that out.",
       .access = member<&View::slices, &SlicePanel::shows_crosshair>, .storage = FieldStorage::if_changed},
      {.name = "contours", .help = "Outline each surface where it crosses a slice; --no-contours leaves that out.",
       .access = member<&View::slices, &SlicePanel::shows_contours>, .storage = FieldStorage::if_changed},
      {.name = "window-numbers", .help = "State the width and the level of the slices' window; --no-window-numbers leaves them out.",
       .access = member<&View::slices, &SlicePanel::shows_window>, .storage = FieldStorage::if_changed},
      {.name = "strip-background", .help = "Put the strip of slices on the picture's background, as the other layouts are.",
       .access = member<&View::slices, &SlicePanel::takes_background>, .storage = FieldStorage::if_changed},
      {.name = "slice-zoom", .form = "FACTOR", .help = "Magnify the slice views; at 1 they show the whole volume.",
       .min = 1, .max = 200, .access = member<&View::slices, &SlicePanel::zoom>},
      {.name = "slice-pan", .form = "I,J,K", .help = "Centre the slice views this many voxels from the middle of the volume.",
       .access = {set_slice_pan, getter<&View::slices, &SlicePanel::pan>}, .stage = FieldStage::fitted},
      {.name = "slice-mip", .help = "Along these voxel axes, show the greatest value in place of a slice.",
       .access = member<&View::slices, &SlicePanel::projected>},
      {.name = "neurological", .help = "Show the slices of a scan with the patient's left on the left.",
       .access = member<&View::slices, &SlicePanel::is_neurological>, .storage = FieldStorage::if_changed},
      {.name = "slice-positions", .help = "Give each slice's position in world units, beside its number.",
       .access = member<&View::slices, &SlicePanel::shows_positions>, .storage = FieldStorage::if_changed},
      {.name = "place", .form = "LEFT,TOP,RIGHT,BOTTOM", .help = "The edges of the view, as shares of the picture.",
       .min = 0, .max = 1, .access = {set_place, getter<&View::place>}, .storage = FieldStorage::if_changed, .is_flag = false},
      {.name = "view-caption", .form = "TEXT", .help = "A text above the view.",
       .access = member<&View::caption>, .storage = FieldStorage::if_changed, .key = "caption", .is_flag = false},
      {.name = "link", .form = "AZIMUTH,ELEVATION", .help = "Take the first view's camera, turned by these degrees; or none.",
       .access = member<&View::link>, .storage = FieldStorage::if_changed, .is_flag = false},
      {.name = "view-mode", .help = "What this view draws, in place of the scene's mode; or none.",
       .access = member<&View::mode>, .storage = FieldStorage::if_changed, .is_flag = false},
      {.name = "hide", .form = "ID,...", .help = "The ids of the items that the view leaves out; or none.",
       .min = 1, .max = INT_MAX, .access = {set_hidden, get_hidden}, .storage = FieldStorage::if_changed, .is_flag = false},
  };
  // clang-format on
}

}  // namespace isolens
