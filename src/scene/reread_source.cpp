// The part of sources.h that keeps what it can of a scene when a file is read in another way.
#include <algorithm>
#include <glm/matrix.hpp>
#include <ranges>
#include <utility>

#include "scene/colours/fit_colouring.h"
#include "scene/renderings.h"
#include "scene/sources.h"

namespace isolens {
namespace {

/// A crop stays in its place at another resolution of the same array. Otherwise it is dropped.
kernels::CropBox crop_in_other_level(const kernels::CropBox& crop, const Volume& from, const Volume& to) {
  if (crop == kernels::CropBox{} || from.array_name != to.array_name ||
      from.chosen_resolution == to.chosen_resolution)
    return {};
  const auto moved = [&](const kernels::Int3& voxel) {
    const glm::dvec3 place =
        glm::inverse(to.index_to_world) * from.index_to_world * glm::dvec4(voxel.x, voxel.y, voxel.z, 1);
    const glm::ivec3 own = glm::clamp(glm::round(place), glm::dvec3(0), glm::dvec3(to.dims - 1));
    return kernels::Int3{own.x, own.y, own.z};
  };
  const kernels::CropBox resized{moved(crop.first), moved(crop.last)};
  return leaves_a_cell(resized, to.dims) ? resized : kernels::CropBox{};
}

bool have_same_field(const Volume& one, const Volume& other) {
  return one.array_name == other.array_name && one.derivation == other.derivation;
}

/// Numbers of labels make no picture of voxels. Returns whether there was one to replace.
bool show_labels_for_renderings(Scene& scene, SourceId source) {
  const auto is_of_source = [&](const auto& item) { return item.source == source; };
  if (!scene.volume(source)->holds_labels() || std::erase_if(scene.renderings(), is_of_source) == 0)
    return false;
  std::erase_if(scene.surfaces(), is_of_source);
  forget_removed_items(scene);
  add_suggested_surfaces(scene, source, Defaults::window);
  slice_afresh(scene, source);
  return true;
}

}  // namespace

void reread_source(Scene& scene, SourceId source, std::shared_ptr<const Volume> volume) {
  const bool is_resized = scene.volume(source)->dims != volume->dims;
  const bool is_same_array = have_same_field(*scene.volume(source), *volume);
  const Statistics values = volume->known_statistics();
  const bool changes_kind = scene.volume(source)->holds_labels() != volume->holds_labels();
  const std::shared_ptr<const Volume> earlier =
      std::exchange(scene.sources[scene.source_index(source)].volume, std::move(volume));
  const auto resize = [&](kernels::CropBox& crop) {
    crop = crop_in_other_level(crop, *earlier, *scene.volume(source));
  };
  limit_frames(scene, source);
  if (changes_kind && !is_same_array && show_labels_for_renderings(scene, source)) return;
  bool levels_suit = is_same_array && !changes_kind;
  const bool had_labels = std::erase_if(scene.label_maps(), [&](const LabelMap& map) {
                            return map.source == source && (!levels_suit || is_resized);
                          }) > 0;
  if (had_labels && !has_surface_of(scene, source)) {
    forget_removed_items(scene);
    add_suggested_surfaces(scene, source, Defaults::window);
  }
  for (Surface& surface : scene.surfaces()) {
    if (surface.source != source) continue;
    if (is_resized) resize(surface.crop);
    levels_suit &= surface.level >= values.min && surface.level <= values.max;
  }
  const auto is_of_source = [&](const Surface& surface) { return surface.source == source; };
  if (!levels_suit && !had_labels && has_surface_of(scene, source)) {
    const bool any_showed =
        std::ranges::any_of(scene.surfaces() | std::views::filter(is_of_source), &Surface::visible);
    std::erase_if(scene.surfaces(), is_of_source);
    forget_removed_items(scene);
    add_suggested_surfaces(scene, source, Defaults::window);
    for (Surface& surface : scene.surfaces() | std::views::filter(is_of_source)) surface.visible = any_showed;
  }
  for (VolumeRendering& rendering : scene.renderings()) {
    if (rendering.source != source) continue;
    if (is_resized) resize(rendering.crop);
    const glm::dvec2 span = span_of(rendering.transfer);
    if (!levels_suit || span.x > values.max || span.y < values.min) rendering.transfer.clear();
  }
  choose_missing_transfers(scene);
  if (scene.slices().source == source && (is_resized || !levels_suit)) slice_afresh(scene, source);
  if (scene.colouring.source == source && scene.colouring.by == ColourBy::volume) fit_colouring(scene);
}

}  // namespace isolens
