#include "gui/session/check_scene.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"

namespace isolens::gui {

void check_scene(const Scene& scene) {
  if (scene.volumes.empty() || std::ranges::count(scene.volumes, nullptr) > 0)
    throw UsageError("the scene lacks a volume");
  if (scene.surfaces.empty()) throw UsageError("the scene has no surface");
  const auto check_use = [&](std::string_view user, int volume, int frame) {
    if (volume < 0 || volume >= std::ssize(scene.volumes))
      throw UsageError(fmt::format("the scene has no volume {} for {}", volume, user));
    if (frame < 0 || frame >= scene.volumes[volume]->frames)
      throw UsageError(fmt::format("volume {} has no frame {} for {}", volume, frame, user));
  };
  for (const Surface& surface : scene.surfaces) check_use("a surface", surface.volume, surface.frame);
  check_use("the colouring", scene.colouring.volume, scene.colouring.frame);
  check_use("the slices", scene.slices.volume, 0);
}

}  // namespace isolens::gui
