#include "gui/session/rendering_edits.h"

#include <algorithm>
#include <numeric>

#include "gui/session/scene_queries.h"
#include "gui/session/session.h"
#include "scene/renderings.h"
#include "scene/sources.h"

namespace isolens::gui {
namespace {

/// The numbers of labels are no densities, and a heat map belongs over a scan, so a scan comes before both.
SourceId source_to_render(const Scene& scene) {
  const auto unfitness = [&](const SceneSource& source) {
    if (source.volume->structure) return 3;
    if (has_label_map_of(scene, source.id)) return 2;
    return std::ranges::count(scene.heat_maps(), source.id, &HeatMap::source) > 0 ? 1 : 0;
  };
  return std::ranges::min_element(scene.sources, {}, unfitness)->id;
}

/// They are cropped as the rendering of their volume is.
void add_first_surfaces(Scene& scene) {
  const SourceId first = scene.first_grid();
  if (first == scene.sources.front().id) {
    set_first_surfaces(scene, scene.slices().source == first ? sliced_frame(scene) : 0, Defaults::window);
  } else {
    add_suggested_surfaces(scene, first, Defaults::window);
  }
  for (const VolumeRendering& rendering : scene.renderings()) {
    for (Surface& surface : scene.surfaces())
      surface.crop = rendering.source == first ? rendering.crop : surface.crop;
  }
}

}  // namespace

Shown what_is_shown(const Scene& scene) {
  if (std::ranges::none_of(scene.renderings(), &VolumeRendering::visible)) return Shown::surfaces;
  const bool shows_meshes = std::ranges::any_of(scene.surfaces(), &Surface::visible) ||
                            std::ranges::any_of(scene.label_maps(), &LabelMap::visible);
  return shows_meshes ? Shown::both : Shown::volume;
}

std::optional<size_t> surface_to_edit(const Session& session) {
  return what_is_shown(session.scene) == Shown::volume ? std::nullopt : session.selected();
}

void show(Scene& scene, Shown shown) {
  if (shown != Shown::surfaces && scene.renderings().empty()) add_renderings(scene, source_to_render(scene));
  if (shown != Shown::volume && !has_meshes(scene)) add_first_surfaces(scene);
  // Those that the user has hidden one by one stay hidden while any of their kind shows.
  const auto set_visible = [](auto& items, bool is_wanted) {
    if (std::ranges::any_of(items, [](const auto& item) { return item.visible; }) == is_wanted) return;
    for (auto& item : items) item.visible = is_wanted;
  };
  set_visible(scene.surfaces(), shown != Shown::volume);
  set_visible(scene.label_maps(), shown != Shown::volume);
  set_visible(scene.renderings(), shown != Shown::surfaces);

  // A surface that wraps the voxels would hide them, so it is translucent for as long as they show.
  constexpr double see_through = 0.22;
  for (Surface& surface : scene.surfaces()) {
    const auto is_wrapped = [&](const VolumeRendering& rendering) {
      const glm::dvec2 span = span_of(rendering.transfer);
      return rendering.source == surface.source &&
             (surface.inside != Inside::above || surface.level < std::midpoint(span.x, span.y) || span.x < 0);
    };
    if (shown == Shown::both && surface.opacity == 1 && std::ranges::any_of(scene.renderings(), is_wrapped))
      surface.opacity = see_through;
    if (shown == Shown::surfaces && surface.opacity == see_through) surface.opacity = 1;
  }
}

void add_renderings(Scene& scene, SourceId source) {
  const Volume& volume = *scene.volume(source);
  const bool is_overlay = !scene.renderings().empty();
  VolumeRendering model{.source = source,
                        .mode = is_overlay ? scene.renderings().front().mode : VolumeMode::composite,
                        .light = is_overlay || has_channels_to_blend(volume)
                                     ? VolumeLight::none
                                     : (volume.follows_view ? VolumeLight::gradient : VolumeLight::shadows)};
  if (const auto surface = std::ranges::find(scene.surfaces(), source, &Surface::source);
      surface != scene.surfaces().end()) {
    model.frame = surface->frame;
    model.crop = surface->crop;
  }
  for (VolumeRendering& rendering : renderings_like(volume, model)) {
    if (is_overlay && !has_channels_to_blend(volume)) rendering.transfer.clear();
    if (scene.renderings().size() < kernels::max_volumes) scene.items.add(std::move(rendering));
  }
  choose_missing_transfers(scene);
}

void set_mode(Scene& scene, VolumeMode mode) {
  for (VolumeRendering& rendering : scene.renderings()) {
    if (rendering.mode == mode) continue;
    const Colour own = rendering.transfer.back().colour;
    rendering.mode = mode;
    rendering.transfer.clear();
    choose_missing_transfers(scene);
    if (shows_channels(scene, rendering.source)) tint(rendering.transfer, own);
  }
}

}  // namespace isolens::gui
