#include "app/check_scene.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"

namespace isolens::app {
namespace {

uint32_t number_of(SourceId id) { return static_cast<uint32_t>(id); }

void check_sources(const Scene& scene) {
  if (scene.sources.empty()) throw UsageError("the scene has no source");
  for (const auto& [id, volume] : scene.sources) {
    if (!volume || !volume->has_voxels())
      throw UsageError(fmt::format("source {} has no voxels", number_of(id)));
    if (std::ranges::count(scene.sources, id, &SceneSource::id) > 1)
      throw UsageError(fmt::format("two sources have the id {}", number_of(id)));
  }
}

/// `user` is an item or the colouring, and may have a source and a frame of it.
template <class User>
void check_use(const Scene& scene, std::string_view name, const User& user) {
  if constexpr (requires { user.source; }) {
    const std::optional<SourceId> id = user.source;
    if (!id) return;
    const auto source = std::ranges::find(scene.sources, *id, &SceneSource::id);
    if (source == scene.sources.end())
      throw UsageError(fmt::format("the scene has no source {} for its {}", number_of(*id), name));
    if constexpr (requires { user.frame; }) {
      if (user.frame < 0 || user.frame >= source->volume->frames)
        throw UsageError(
            fmt::format("source {} has no frame {} for the scene's {}", number_of(*id), user.frame, name));
    }
  }
}

}  // namespace

void check_scene(Scene& scene) {
  check_sources(scene);
  if (scene.views.empty()) throw UsageError("the scene has no view");
  scene.items.for_each_list([&]<class Kind>(const std::vector<Kind>& items) {
    constexpr ItemKind kind = Kind::kind;
    if (kind.is_built_in && items.empty())
      throw UsageError(fmt::format("the list of {} cannot be empty", kind.list));
    if (kind.is_single && items.size() > 1)
      throw UsageError(fmt::format("the list of {} holds only one", kind.list));
    for (const Kind& item : items) check_use(scene, kind.list, item);
  });
  check_use(scene, "colouring", scene.colouring);
  for (const Surface& surface : scene.surfaces()) {
    if (surface.colouring.by == ColourBy::volume) check_use(scene, "colouring", surface.colouring);
  }

  forget_removed_items(scene);
  scene.items.assign_ids();
  for (View& view : scene.views) std::ranges::sort(view.hidden);
}

}  // namespace isolens::app
