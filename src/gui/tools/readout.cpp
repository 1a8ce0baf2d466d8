#include "gui/tools/readout.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

#include "base/errors.h"
#include "gui/common/text.h"
#include "gui/session/label_edits.h"
#include "gui/tools/pointed_label.h"
#include "gui/tools/pointed_voxel.h"
#include "gui/window/picture_points.h"
#include "gui/window/window.h"
#include "kernels/shared/filters/sample_voxels.h"
#include "scene/coordinates.h"
#include "scene/renderings.h"
#include "scene/views/slice_layout.h"
#include "volume/large/pyramid.h"
#include "volume/unit_symbol.h"

namespace isolens::gui {
namespace {

/// Finding the surface costs about as much as rasterizing it. When that is slow, the pointer must rest first,
/// so that a drag does not begin behind such a search.
constexpr double quick_milliseconds = 30;
constexpr double rest_seconds = 0.12;

/// Gives enough digits for a tenth of a voxel.
std::string format_position(const Scene& scene, const Volume& volume, const glm::dvec3& in_world) {
  const glm::dvec3 world = shown_position(scene, in_world);
  const auto decimals = static_cast<int>(std::ceil(0.99 - std::log10(smallest_spacing(volume))));
  const auto number = [&](double value) {
    return decimals > 6 || decimals < -6 ? format_number(value, 4)
                                         : fmt::format("{:.{}f}", value, std::max(decimals, 0));
  };
  std::string text = fmt::format("{}, {}, {}", number(world.x), number(world.y), number(world.z));
  for (const std::string& word : {printable(unit_symbol(volume)), std::string(coordinates_name(scene))}) {
    if (!word.empty()) text += " " + word;
  }
  return text;
}

/// A voxel reaches half a step from its centre, and rounding may put a picked point slightly beyond that.
constexpr double voxel_reach = 0.51;

bool is_in_volume(const Volume& volume, const glm::dvec3& position) {
  return glm::all(glm::lessThanEqual(glm::abs(position - glm::dvec3(nearest_voxel(volume, position))),
                                     glm::dvec3(voxel_reach)));
}

/// Channels that are shown together are each read out under their names.
std::string values_at(const Scene& scene, SourceId source, int frame, const glm::ivec3& voxel) {
  const Volume& volume = *scene.volume(source);
  std::string text;
  for (const VolumeRendering& rendering : scene.renderings()) {
    if (rendering.source != source || !rendering.visible || !shows_channels(scene, source)) continue;
    const bool is_at_hand = volume.is_large()
                                ? !volume.loaded_frame(frame) || volume.loaded_frame(rendering.frame)
                                : volume.loaded_frame(rendering.frame).has_value();
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ",
                        printable(channel_title(volume, volume.frame_id(rendering.frame).channel)),
                        is_at_hand ? format_number(volume.value_at(rendering.frame, voxel)) : "…");
  }
  return text.empty() ? format_number(volume.value_at(frame, voxel)) : text;
}

Readout::Reading reading_at(const Scene& scene, SourceId source, int frame, const glm::ivec3& voxel,
                            const glm::dvec3& world) {
  const Volume& volume = *scene.volume(source);
  return {fmt::format("{}, {}, {}", voxel.x, voxel.y, voxel.z), format_position(scene, volume, world),
          values_at(scene, source, frame, voxel), scene.sources.size() > 1 ? printable(volume.name) : ""};
}

/// These follow the slice's own value.
std::string heat_values_at(const Scene& scene, const glm::dvec3& world) {
  std::string text;
  for (const HeatMap& heat : scene.heat_maps()) {
    const Volume& volume = *scene.volume(heat.source);
    const glm::dvec3 position = voxel_position(volume, world);
    if (heat.visible && volume.loaded_frame(heat.frame) && is_in_volume(volume, position))
      text += ", map " + format_number(volume.value_at(heat.frame, nearest_voxel(volume, position)), 4);
  }
  return text;
}

/// The voxel that a projection shows.
glm::ivec3 greatest_along(const Volume& volume, int frame, int axis, glm::ivec3 voxel) {
  glm::ivec3 greatest = voxel;
  for (voxel[axis] = 0; voxel[axis] < volume.dims[axis]; ++voxel[axis]) {
    const double best = volume.value_at(frame, greatest);
    if (volume.value_at(frame, voxel) > best || std::isnan(best)) greatest = voxel;
  }
  return greatest;
}

std::optional<Readout::Reading> with_label(std::optional<Readout::Reading> reading, const PointedView& view,
                                           const glm::dvec3& world) {
  if (const auto label = reading ? pointed_label(view, world) : std::nullopt; reading && label) {
    const LabelMap& map = view.alone.label_maps()[label->map];
    reading->label = label_title(*view.alone.volume(map.source), map, label->key);
  }
  return reading;
}

std::optional<Readout::Reading> slice_reading(const PointedView& pointed, int frame) {
  const Scene& scene = pointed.alone;
  const Volume& volume = *scene.volume(scene.slices().source);
  const std::optional<SliceView> view = slice_view_at(scene, pointed.point);
  if (!view || !is_in_volume(volume, view->voxel_at(pointed.point))) return std::nullopt;
  glm::ivec3 voxel = nearest_voxel(volume, view->voxel_at(pointed.point));
  if (view->is_projection && volume.is_large()) return std::nullopt;
  if (view->is_projection) voxel = greatest_along(volume, frame, view->across.axis, voxel);
  Readout::Reading reading =
      reading_at(scene, scene.slices().source, frame, voxel, world_position(volume, voxel));
  if (view->is_projection) return reading;
  const glm::dvec3 world = world_at(*view, pointed.point);
  reading.value += heat_values_at(scene, world);
  return with_label(reading, pointed, world);
}

/// How far the value at a point is from the surface's level, as a share of its volume's range.
double miss_of(const Scene& scene, const Surface& surface, const glm::dvec3& world) {
  const std::shared_ptr<const Volume> held = whole_or_overview(scene.volume(surface.source));
  const Volume& volume = *held;
  const glm::vec3 position = voxel_position(volume, world);
  const Statistics range = volume.statistics(surface.frame);
  const FrameVoxels frame = volume.load_frame(surface.frame);
  const double value =
      kernels::interpolated_value(frame.voxels(), {position.x, position.y, position.z}, false);
  const double miss = std::abs(value - surface.level) / (range.max - range.min);
  return surface.visible && surface.inside != Inside::label && std::isfinite(miss) ? miss : HUGE_VAL;
}

double opacity_at(const Scene& scene, const VolumeRendering& rendering, const glm::dvec3& world) {
  const Volume& volume = *scene.volume(rendering.source);
  const glm::dvec3 position = voxel_position(volume, world);
  if (!rendering.visible || !is_in_volume(volume, position)) return 0;
  const double value = volume.value_at(rendering.frame, nearest_voxel(volume, position));
  return std::isnan(value) ? 0 : transfer_at(rendering.transfer, value).opacity;
}

/// Reads the volume whose level the point lies on, or else the last that is rendered there. Failing that, it
/// reads the sliced volume where that reaches, and otherwise another.
std::optional<Readout::Reading> surface_reading(const Scene& scene, const glm::dvec3& world) {
  std::vector<std::pair<SourceId, int>> sources{{scene.slices().source, sliced_frame(scene)}};
  for (const VolumeRendering& rendering : scene.renderings())
    sources.insert(opacity_at(scene, rendering, world) > 0 ? sources.begin() : sources.end(),
                   {rendering.source, rendering.frame});
  for (const LabelMap& map : scene.label_maps()) sources.emplace_back(map.source, map.frame);
  double least_miss = 0.01;
  for (const Surface& surface : scene.surfaces()) {
    sources.emplace_back(surface.source, surface.frame);
    if (const double miss = scene.sources.size() > 1 ? miss_of(scene, surface, world) : HUGE_VAL;
        miss < least_miss) {
      least_miss = miss;
      sources.insert(sources.begin(), {surface.source, surface.frame});
    }
  }
  for (const auto& [source, frame] : sources) {
    const Volume& volume = *scene.volume(source);
    const glm::dvec3 position = voxel_position(volume, world);
    if (is_in_volume(volume, position))
      return reading_at(scene, source, frame, voxel_under_surface(scene, source, frame, position), world);
  }
  return std::nullopt;
}

}  // namespace

