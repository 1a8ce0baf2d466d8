#include "export/large/finest_sources.h"

#include <map>

#include "render/to_kernel.h"
#include "render/voxels/prepared_voxels.h"
#include "scene/sources.h"
#include "volume/large/picked_source.h"
#include "volume/large/pyramid.h"

namespace isolens {
namespace {

/// Normals look two voxels past a crop, and a smooth label's net a few more.
constexpr int crop_margin = 8;
/// A crop is loaded whole if it takes at most this many times the bytes that a pyramid's overview may take.
constexpr size_t overviews_in_small_crop = 4;

std::shared_ptr<const Volume> finest_part(const Volume& volume, const IndexBox& box) {
  const Pyramid& pyramid = volume.pyramid();
  const std::shared_ptr<Volume> part = box_of_volume(volume, box);
  if (box.dims == volume.dims) {
    part->set_pyramid(std::make_shared<Pyramid>(pyramid));
  } else if (part->bytes_per_frame() > overviews_in_small_crop * pyramid.sizes.most_overview_bytes) {
    part->set_pyramid(make_pyramid(*part, pyramid.sizes));
  }
  part->is_part_of_large = true;
  return part;
}

}  // namespace

Scene with_finest_sources(Scene scene) {
  std::map<std::pair<SourceId, std::array<int, 6>>, SourceId> parts;
  const auto move = [&](auto& item, double smoothing, bool is_whole) {
    const std::shared_ptr<const Volume> volume = scene.volume(item.source);
    if (!volume->is_large() || !item.visible || (scene.wrap && volume->is_periodic)) return;
    const IndexBox all{.dims = volume->dims};
    const IndexBox kept = cropped_box(volume->dims, item.crop);
    const IndexBox box = is_whole ? all : kept.widened(crop_margin + blur_reach(smoothing)).overlap(all);
    const auto [place, is_new] = parts.try_emplace({item.source, std::bit_cast<std::array<int, 6>>(box)});
    if (is_new) place->second = add_source(scene, finest_part(*volume, box));
    item.source = place->second;
    if (item.crop != kernels::CropBox{})
      item.crop = {to_kernel<int>(kept.first - box.first), to_kernel<int>(kept.end() - 1 - box.first)};
  };
  for (Surface& surface : scene.surfaces())
    move(surface, surface.smoothing, scene.pieces_before_cuts && surface.pieces.hides_pieces());
  for (LabelMap& map : scene.label_maps()) {
    const bool follows_view = scene.volume(map.source)->follows_view;
    move(map, 0, false);
    // The smooth style needs all of a label at once, which such a volume cannot give.
    if (follows_view && scene.volume(map.source)->is_large()) map.style = LabelStyle::exact;
  }
  return scene;
}

}  // namespace isolens
