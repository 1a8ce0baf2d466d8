#include "render/views/slice_renderer.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "kernels/shared/shade/flat_slice.h"
#include "render/marks/slice_labels.h"
#include "render/to_kernel.h"
#include "render/views/channel_planes.h"
#include "volume/slice_plane.h"

namespace isolens {
namespace {

using kernels::PixelRect;

constexpr Colour ground{0x0d, 0x0f, 0x13};
constexpr Colour dividing_line{0x33, 0x38, 0x44};
constexpr double most_samples_a_side = 4;

bool holds_labels(const Scene& scene) {
  return std::ranges::any_of(scene.surfaces(), [&](const Surface& surface) {
    return surface.source == scene.slices().source && surface.inside == Inside::label;
  });
}

glm::dvec3 cursor_in_even_coordinates(const Scene& scene) {
  return even_position(*scene.volume(scene.slices().source), slice_cursor(scene));
}

/// `which` is 0 or 1, for the first or the second of `axes_across`.
kernels::SliceAxis slice_axis(const Scene& scene, const SliceView& view, int which,
                              const kernels::Stretch& stretch) {
  const int axis = axes_across(view.across.axis)[which];
  const glm::dvec3 row = glm::transpose(view.to_plane)[which];
  const double voxels_per_pixel = glm::length(glm::dvec2(row));
  return {scene.volume(scene.slices().source)->dims[axis], to_form({row.x, row.y, 0, row.z}),
          to_form(glm::dvec4(row.x, row.y, 0, row.z - cursor_in_even_coordinates(scene)[axis]) /
                  voxels_per_pixel),
          (axis == view.horizontal.axis ? view.horizontal : view.vertical).colour, stretch.along(axis)};
}

/// The plane of a slice view, for a mesh that `index_to_world` places.
kernels::CuttingPlane cutting_plane(const Scene& scene, const SliceView& view,
                                    const glm::dmat4& index_to_world, const PixelRect& rect) {
  const int axis = view.across.axis;
  const Volume& sliced = *scene.volume(scene.slices().source);
  const glm::dmat3 from_world = glm::inverse(glm::dmat3(sliced.index_to_world));
  glm::dmat4 to_sliced(from_world * glm::dmat3(index_to_world));
  to_sliced[3] = {from_world * glm::dvec3(index_to_world[3] - sliced.index_to_world[3]), 1};
  const glm::dmat4 rows = glm::transpose(to_sliced);
  const glm::ivec2 axes = axes_across(axis);
  const auto in_image = [&](int which) {
    return to_form(rows[axes.x] * view.to_image[0][which] + rows[axes.y] * view.to_image[1][which] +
                   rows[3] * view.to_image[2][which]);
  };
  return {to_form(rows[axis] - rows[3] * cursor_in_even_coordinates(scene)[axis]), in_image(0), in_image(1),
          has_axis(scene.view().slices.projected, axis) ? PixelRect{} : view.rect.overlap(rect)};
}

}  // namespace

bool SliceRenderer::choose(const Scene& scene, const std::vector<Contour>& drawn, uint64_t mesh_generation) {
  const PixelRect column = slice_column(scene);
  GreyInputs greys;
  ContourInputs contours;
  if (!column.empty()) {
    const Slices& slices = scene.slices();
    const SlicePanel& panel = scene.view().slices;
    const std::shared_ptr<const Volume>& volume = scene.volume(slices.source);
    greys = {volume,
             volume->revision(),
             sliced_frame(scene),
             slices.cursor,
             slices.window,
             panel,
             holds_labels(scene),
             column,
             blended_channels(scene)};
    contours = {drawn, mesh_generation, volume, slices.cursor, panel, column};
  }
  if (greys == grey_inputs_ && contours == contour_inputs_) return false;
  if (greys.volume != grey_inputs_.volume) trim();
  if (greys.frame != grey_inputs_.frame || greys.revision != grey_inputs_.revision ||
      greys.channels != grey_inputs_.channels) {
    for (Plane& plane : planes_) plane.index.reset();
  }
  if (greys != grey_inputs_) greys_rect_ = {};
  if (contours != contour_inputs_) marks_rect_ = {};
  grey_inputs_ = std::move(greys);
  contour_inputs_ = std::move(contours);
  return true;
}

void SliceRenderer::trim() {
  for (Plane& plane : planes_) {
    plane.values.clear();
    plane.index.reset();
  }
  greys_.clear();
  labels_.clear();
  marks_.clear();
  vertex_sides_.clear();
  greys_rect_ = marks_rect_ = {};
}

const float* SliceRenderer::plane_for(int axis, const ValueScale& scale) {
  const GreyInputs& inputs = grey_inputs_;
  const bool is_projected = has_axis(inputs.panel.projected, axis);
  const int index = is_projected ? Plane::projection : std::max(inputs.cursor[axis], 0);
  Plane& plane = planes_[axis];
  if (plane.index != index || plane.scale != scale) {
    plane.index.reset();
    const auto values_of = [&](int frame, const ValueScale& own) {
      return is_projected ? projected_plane(*inputs.volume, frame, axis, own)
                          : slice_plane(*inputs.volume, frame, axis, index, own);
    };
    plane.values.upload(inputs.channels ? blended_planes(*inputs.volume, *inputs.channels, axis, values_of)
                                        : values_of(inputs.frame, scale).values);
    plane.index = index;
    plane.scale = scale;
  }
  return plane.values.data();
}

void SliceRenderer::draw_greys(const Scene& scene, const PixelRect& rect) {
  const kernels::PixelGrid<Colour> pixels{greys_.reserve(rect.area()), rect};
  // With no voxels the kernel fills in the background.
  backend_.for_each(rect.area(),
                    {kernels::DrawSlice{.background = dividing_line, .rect = rect, .pixels = pixels}});
  const ValueScale scale = scale_for(*grey_inputs_.volume, grey_inputs_.window);
  const glm::dvec2 window = grey_inputs_.channels ? glm::dvec2(0, 1) : scale(grey_inputs_.window);
  const kernels::Stretch& stretch = stretch_.load(grey_inputs_.volume->stretch);
  for (const SliceView& view : slice_views(scene)) {
    const PixelRect part = view.rect.overlap(rect);
    if (part.empty()) continue;
    const double voxels_per_pixel = std::max(glm::length(view.to_plane[0]), glm::length(view.to_plane[1]));
    backend_.for_each(
        part.area(),
        {kernels::DrawSlice{.plane = plane_for(view.across.axis, scale),
                            .first = slice_axis(scene, view, 0, stretch),
                            .second = slice_axis(scene, view, 1, stretch),
                            .black = window.x,
                            .white = window.y,
                            .interpolates = !grey_inputs_.holds_labels,
                            .samples_a_side = static_cast<int>(
                                std::clamp(std::round(voxels_per_pixel), 1.0, most_samples_a_side)),
                            .cursor_half_width = static_cast<float>(std::ceil(view.text_height / 16) / 2),
                            .cursor_gap = static_cast<float>(view.text_height),
                            .background = ground,
                            .rect = part,
                            .pixels = pixels,
                            .has_colours = grey_inputs_.channels.has_value()}});
  }
}

void SliceRenderer::trace_contours(SurfaceCache& surfaces, const Scene& scene, const PixelRect& rect) {
  backend_.memory()->clear(marks_.reserve(rect.area()), rect.area() * sizeof(kernels::ContourMark));
  const std::vector<SliceView> views = slice_views(scene);
  if (views.empty()) return;
  for (const Contour& contour : contour_inputs_.contours) {
    std::array<kernels::CuttingPlane, 3> cuts{};
    std::ranges::transform(views, cuts.begin(), [&](const SliceView& view) {
      return cutting_plane(scene, view, contour.index_to_world, rect);
    });
    const kernels::Vec3<kernels::CuttingPlane> planes{cuts[0], cuts[1], cuts[2]};
    const auto pen_radius = static_cast<float>(std::max(views.front().text_height / 13, 0.6));
    surfaces.for_each_part(scene, contour.surface, [&](const DeviceMeshPart& part) {
      const uint32_t faces = std::min(part.faces.count, part.mesh.size.faces - part.faces.first);
      if (faces == 0) return;
      const kernels::DeviceMesh& mesh = part.mesh;
      uint8_t* const sides = vertex_sides_.reserve(mesh.size.vertices, mesh.size.vertices / 8);
      backend_.for_each(mesh.size.vertices, {kernels::FindSides{mesh.positions.data(), planes, sides}});
      backend_.for_each(faces, {kernels::TraceContours{mesh.positions.data(),
                                                       sides,
                                                       mesh.faces.data(),
                                                       part.faces.first,
                                                       planes,
                                                       pen_radius,
                                                       contour.colour,
                                                       {marks_.data(), rect}}});
    });
  }
}

void SliceRenderer::draw(SurfaceCache& surfaces, const Scene& scene, int top, int bottom, Colour* pixels) {
  const PixelRect rect = grey_inputs_.column.overlap({0, top, scene.width, bottom});
  if (rect.empty()) return;
  const bool has_greys = std::exchange(greys_rect_, {}) == rect;
  const bool has_marks = std::exchange(marks_rect_, {}) == rect;
  backend_.run([&] {
    if (!has_greys) {
      draw_greys(scene, rect);
      labels_.load(slice_labels(scene));
      if (scene.view().slices.is_fitted()) labels_.queue(backend_, rect, greys_.data());
    }
    if (!has_marks) trace_contours(surfaces, scene, rect);
    backend_.for_each(rect.area(), {kernels::OverlayContours{greys_.data(), marks_.data(),
                                                             static_cast<uint32_t>(rect.width()),
                                                             pixels + rect.left, scene.width}});
    // Magnified contours run through the labels' places.
    if (!scene.view().slices.is_fitted())
      labels_.queue(backend_, {0, rect.top, scene.width, rect.bottom}, pixels);
  });
  greys_rect_ = marks_rect_ = rect;
}

}  // namespace isolens