void Readout::take(const std::optional<Reading>& reading) {
  if (reading) {
    reading_ = reading;
  } else if (reading_) {
    reading_->is_current = false;
  }
}

void Readout::take_answer() {
  if (!is_ready(answer_)) return;
  token_.reset();
  try {
    const std::optional<Reading> reading = std::exchange(answer_, {}).get();
    if (asked_) take(reading);
  } catch (const kernels::BackendError&) {
    // The picture reports such trouble, and a pointer that merely passes should not.
    reading_.reset();
  } catch (const InputError&) {
    reading_.reset();
  } catch (const std::bad_alloc&) {
    reading_.reset();
  }
}

void Readout::ask(Workspace& workspace, glm::ivec2 pixel, const PointedView& view) {
  const LivePicture::Shown& shown = *workspace.picture.shown();
  if (std::exchange(pixel_, pixel) != pixel) arrival_time_ = seconds_now();
  // A surface in slabs would have to be extracted all over again.
  if (asked_ == pixel || answer_.valid() || ImGui::IsAnyMouseDown() || workspace.picture.is_busy() ||
      workspace.session.is_playing || (shown.is_streamed && !view.is_on_slices))
    return;
  token_ = workspace.jobs.running.start();
  const double due = arrival_time_ + (shown.milliseconds.raster > quick_milliseconds ? rest_seconds : 0);
  if (seconds_now() < due) {
    workspace.chrome.redraws.redraw_at(due);
    return;
  }
  asked_ = pixel;
  answer_ = workspace.picture.worker().submit(
      [scene = scene_, pixel, view](app::Engine& engine) -> std::optional<Reading> {
        if (view.is_on_slices) return slice_reading(view, sliced_frame(scene));
        const std::optional<glm::dvec3> world = engine.pipeline().pick(scene, pixel);
        return world ? with_label(surface_reading(view.alone, *world), view, *world) : std::nullopt;
      });
}

