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

/// Views share one scale, but for one that could be this much larger.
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

/// The pixels for each world unit at which the whole slice just fits.
double fitting_scale(const Volume& volume, const SliceView& view) {
  const glm::dmat2 steps = flattened_steps(volume, view);
  const glm::dvec2 size = plane_size(volume, view);
  const glm::dvec2 room = glm::dvec2(view.rect.width(), view.rect.height()) - 2 * view.margin;
  const glm::dvec2 scales = room / (glm::abs(steps[0]) * size.x + glm::abs(steps[1]) * size.y);
  return std::min(scales.x, scales.y);
}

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
  constexpr std::array<Colour, 3> colours{{{0xf2, 0x6b, 0x63}, {0x7d, 0xc9, 0x5e}, {0x62, 0xa8, 0xff}}};
  std::array<NamedAxis, 3> named;
  for (int world = 0; world < 3; ++world) {
    const auto letter = [&](std::string_view letters) { return letters.substr(world, 1); };
    named[world] = {.axis = best[world],
                    .is_reversed = volume.index_to_world[best[world]][world] < 0,
                    .plane = volume.is_lps ? planes[world] : letter("XYZ"),
                    .low_end = volume.is_lps ? letter("RAI") : "",
                    .high_end = letter(volume.is_lps ? "LPS" : "XYZ"),
                    .colour = colours[world]};
  }
  return named;
}

glm::dvec2 SliceView::image_point(const glm::dvec3& voxel) const {
  const glm::ivec2 axes = axes_across(across.axis);
  const glm::dvec3 place = even_position(*volume, voxel);
  return to_image * glm::dvec3(place[axes.x], place[axes.y], 1);
}

glm::dvec3 SliceView::voxel_at(const glm::dvec2& point, const glm::ivec3& cursor) const {
  const glm::ivec2 axes = axes_across(across.axis);
  const glm::dvec3 in_plane = to_plane * glm::dvec3(point, 1);
  glm::dvec3 place = even_position(*volume, cursor);
  place[axes.x] = in_plane.x;
  place[axes.y] = in_plane.y;
  return voxel_at_even_position(*volume, place);
}

glm::dvec2 SliceView::nearest_point(const glm::dvec2& point, double inset) const {
  return glm::clamp(point, glm::dvec2(rect.left, rect.top) + inset,
                    glm::dvec2(rect.right, rect.bottom) - inset);
}

kernels::PixelRect slice_column(const Scene& scene) {
  kernels::PixelRect column = view_place(scene, 0);
  column.left = scene.sources.empty() ? column.right : view_rect(scene).right;
  return column;
}

std::vector<SliceView> slice_views(const Scene& scene) {
  const kernels::PixelRect column = slice_column(scene);
  if (column.empty()) return {};
  const Volume& volume = *scene.volume(scene.slices().source);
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
  std::vector<SliceView> views{
      {z, sideways, y, is_y_down}, {y, sideways, z, is_z_down}, {x, y, z, is_z_down}};
  const int line = 1 + column.width() / 400;
  for (int place = 0; place < 3; ++place) {
    SliceView& view = views[place];
    view.volume = &volume;
    view.rect = {column.left + line, column.top + column.height() * place / 3 + (place > 0 ? line : 0),
                 column.right, column.top + column.height() * (place + 1) / 3};
    view.text_height = std::min(column.width() / 32.0, column.height() / 76.0);
    view.margin = 1.9 * view.text_height;
  }
  std::erase_if(views, [&](const SliceView& view) { return !(fitting_scale(volume, view) > 0); });

  double shared_scale = HUGE_VAL;
  for (const SliceView& view : views) shared_scale = std::min(shared_scale, fitting_scale(volume, view));
  const glm::dvec3 middle = glm::dvec3(volume.dims - 1) / 2.0 + slice_pan(scene);
  for (SliceView& view : views) {
    const double own_scale = fitting_scale(volume, view);
    const double scale = own_scale > most_wasted_scale * shared_scale ? own_scale : shared_scale;
    const glm::dmat2 steps = flattened_steps(volume, view) * (scale * scene.view().slices.zoom);
    const glm::ivec2 axes = axes_across(view.across.axis);
    view.to_image = glm::dmat3(steps);
    view.to_image[2] = {centre_of(view.rect) - steps * glm::dvec2(middle[axes.x], middle[axes.y]), 1};
    view.to_plane = glm::inverse(view.to_image);
  }
  return views;
}

}  // namespace isolens
