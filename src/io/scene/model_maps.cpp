#include "io/scene/model_maps.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "io/derive/derived_volume.h"
#include "scene/figure/world_lines.h"

namespace isolens {
namespace {

/// Its user has not said what part of it they want, and it still lies where its crystal does.
bool may_expand(const Volume& volume) {
  return volume.crystal && volume.quantity == Quantity::crystal_density && !volume.source.empty() &&
         std::ranges::none_of(std::array{"expand", "supercell", "derive", "turn", "move"},
                              [&](const char* flag) { return volume.read_options.contains(flag); });
}

bool holds_atoms(const Volume& map, const Volume& model) {
  const glm::dmat4 to_index = glm::inverse(map.index_to_world);
  return std::ranges::all_of(model.atoms, [&](const Atom& atom) {
    const glm::dvec3 index = to_index * glm::dvec4(atom.position, 1);
    return index == glm::clamp(index, glm::dvec3(1), glm::dvec3(map.dims - 2));
  });
}

/// Even a map that holds the whole model is expanded, since its sigmas count from the whole cell. This
/// returns null if such a map is too little of its crystal for that.
std::shared_ptr<const Volume> box_around(const Volume& map, const Volume& model, const std::string& box,
                                         const Progress& progress) {
  const bool is_needed = !holds_atoms(map, model);
  try {
    const std::shared_ptr<const Volume> expanded = expanded_volume(map, box, progress);
    return is_needed || !expanded->has_mask ? expanded : nullptr;
  } catch (const InputError&) {
    if (is_needed) throw;
    return nullptr;
  }
}

/// A level that nobody has chosen yet becomes the one at which models are usually judged.
void start_at_usual_level(Scene& scene, SourceId source, const Volume& stored) {
  const std::vector<SuggestedSurface> suggested = stored.suggested_surfaces();
  for (Surface& surface : scene.surfaces()) {
    if (surface.source != source || surface.level != suggested.front().level) continue;
    const Spread spread = scene.volume(source)->cell_spreads.at(surface.frame);
    if (suggested.size() == 1) surface.level = spread.mean + 1.5 * spread.deviation;
  }
}

void replace_map(Scene& scene, SceneSource& source, std::shared_ptr<const Volume> expanded) {
  source.volume = std::move(expanded);
  if (scene.slices().source == source.id) slice_afresh(scene, source.id);
}

}  // namespace

void cover_model(Scene& scene, const Progress& progress) {
  const auto model = std::ranges::find_if(
      scene.sources, [](const SceneSource& source) { return source.volume->structure != nullptr; });
  if (model == scene.sources.end()) return;
  // The model's own grid already has a margin around its atoms.
  const WorldBox box = box_of_sources({.sources = {*model}});
  const glm::dvec3 low = glm::floor(box.low);
  const glm::dvec3 high = glm::ceil(box.high);
  for (SceneSource& source : scene.sources) {
    if (!may_expand(*source.volume)) continue;
    const std::shared_ptr<const Volume> stored = source.volume;
    const auto expanded =
        box_around(*stored, *model->volume,
                   fmt::format("{},{},{},{},{},{}", low.x, low.y, low.z, high.x, high.y, high.z), progress);
    if (!expanded) continue;
    replace_map(scene, source, expanded);
    start_at_usual_level(scene, source.id, *stored);
    scene.wrap &=
        std::ranges::any_of(scene.sources, [](const SceneSource& any) { return any.volume->is_periodic; });
  }
}

void fill_cells(Scene& scene, const Progress& progress) {
  for (SceneSource& source : scene.sources) {
    const Volume& volume = *source.volume;
    if (may_expand(volume) && glm::any(glm::lessThan(volume.dims, volume.crystal->sampling)))
      replace_map(scene, source, expanded_volume(volume, "cell", progress));
  }
}

void check_added_model(const Volume& added, bool is_subject) {
  if (added.structure && !is_subject)
    throw InputError(added.source, "it is an atomic model, which has no values to show");
}

}  // namespace isolens