const std::optional<Readout::Reading>& Readout::follow_pointer(Workspace& workspace) {
  if (!answer_.valid()) token_.reset();
  const auto& shown = workspace.picture.shown();
  const Placement placement = picture_placement(workspace);
  const bool is_over_picture = shown && ImGui::IsMousePosValid() &&
                               !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup) &&
                               placement.pixel_at(in_pixels(ImGui::GetIO().MousePos));
  if (!is_over_picture || shown->scene != scene_ || shown->revision != revision_) {
    const bool had_picture = !scene_.sources.empty();
    scene_ = is_over_picture ? shown->scene : Scene();
    revision_ = shown ? shown->revision : 0;
    reading_.reset();
    asked_.reset();
    pointer_at_change_ =
        is_over_picture && had_picture ? std::optional(in_pixels(ImGui::GetIO().MousePos)) : std::nullopt;
  }
  take_answer();
  if (!is_over_picture) return reading_;

  const glm::dvec2 point = pointer_in_image(placement);
  const std::optional<PointedView> view = pointed_view(scene_, point);
  if (!view) {
    asked_.reset();
    take(std::nullopt);
    return reading_;
  }
  // A frame that is not in memory is read on the render thread.
  const std::optional<FrameVoxels> sliced =
      view->is_on_slices ? scene_.volume(scene_.slices().source)->loaded_frame(sliced_frame(scene_))
                         : std::nullopt;
  if (sliced) {
    asked_.reset();
    take(slice_reading(*view, sliced_frame(scene_)));
  } else if (view->is_on_slices || pointer_at_change_ != in_pixels(ImGui::GetIO().MousePos)) {
    ask(workspace, point, *view);
  }
  return reading_;
}

}  // namespace isolens::gui
