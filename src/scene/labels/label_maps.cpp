#include "scene/labels/label_maps.h"

#include "scene/shown_voxels.h"
#include "volume/distinct_colours.h"
#include "volume/labels/label_guess.h"
#include "volume/positions.h"
#include "volume/value_survey.h"

namespace isolens {
namespace {

const LabelLook& look_in(const LabelLooks& looks, const LabelKey& label) {
  static const LabelLook plain;
  const auto found = looks.find(label);
  return found == looks.end() ? plain : found->second;
}

/// Returns the id of the nearest voxel's label that `is_shown` accepts, and its distance in voxels.
template <class IsShown>
std::optional<std::pair<double, int64_t>> nearest_label(const LabelIndex& index, const glm::dvec3& voxel,
                                                        int reach, IsShown is_shown) {
  const glm::ivec3 middle = glm::floor(glm::clamp(voxel, -0x1p30, 0x1p30) + 0.5);
  const int side = 2 * reach + 1;
  std::optional<std::pair<double, int64_t>> nearest;
  for (int step = 0; step < side * side * side; ++step) {
    const glm::ivec3 other = middle + glm::ivec3(step % side, step / side % side, step / side / side) - reach;
    const LabelRegion* const region = index.find_code(index.code_at(other));
    if (region == nullptr || !is_shown(region->id)) continue;
    const std::pair found(glm::distance(glm::dvec3(other), voxel), region->id);
    nearest = std::min(nearest.value_or(found), found);
  }
  return nearest;
}

}  // namespace

bool is_mask(const Volume& volume) {
  if (volume.is_large()) return is_mask(volume.for_guesses());
  const Statistics values = volume.statistics();
  if (values.min != 0 || values.max != std::floor(values.max)) return false;
  const FrameVoxels frame = volume.load_frame(0);
  const SortedValues survey = take_survey(frame.voxels(), values).values;
  return std::ranges::all_of(survey, [&](double value) { return value == 0 || value == values.max; });
}

LabelMap new_label_map(const Scene& scene, SourceId source, int frame, Defaults defaults) {
  const bool is_for_window = defaults == Defaults::window;
  LabelLooks looks = scene.volume(source)->label_table;
  for (auto& [label, look] : looks) {
    if (!is_for_window) look.colour.reset();
  }
  std::erase_if(looks, [](const auto& entry) { return entry.second == LabelLook(); });
  return {.source = source,
          .frame = frame,
          .style = is_for_window ? LabelStyle::smooth : LabelStyle::exact,
          .looks = SharedValue(std::move(looks))};
}

std::string_view label_name(const VolumeInfo& volume, const LabelMap& map, const LabelKey& label) {
  const std::string& own = look_in(*map.looks, label).name;
  return own.empty() ? look_in(volume.segments, label).name : own;
}

LabelColours::LabelColours(const Volume& volume, const LabelMap& map) : volume_(volume), map_(map) {
  // The labels of a large volume are never all known, so their numbers alone give their colours.
  if (volume.is_large() || volume.is_part_of_large) return;
  if (volume.frames > 1 && !volume.has_label_layers) {
    for (const SuggestedSurface& first : volume.suggested_surfaces()) {
      if (first.inside == Inside::label && first.colour)
        of_first_frame_[static_cast<int64_t>(first.level)] = *first.colour;
    }
  }
  if (volume.frames > 1) return;
  ranked_ = volume.label_index(0);
  if (ranked_->regions().size() > most_label_surfaces) ranked_.reset();
}

Colour LabelColours::operator()(const LabelKey& label) const {
  static const std::vector<Colour> palette = distinct_colours(most_label_surfaces);
  constexpr int64_t colours_per_layer = 16;
  for (const LabelLooks* looks : {&*map_.looks, &volume_.segments}) {
    if (const std::optional<Colour> colour = look_in(*looks, label).colour) return *colour;
  }
  if (const auto first = of_first_frame_.find(label.id); first != of_first_frame_.end()) return first->second;
  if (const LabelRegion* const region = ranked_ ? ranked_->find(label.id) : nullptr)
    return palette[region - ranked_->regions().data()];
  return palette[static_cast<uint64_t>(label.id - 1 + colours_per_layer * label.layer) % label_colour_cycle];
}

double LabelColours::opacity(const LabelKey& label) const { return look_in(*map_.looks, label).opacity; }

std::vector<Surface> label_surfaces(const Scene& scene, const LabelMap& map, int layer) {
  const std::shared_ptr<const Volume> volume = shown_volume(scene, map);
  return label_surfaces(scene, map, layer,
                        volume->label_index(frame_of_layer(*volume, map, layer))->regions());
}

std::vector<Surface> known_label_surfaces(const Scene& scene, const LabelMap& map, int layer) {
  const Volume& volume = *scene.volume(map.source);
  if (!volume.is_large()) return label_surfaces(scene, map, layer);
  return label_surfaces(scene, map, layer,
                        volume.for_guesses().label_index(frame_of_layer(volume, map, layer))->regions());
}

std::vector<Surface> label_surfaces(const Scene& scene, const LabelMap& map, int layer,
                                    std::span<const LabelRegion> regions) {
  const Volume& volume = *scene.volume(map.source);
  const LabelColours colours(volume, map);
  const int frame = frame_of_layer(volume, map, layer);
  std::vector<Surface> surfaces;
  for (const LabelRegion& region : regions) {
    const LabelKey label{layer, region.id};
    if (!map.shown->has(label)) continue;
    surfaces.push_back({.source = map.source,
                        .frame = frame,
                        .level = static_cast<double>(region.id),
                        .inside = Inside::label,
                        .colour = colours(label),
                        .opacity = map.opacity * colours.opacity(label),
                        .crop = map.crop,
                        .visible = map.visible});
    surfaces.back().name = label_name(volume, map, label);
  }
  return surfaces;
}

void turn_labels_into_surfaces(Scene& scene) {
  for (const LabelMap& map : scene.label_maps()) {
    for (int layer = 0; layer < label_layers(*scene.volume(map.source)); ++layer)
      std::ranges::move(label_surfaces(scene, map, layer), std::back_inserter(scene.surfaces()));
  }
  scene.label_maps().clear();
  forget_removed_items(scene);
  scene.items.assign_ids();
}

std::optional<SceneLabel> label_at(const Scene& scene, const glm::dvec3& world, int reach) {
  std::optional<SceneLabel> found;
  double least = HUGE_VAL;
  for (size_t place = 0; place < scene.label_maps().size(); ++place) {
    const LabelMap& map = scene.label_maps()[place];
    const std::shared_ptr<const Volume> volume = shown_volume(scene, map);
    for (int layer = 0; map.visible && layer < label_layers(*volume); ++layer) {
      const auto index = volume->known_label_index(frame_of_layer(*volume, map, layer));
      if (!index) continue;
      const auto nearest = nearest_label(*index, voxel_position(*volume, world), reach,
                                         [&](int64_t id) { return map.shown->has({layer, id}); });
      if (!nearest || (reach > 0 && nearest->first > least)) continue;
      least = nearest->first;
      found = SceneLabel{place, {layer, nearest->second}};
    }
  }
  return found;
}

}  // namespace isolens
