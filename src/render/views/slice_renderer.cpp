#include "render/views/slice_renderer.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "kernels/shared/shade/flat_slice.h"
#include "render/marks/ink.h"
#include "render/marks/slice_labels.h"
#include "render/to_kernel.h"
#include "render/views/channel_planes.h"
#include "scene/views/framing.h"
#include "volume/large/picked_source.h"
#include "volume/slice_plane.h"

namespace isolens {
namespace {

using kernels::PixelRect;

Colour line_on(Colour ground) {
  return is_light(ground) ? Colour{0xc4, 0xc8, 0xd0} : Colour{0x33, 0x38, 0x44};
}

constexpr double most_samples_a_side = 4;
/// No label reaches this window, so all of them are black in it.
constexpr glm::dvec2 no_greys(0x1p60, 0x1p61);

bool holds_labels(const Scene& scene) {
  return std::ranges::any_of(scene.surfaces(),
                             [&](const Surface& surface) {
                               return surface.source == scene.slices().source &&
                                      surface.inside == Inside::label;
                             }) ||
         std::ranges::count(scene.label_maps(), scene.slices().source, &LabelMap::source) > 0;
}

glm::dvec3 cursor_in_even_coordinates(const Scene& scene) {
  return even_position(*scene.volume(scene.slices().source), slice_cursor(scene));
}

/// `which` is 0 or 1, for the first or the second of `axes_across`.
kernels::SliceAxis slice_axis(const Scene& scene, const SliceView& view, int which,
                              const kernels::Stretch& stretch) {
  if (view.is_oblique) return {};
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
  if (view.is_oblique) {
    const glm::dmat4 rows =
        glm::transpose(glm::inverse(view.volume->index_to_world * view.to_even) * index_to_world);
    return {to_form(rows[2]), to_form(rows[0]), to_form(rows[1]), view.rect.overlap(rect)};
  }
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
  return {to_form(rows[axis] - rows[3] * view.to_even[3][axis]), in_image(0), in_image(1),
          view.is_projection ? PixelRect{} : view.rect.overlap(rect)};
}

}  // namespace

bool SliceRenderer::choose(const Scene& scene, const DrawList& list, uint64_t mesh_generation) {
  const PixelRect column = slice_area(scene);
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
             std::ranges::any_of(scene.label_maps(),
                                 [&](const LabelMap& map) { return covers_slices(scene, map); }),
             area_of_panes(scene),
             column,
             blended_channels(scene),
             panel.follows_clip ? scene.clip_plane : std::nullopt,
             slice_ground(scene),
             overlay_sources(scene, list, label_maps_, true),
             detail_.plan(),
             detail_bytes(scene),
             scene.figure.lettering};
    contours = {list.contours, mesh_generation, volume,           slices.cursor,
                panel,         column,          greys.clip_plane, greys.panes};
    if (!panel.shows_contours) contours.contours.clear();
  }
  std::vector<Mark> marks = slice_marks(scene, list);
  if (greys == grey_inputs_ && contours == contour_inputs_ && marks == over_contours_) return false;
  over_contours_ = std::move(marks);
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
  planes_.clear();
  overlays_.reset();
  greys_.clear();
  labels_.clear();
  marks_.clear();
  vertex_sides_.clear();
  greys_rect_ = marks_rect_ = {};
}

std::shared_ptr<const Volume> SliceRenderer::patch_of(const VoxelRecipe& frame, const SliceView& view) {
  return detail_.patch(PatchKey::of(frame, view, grey_inputs_.detail_bytes));
}

void SliceRenderer::load_patch(Plane& plane, const SliceView& view, const ValueScale& scale) {
  const GreyInputs& inputs = grey_inputs_;
  const int axis = view.across.axis;
  const int first_frame =
      inputs.channels && !inputs.channels->empty() ? inputs.channels->front().frame : inputs.frame;
  // Until a plan is finished, it may lack the patch of one channel and have that of another.
  const std::shared_ptr<const Volume> first =
      view.is_projection ? whole_or_overview(inputs.volume) : patch_of({inputs.volume, first_frame}, view);
  plane.to_grid = glm::inverse(first->index_to_world) * inputs.volume->index_to_world;
  plane.grid = first->dims;
  const auto values_of = [&](int frame, const ValueScale& own) {
    if (view.is_projection) return projected_plane(*first, frame, axis, own);
    const std::shared_ptr<const Volume> patch =
        frame == first_frame ? first : patch_of({inputs.volume, frame}, view);
    const auto index =
        static_cast<int>(std::lround(view.index * plane.to_grid[axis][axis] + plane.to_grid[3][axis]));
    SlicePlane values =
        slice_plane(patch->index_to_world == first->index_to_world ? *patch : *first, 0, axis, index, own);
    if (patch->index_to_world != first->index_to_world) std::ranges::fill(values.values, 0);
    return values;
  };
  plane.index.reset();
  plane.values.upload(inputs.channels ? blended_planes(*first, *inputs.channels, axis, values_of)
                                      : values_of(inputs.frame, scale).values);
}

