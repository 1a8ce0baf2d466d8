#include "scene/corrections.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/version.h"
#include "mesh/elements.h"

namespace isolens {
namespace {

struct Correction {
  /// This is the first version of the renderer that has it.
  int renderer;
  std::string_view what;
  bool (*affects)(const Scene& scene);
};

bool shows_corrected_element(const Scene& scene) {
  return std::ranges::any_of(scene.items.of<Model>(), [&](const Model& model) {
    const SceneSource* const source = atoms_source(scene, model);
    return model.visible && source != nullptr &&
           std::ranges::any_of(source->volume->atoms, is_corrected_element, &Atom::atomic_number);
  });
}

constexpr auto corrections = std::to_array<Correction>({
    {2, "the radii and colours of some elements were wrong", shows_corrected_element},
});

}  // namespace

std::vector<std::string> renderer_changes(const Scene& scene, int renderer) {
  if (renderer > renderer_version)
    return {fmt::format("the scene was saved by renderer {}, and this is renderer {}", renderer,
                        renderer_version)};
  std::vector<std::string> changes;
  for (const Correction& correction : corrections) {
    if (renderer != 0 && renderer < correction.renderer && correction.affects(scene))
      changes.push_back(
          fmt::format("a correction may change the picture: in renderer {}, {}", renderer, correction.what));
  }
  return changes;
}

}  // namespace isolens
