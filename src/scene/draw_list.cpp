#include "scene/draw_list.h"

#include <algorithm>

namespace isolens {

DrawList build_draw_list(const Scene& scene) {
  DrawList list;
  scene.items.for_each_list([&]<class Kind>(const std::vector<Kind>& items) {
    for (size_t index = 0; index < items.size(); ++index) {
      if (!std::ranges::binary_search(scene.view().hidden, items[index].id))
        Kind::add_draws(scene, index, list);
    }
  });
  return list;
}

}  // namespace isolens
