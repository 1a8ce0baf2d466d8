#include "scene/views/slice_layout.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "scene/views/framing.h"
#include "volume/slice_plane.h"

namespace isolens {
namespace {

/// The views share one scale, unless one of them could be drawn this many times as large.
constexpr double most_wasted_scale = 1.6;

/// The steps of a view's two voxel axes, in world units with y down. Lengths and the angle between them are
/// true, so a tilted gantry gives a parallelogram.
glm::dmat2 flattened_steps(const Volume& volume, const SliceView& view) {
  const glm::dvec3 horizontal(volume.index_to_world[view.horizontal.axis]);
  const glm::dvec3 vertical(volume.index_to_world[view.vertical.axis]);
  const glm::dvec3 right = glm::normalize(horizontal) * (view.horizontal.is_reversed ? -1.0 : 1.0);
  const double rise = glm::length(glm::cross(vertical, right));
  const glm::dvec2 first(glm::dot(horizontal, right), 0);
  const glm::dvec2 second(glm::dot(vertical, right),
                          view.vertical.is_reversed == view.looks_from_below ? -rise : rise);
  return view.horizontal.axis < view.vertical.axis ? glm::dmat2(first, second) : glm::dmat2(second, first);
}

glm::dvec2 plane_size(const Volume& volume, const SliceView& view) {
  const glm::ivec2 axes = axes_across(view.across.axis);
  return {volume.dims[axes.x], volume.dims[axes.y]};
}

glm::dvec2 centre_of(const kernels::PixelRect& rect) {
  return glm::dvec2(rect.left + rect.right, rect.top + rect.bottom) / 2.0;
}

/// The width and the height of the whole slice, in world units.
glm::dvec2 flattened_size(const Volume& volume, const SliceView& view) {
  const glm::dmat2 steps = flattened_steps(volume, view);
  const glm::dvec2 size = plane_size(volume, view);
  return glm::abs(steps[0]) * size.x + glm::abs(steps[1]) * size.y;
}

/// Says which way round the views across world x, y and z are.
std::array<SliceView, 3> views_across_axes(const Scene& scene, const Volume& volume) {
  const auto [x, y, z] = named_axes(volume);
  // Radiologists look at an axial slice from the feet, with the patient's front at the top.
  // Other data is the way up that it opens, so a stack of images has y down.
  const auto [azimuth, elevation, roll] = volume.suggested_view;
  const glm::dvec3 up = place_camera({azimuth, elevation, roll}, {}).up;
  const bool is_z_down = !volume.is_lps && up.z < 0;
  const bool is_y_down = volume.is_lps || is_z_down || up.y < 0;
  // Neurologists have the patient's left on the left.
  NamedAxis sideways = x;
  if (volume.is_lps && scene.view().slices.is_neurological) {
    sideways.is_reversed = !sideways.is_reversed;
    std::swap(sideways.low_end, sideways.high_end);
  }
  std::array<SliceView, 3> views{
      {{x, y, z, is_z_down}, {y, sideways, z, is_z_down}, {z, sideways, y, is_y_down}}};
  for (SliceView& view : views) view.volume = &volume;
  return views;
}

/// `middle` is in even coordinates, and `scale` in pixels for each world unit.
void place_along_grid(SliceView& view, const glm::dvec3& middle, double scale) {
  const glm::dmat2 steps = flattened_steps(*view.volume, view) * scale;
  const glm::ivec2 axes = axes_across(view.across.axis);
  view.to_image = glm::dmat3(steps);
  view.to_image[2] = {centre_of(view.rect) - steps * glm::dvec2(middle[axes.x], middle[axes.y]), 1};
  view.to_plane = glm::inverse(view.to_image);
  const glm::dmat3 in_plane = glm::transpose(view.to_plane);
  glm::dmat4 rows(1);
  for (int which = 0; which < 2; ++which)
    rows[axes[which]] = {in_plane[which].x, in_plane[which].y, 0, in_plane[which].z};
  rows[view.across.axis] = {0, 0, 1, even_position(*view.volume, glm::dvec3(view.index))[view.across.axis]};
  view.to_even = glm::transpose(rows);
}

/// The clip plane, as it is seen from the side that is cut away.
class ObliqueFrame {
 public:
  ObliqueFrame(const Volume& volume, glm::dvec4 plane) : volume_(volume) {
    plane /= std::max({std::abs(plane.x), std::abs(plane.y), std::abs(plane.z)});
    plane /= glm::length(glm::dvec3(plane));
    const glm::dvec3 forward(plane);
    // A plane that is nearly level has the front at the top, and any other has z up.
    constexpr double nearly_level = 0.9;
    const glm::dvec3 up = std::abs(forward.z) > nearly_level ? glm::dvec3(0, -1, 0) : glm::dvec3(0, 0, 1);
    const glm::dvec3 right = glm::normalize(glm::cross(forward, up));
    axes_ = {right, glm::cross(forward, right), forward};
    offset_ = plane.w;
    for (int axis = 0; axis < 3; ++axis)
      extent_ += glm::abs(glm::dvec3(volume.index_to_world[axis]) * axes_) * (1.0 * volume.dims[axis]);
  }

