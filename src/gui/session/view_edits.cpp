#include "gui/session/view_edits.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "gui/session/surface_edits.h"

namespace isolens::gui {

void arrange_views(Scene& scene, Panels panels) {
  const bool were_apart = has_view_for_each_source(scene);
  set_panels(scene, panels);
  if (!were_apart && has_view_for_each_source(scene)) {
    for (Surface& surface : scene.surfaces()) {
      if (surface.opacity == uncovering_opacity) surface.opacity = 1;
    }
  }
  match_sign_pairs(scene, MatchedLevels::near);
}

bool shares_only_view(const Scene& scene, SourceId source) {
  std::set<SourceId> shown;
  for (const Surface& surface : scene.surfaces()) {
    if (surface.visible) shown.insert(surface.source);
  }
  return scene.views.size() == 1 && shown.contains(source) && shown.size() > 1 && shown.size() <= most_panels;
}

std::vector<size_t> twins_of(const Scene& scene, size_t surface) {
  const Surface& one = scene.surfaces()[surface];
  std::vector<size_t> twins;
  for (size_t index = 0; scene.views.size() > 1 && index < scene.surfaces().size(); ++index) {
    const Surface& other = scene.surfaces()[index];
    const auto shows_both = [&](const View& view) { return !view.hides(one.id) && !view.hides(other.id); };
    if (other.level == one.level && other.inside == one.inside && other.colour == one.colour &&
        (other.source != one.source || other.frame != one.frame) &&
        std::ranges::none_of(scene.views, shows_both))
      twins.push_back(index);
  }
  return twins;
}

std::string views_in_words(const Scene& scene, const Item& item) {
  constexpr size_t most_letters = 3;
  std::vector<char> letters;
  for (size_t view = 0; view < scene.views.size(); ++view) {
    if (!scene.views[view].hides(item.id)) letters.push_back(letter_of_view(view));
  }
  if (letters.size() == scene.views.size()) return {};
  if (letters.empty()) return "in no view";
  if (letters.size() > most_letters) return fmt::format("in {} views", letters.size());
  return fmt::format("in {}", fmt::join(letters, ", "));
}

}  // namespace isolens::gui
