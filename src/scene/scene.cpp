#include "scene/scene.h"

#include <algorithm>
#include <stdexcept>
#include <unordered_set>
#include <utility>

#include "scene/sources.h"
#include "scene/surface_points.h"

namespace isolens {

size_t Scene::source_index(SourceId id) const {
  const auto found = std::ranges::find(sources, id, &SceneSource::id);
  if (found == sources.end()) throw std::out_of_range("the scene has no such source");
  return static_cast<size_t>(found - sources.begin());
}

SourceId Scene::first_grid() const {
  const auto found =
      std::ranges::find_if(sources, [](const SceneSource& source) { return !source.volume->structure; });
  return found != sources.end() ? found->id : sources.empty() ? SourceId{} : sources.front().id;
}

uint64_t Scene::revision() const {
  uint64_t sum = 0;
  for (const SceneSource& source : sources) sum += source.volume->revision();
  return sum;
}

Scene make_scene(std::shared_ptr<const Volume> volume) {
  Scene scene{.wrap = volume->is_periodic, .look = first_look};
  Camera& camera = scene.camera();
  camera.azimuth = volume->suggested_view.azimuth;
  camera.elevation = volume->suggested_view.elevation;
  camera.roll = volume->suggested_view.roll;
  camera.zoom = volume->suggested_zoom;
  scene.model().visible = true;
  scene.model().shows_cell = scene.model().bonds_across = volume->repeats != glm::ivec3(1);
  const bool is_molecule = !volume->atoms.empty() && !volume->is_periodic && !volume->structure;
  const SourceId source = add_source(scene, std::move(volume));
  set_first_surfaces(scene);
  slice_afresh(scene, source);
  if (is_molecule && camera.zoom == 1) camera.zoom = zoom_for_molecule(scene);
  return scene;
}

void remove_item(Scene& scene, ItemId id) {
  scene.items.for_each_list([&]<class Kind>(std::vector<Kind>& list) {
    const auto found = std::ranges::find(list, id, &Item::id);
    if (found != list.end() && !(Kind::kind.is_built_in && found == list.begin())) list.erase(found);
  });
  forget_removed_items(scene);
}

void forget_removed_items(Scene& scene) {
  std::unordered_set<ItemId> present;
  scene.items.for_each_list([&](const auto& list) {
    for (const Item& item : list) present.insert(item.id);
  });
  for (View& view : scene.views) std::erase_if(view.hidden, [&](ItemId id) { return !present.contains(id); });
  for (Keyframe& keyframe : scene.keyframes())
    std::erase_if(keyframe.values, [&](const KeyedValue& keyed) {
      return keyed.item != ItemId::none && !present.contains(keyed.item);
    });
}

std::optional<size_t> mirror_of(const Scene& scene, size_t surface) {
  const Surface& one = scene.surfaces()[surface];
  if (one.inside == Inside::label) return std::nullopt;
  const auto mirror = std::ranges::find_if(scene.surfaces(), [&](const Surface& other) {
    return other.source == one.source && other.frame == one.frame && other.level == -one.level &&
           other.inside == (one.inside == Inside::above ? Inside::below : Inside::above);
  });
  if (mirror == scene.surfaces().end()) return std::nullopt;
  return static_cast<size_t>(mirror - scene.surfaces().begin());
}

bool is_opaque(const Scene& scene) {
  constexpr auto draws_only_surfaces = [](const Scene& all) {
    return std::ranges::all_of(
        all.views, [&](const View& view) { return view.mode.value_or(all.mode) == DrawMode::surface; });
  };
  bool opaque = scene.compositor == Compositor::alpha;
  scene.items.for_each_list([&]<class Kind>(const std::vector<Kind>& list) {
    if constexpr (std::is_same_v<Kind, Surface>) {
      opaque &= std::ranges::none_of(list, [&](const Surface& surface) {
        return surface.opacity < 1 && surface.visible && is_in_a_view(scene, surface) &&
               !(is_wire(scene, surface) && draws_only_surfaces(scene));
      });
    } else if constexpr (requires(Kind item) { item.opacity; }) {
      opaque &= std::ranges::none_of(list, [&](const Kind& item) {
        return item.opacity < 1 && item.visible && is_in_a_view(scene, item);
      });
    }
  });
  for (const LabelMap& map : scene.label_maps()) {
    if (map.visible && is_in_a_view(scene, map))
      opaque &= std::ranges::none_of(*map.looks, [](const auto& entry) { return entry.second.opacity < 1; });
  }
  return opaque;
}

int layer_count(const Scene& scene) {
  // Eight layers hold the fronts and backs of four nested surfaces.
  constexpr int usual = 8;
  // A map has about this many folds in front of its model, and so has a head in front of its labels.
  constexpr int around_contents = 24;
  if (scene.layers) return *scene.layers;
  const bool has_contents =
      !scene.label_maps().empty() || std::ranges::any_of(scene.sources, [](const SceneSource& source) {
        return source.volume->structure != nullptr;
      });
  const int when_clear = has_contents && !scene.surfaces().empty() ? around_contents : usual;
  if (scene.inspection != Inspection::none) return std::max(when_clear, scene.inspected_layer + 1);
  return is_opaque(scene) ? 1 : when_clear;
}

BoundingSphere bounding_sphere(const Scene& scene) { return sphere_around(corners_of_sources(scene)); }

std::vector<glm::dvec3> corners_of_sources(const Scene& scene) {
  std::vector<glm::dvec3> corners;
  for (const auto& [id, volume] : scene.sources) {
    const glm::ivec3 last = volume->dims - (scene.wraps(*volume) ? 0 : 1);
    for (int corner = 0; corner < 8; ++corner) {
      const glm::ivec3 index = glm::ivec3(corner & 1, (corner >> 1) & 1, corner >> 2) * last;
      corners.emplace_back(volume->index_to_world * glm::dvec4(index, 1));
    }
  }
  return corners;
}

}  // namespace isolens