const SliceRenderer::Plane* SliceRenderer::plane_for(size_t slot, const SliceView& view,
                                                     const ValueScale& scale) {
  if (view.is_oblique) return nullptr;
  const GreyInputs& inputs = grey_inputs_;
  const int axis = view.across.axis;
  const bool is_projected = view.is_projection;
  const int index = is_projected ? Plane::projection : view.index;
  while (planes_.size() <= slot) planes_.emplace_back(backend_.memory());
  Plane& plane = planes_[slot];
  if (inputs.volume->follows_view) {
    load_patch(plane, view, scale);
  } else if (plane.axis != axis || plane.index != index || plane.scale != scale) {
    plane.axis = axis;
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
  return &plane;
}

std::vector<kernels::SliceOverlays> SliceRenderer::load_overlays(std::span<const SliceView> views) {
  const GreyInputs& inputs = grey_inputs_;
  std::vector<OverlaySource> sources = inputs.overlays;
  // An oblique slice has no plane of voxels, and reads its greys from the volume.
  if (inputs.clip_plane) {
    sources.insert(sources.begin(), {kernels::SliceOverlay::Kind::greys,
                                     {inputs.volume, inputs.revision, inputs.frame,
                                      inputs.is_covered ? no_greys : inputs.window}});
  }
  std::vector<glm::dmat4> to_world;
  for (const SliceView& view : views) to_world.push_back(inputs.volume->index_to_world * view.to_even);
  if (!overlays_) overlays_.emplace(backend_.memory(), label_maps_);
  const double line_width = views.empty() ? 1 : std::max(views.front().text_height / 8, 1.0);
  std::vector<kernels::SliceOverlays> loaded = overlays_->load(
      sources, to_world, static_cast<float>(line_width), [&](const HeatDraw& values, size_t slice) {
        // A projection shows no overlay, and has none in the plan.
        return views[slice].is_projection
                   ? loaded_box(*whole_or_overview(values.volume), values.frame, {.dims = glm::ivec3(2)}, {})
                   : patch_of({values.volume, values.frame}, views[slice]);
      });
  for (size_t place = 0; place < views.size(); ++place) {
    kernels::SliceOverlays& own = loaded[place];
    if (inputs.clip_plane && !views[place].is_oblique) own = {own.all + 1, own.count - 1};
    if (views[place].is_projection) own = {};
  }
  return loaded;
}

void SliceRenderer::draw_greys(const Scene& scene, const PixelRect& rect) {
  const kernels::PixelGrid<Colour> pixels{greys_.reserve(rect.area()), rect};
  // With no voxels the kernel fills in the background.
  backend_.for_each(rect.area(), {kernels::DrawSlice{.background = has_camera_view(scene.view())
                                                                       ? line_on(grey_inputs_.ground)
                                                                       : grey_inputs_.ground,
                                                     .rect = rect,
                                                     .pixels = pixels}});
  const ValueScale scale = scale_for(*grey_inputs_.volume, grey_inputs_.window);
  glm::dvec2 window = grey_inputs_.channels ? glm::dvec2(0, 1) : scale(grey_inputs_.window);
  if (grey_inputs_.is_covered) window = no_greys;
  const kernels::Stretch& stretch = stretch_.load(grey_inputs_.volume->stretch);
  const std::vector<SliceView> views = slice_views(scene);
  const std::vector<kernels::SliceOverlays> overlays = load_overlays(views);
  const SlicePanel& panel = grey_inputs_.panel;
  const bool has_crosshair = panel.shows_crosshair && panel.layout != SliceLayout::mosaic;
  for (size_t place = 0; place < views.size(); ++place) {
    const SliceView& view = views[place];
    const PixelRect part = view.rect.overlap(rect);
    if (part.empty()) continue;
    const Plane* const plane = plane_for(place, view, scale);
    std::array axes{slice_axis(scene, view, 0, stretch), slice_axis(scene, view, 1, stretch)};
    glm::dvec3 to_own_voxels(1);
    for (int which = 0; which < 2 && plane != nullptr && grey_inputs_.volume->follows_view; ++which) {
      const int axis = axes_across(view.across.axis)[which];
      const glm::dvec3 row = glm::transpose(view.to_plane)[which] * plane->to_grid[axis][axis];
      axes[which].count = plane->grid[axis];
      axes[which].place = to_form({row.x, row.y, 0, row.z + plane->to_grid[3][axis]});
      to_own_voxels[which] = plane->to_grid[axis][axis];
    }
    const double voxels_per_pixel = std::max(glm::length(view.to_plane[0] * to_own_voxels),
                                             glm::length(view.to_plane[1] * to_own_voxels));
    backend_.for_each(
        part.area(),
        {kernels::DrawSlice{
            .plane = plane != nullptr ? plane->values.data() : nullptr,
            .first = axes[0],
            .second = axes[1],
            .black = window.x,
            .white = window.y,
            .interpolates = !grey_inputs_.holds_labels,
            .samples_a_side =
                static_cast<int>(std::clamp(std::round(voxels_per_pixel), 1.0, most_samples_a_side)),
            .cursor_half_width = has_crosshair ? static_cast<float>(std::ceil(view.text_height / 16) / 2) : 0,
            .cursor_gap = static_cast<float>(view.text_height),
            .background = grey_inputs_.ground,
            .rect = part,
            .pixels = pixels,
            .has_colours = grey_inputs_.channels.has_value(),
            .overlays = overlays[place]}});
  }
}

void SliceRenderer::trace_contours(SurfaceCache& surfaces, const Scene& scene, const PixelRect& rect) {
  backend_.memory()->clear(marks_.reserve(rect.area()), rect.area() * sizeof(kernels::ContourMark));
  const std::vector<SliceView> views = slice_views(scene);
  if (views.empty()) return;
  for (const Contour& contour : contour_inputs_.contours) {
    // The kernels take three planes at a time.
    std::vector<kernels::CuttingPlane> cuts((views.size() + 2) / 3 * 3);
    std::ranges::transform(views, cuts.begin(), [&](const SliceView& view) {
      return cutting_plane(scene, view, contour.index_to_world, rect);
    });
    const auto pen_radius = static_cast<float>(std::max(views.front().text_height / 13, 0.6));
    surfaces.for_each_part(scene, contour.surface, [&](const DeviceMeshPart& part) {
      const uint32_t faces = std::min(part.faces.count, part.mesh.size.faces - part.faces.first);
      if (faces == 0) return;
      const kernels::DeviceMesh& mesh = part.mesh;
      uint8_t* const sides = vertex_sides_.reserve(mesh.size.vertices, mesh.size.vertices / 8);
      for (size_t first = 0; first < cuts.size(); first += 3) {
        const kernels::Vec3<kernels::CuttingPlane> planes{cuts[first], cuts[first + 1], cuts[first + 2]};
        backend_.for_each(mesh.size.vertices, {kernels::FindSides{mesh.positions.data(), planes, sides}});
        backend_.for_each(faces, {kernels::TraceContours{mesh.positions.data(),
                                                         sides,
                                                         mesh.faces.data(),
                                                         part.faces.first,
                                                         planes,
                                                         pen_radius,
                                                         contour.colour,
                                                         {marks_.data(), rect}}});
      }
    });
  }
}

void SliceRenderer::draw(SurfaceCache& surfaces, const Scene& scene, int top, int bottom, Colour* pixels) {
  const PixelRect rect = grey_inputs_.column.overlap({0, top, scene.width, bottom});
  if (rect.empty()) return;
  const PixelRect camera = view_rect(scene);
  marks_over_contours_.load(over_contours_);
  const bool has_greys = std::exchange(greys_rect_, {}) == rect;
  const bool has_marks = std::exchange(marks_rect_, {}) == rect;
  backend_.run([&] {
    if (!has_greys) {
      draw_greys(scene, rect);
      labels_.load(slice_labels(scene));
      if (scene.view().slices.is_fitted()) labels_.queue(backend_, rect, greys_.data());
    }
    if (!has_marks) trace_contours(surfaces, scene, rect);
    backend_.for_each(rect.area(),
                      {kernels::OverlayContours{greys_.data(),
                                                marks_.data(),
                                                static_cast<uint32_t>(rect.width()),
                                                pixels + rect.left,
                                                scene.width,
                                                {camera.left - rect.left, camera.top - top,
                                                 camera.right - rect.left, camera.bottom - top}}});
    // Magnified contours run through the labels' places.
    if (!scene.view().slices.is_fitted())
      labels_.queue(backend_, {0, rect.top, scene.width, rect.bottom}, pixels);
    marks_over_contours_.queue(scene.width, top, bottom, pixels);
  });
  greys_rect_ = marks_rect_ = rect;
}

}  // namespace isolens
