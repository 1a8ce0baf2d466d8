#include "export/large/reading_cost.h"

#include <algorithm>

#include "volume/large/pyramid.h"

namespace isolens {

size_t daunting_gibibytes(const Scene& scene) {
  constexpr size_t least = 8;
  size_t bytes = 0;
  const auto add = [&](const auto& item) {
    const Volume& volume = *scene.volume(item.source);
    if (item.visible && volume.is_large())
      bytes += cropped_box(volume.dims, item.crop).count() * kernels::size_of(volume.type);
  };
  std::ranges::for_each(scene.surfaces(), add);
  std::ranges::for_each(scene.label_maps(), add);
  return bytes >> 30 >= least ? bytes >> 30 : 0;
}

}  // namespace isolens