  /// The whole volume fits in this size, so that moving the plane leaves the scale alone.
  glm::dvec2 size() const { return extent_; }

  /// `share` places a parallel plane within the volume, unless it is NaN.
  glm::dmat4 to_even(const glm::dvec2& centre, const glm::dvec3& middle, double scale, double share) const {
    const auto in_world = [&](const glm::dvec3& place) {
      return glm::dvec3(volume_.index_to_world * glm::dvec4(place, 1));
    };
    const double depth =
        std::isnan(share)
            ? -offset_
            : glm::dot(in_world(glm::dvec3(volume_.dims - 1) / 2.0), axes_[2]) + (share - 0.5) * extent_.z;
    const glm::dvec3 origin =
        in_world(middle) + axes_ * glm::dvec3(-centre / scale, depth - glm::dot(in_world(middle), axes_[2]));
    return glm::inverse(volume_.index_to_world) * glm::dmat4({axes_[0] / scale, 0}, {axes_[1] / scale, 0},
                                                             {axes_[2] * smallest_spacing(volume_), 0},
                                                             {origin, 1});
  }

 private:
  const Volume& volume_;
  /// They point right, down and away.
  glm::dmat3 axes_{1};
  double offset_ = 0;
  glm::dvec3 extent_{0};
};

}  // namespace

glm::ivec3 slice_cursor(const Scene& scene) {
  return nearest_voxel(*scene.volume(scene.slices().source), scene.slices().cursor);
}

glm::dvec3 slice_pan(const Scene& scene) {
  const glm::dvec3 reach = glm::dvec3(scene.volume(scene.slices().source)->dims) / 2.0;
  return glm::clamp(scene.view().slices.pan, -reach, reach);
}

std::array<NamedAxis, 3> named_axes(const Volume& volume) {
  const auto agreement = [&](const std::array<int, 3>& axes) {
    double sum = 0;
    for (int world = 0; world < 3; ++world)
      sum += std::abs(glm::normalize(glm::dvec3(volume.index_to_world[axes[world]]))[world]);
    return sum;
  };
  std::array order{0, 1, 2};
  std::array best = order;
  while (std::ranges::next_permutation(order).found) {
    if (agreement(order) > agreement(best)) best = order;
  }

  constexpr std::array<std::string_view, 3> planes{"Sagittal", "Coronal", "Axial"};
  std::array<NamedAxis, 3> named;
  for (int world = 0; world < 3; ++world) {
    const auto letter = [&](std::string_view letters) { return letters.substr(world, 1); };
    named[world] = {.axis = best[world],
                    .is_reversed = volume.index_to_world[best[world]][world] < 0,
                    .plane = volume.is_lps ? planes[world] : letter("XYZ"),
                    .low_end = volume.is_lps ? letter("RAI") : "",
                    .high_end = letter(volume.is_lps ? "LPS" : "XYZ"),
                    .colour = world_axis_colours[world]};
  }
  return named;
}

glm::dvec2 SliceView::image_point(const glm::dvec3& voxel) const {
  if (is_oblique) return project(world_position(*volume, voxel));
  const glm::ivec2 axes = axes_across(across.axis);
  const glm::dvec3 place = even_position(*volume, voxel);
  return to_image * glm::dvec3(place[axes.x], place[axes.y], 1);
}

glm::dvec3 SliceView::voxel_at(const glm::dvec2& point) const {
  return voxel_at_even_position(*volume, to_even * glm::dvec4(point, 0, 1));
}

glm::dvec3 SliceView::project(const glm::dvec3& world) const {
  return glm::inverse(to_even) * (glm::inverse(volume->index_to_world) * glm::dvec4(world, 1));
}

glm::dvec2 SliceView::nearest_point(const glm::dvec2& point, double inset) const {
  return glm::clamp(point, glm::dvec2(rect.left, rect.top) + inset,
                    glm::dvec2(rect.right, rect.bottom) - inset);
}

std::vector<SliceView> slice_views(const Scene& scene) {
  if (slice_area(scene).empty()) return {};
  const Volume& volume = *scene.volume(scene.slices().source);
  const SlicePanel& panel = scene.view().slices;
  const std::array<SliceView, 3> across = views_across_axes(scene, volume);
  std::optional<ObliqueFrame> oblique;
  if (panel.follows_clip && scene.clip_plane) oblique.emplace(volume, *scene.clip_plane);
  const glm::dvec2 extent =
      oblique ? oblique->size() : flattened_size(volume, across[static_cast<int>(panel.axis)]);

  std::vector<SliceView> views;
  std::vector<double> shares;
  double shared_scale = HUGE_VAL;
  const auto fitting_scale = [&](const SliceView& view) {
    const glm::dvec2 room =
        glm::dvec2(view.rect.width(), view.rect.height()) -
        glm::dvec2(panel.layout == SliceLayout::mosaic ? view.text_height : 2 * view.margin, 2 * view.margin);
    const glm::dvec2 scales = room / (view.is_oblique ? extent : flattened_size(volume, view));
    return std::min(scales.x, scales.y);
  };
  for (const SlicePane& pane : slice_panes(scene, extent.x / extent.y)) {
    SliceView view = across[pane.world_axis];
    view.rect = pane.rect;
    view.text_height = pane.text_height;
    view.margin = 1.9 * view.text_height;
    view.is_oblique = oblique && pane.world_axis == static_cast<int>(panel.axis);
    view.is_projection = !view.is_oblique && !pane.share && has_axis(panel.projected, view.across.axis);
    const int last = volume.dims[view.across.axis] - 1;
    view.index =
        pane.share
            ? static_cast<int>(std::lround(last * (view.across.is_reversed ? 1 - *pane.share : *pane.share)))
            : slice_cursor(scene)[view.across.axis];
    if (!(fitting_scale(view) > 0)) continue;
    shared_scale = std::min(shared_scale, fitting_scale(view));
    views.push_back(view);
    shares.push_back(pane.share.value_or(NAN));
  }

  const glm::dvec3 middle = glm::dvec3(volume.dims - 1) / 2.0 + slice_pan(scene);
  for (size_t place = 0; place < views.size(); ++place) {
    SliceView& view = views[place];
    const double own_scale = fitting_scale(view);
    const double scale =
        (own_scale > most_wasted_scale * shared_scale ? own_scale : shared_scale) * panel.zoom;
    if (oblique && view.is_oblique) {
      view.to_even = oblique->to_even(centre_of(view.rect), middle, scale, shares[place]);
    } else {
      place_along_grid(view, middle, scale);
    }
  }
  return views;
}

}  // namespace isolens
