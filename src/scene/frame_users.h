// Whatever has a `source` and a `frame` shows one frame of a volume. A new kind of item that has both is
// hashed, played and kept in range through these functions.
#pragma once

#include "scene/scene.h"

namespace isolens {

/// Calls `visit` with each such item, and then with the colourings. The scene may be const.
template <class AnyScene, class Visit>
void for_each_frame_user(AnyScene& scene, Visit visit) {
  scene.items.for_each_list([&](auto& list) {
    for (auto& item : list) {
      if constexpr (requires { item.source == SourceId{} && item.frame == 0; }) visit(item);
    }
  });
  for (auto& surface : scene.surfaces()) {
    if (surface.colouring.by == ColourBy::volume) visit(surface.colouring);
  }
  visit(scene.colouring);
}

/// Whether the picture depends on the user's own `frame`.
inline bool shows_own_frame(const Scene& /*scene*/, const Item& /*item*/) { return true; }
inline bool shows_own_frame(const Scene& scene, const Colouring& colouring) {
  return colouring.by == ColourBy::volume && !scene.surfaces().empty();
}
inline bool shows_own_frame(const Scene& scene, const Slices& slices) {
  return shows_slices(scene) && !has_surface_of(scene, slices.source) &&
         std::ranges::count(scene.renderings(), slices.source, &VolumeRendering::source) == 0 &&
         std::ranges::count(scene.label_maps(), slices.source, &LabelMap::source) == 0;
}

template <class AnyScene, class Visit>
void for_each_shown_frame(AnyScene& scene, Visit visit) {
  for_each_frame_user(scene, [&](auto& user) {
    if (shows_own_frame(scene, user)) visit(user);
  });
}

}  // namespace isolens
