#include "scene/views/panels.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <set>
#include <span>

#include "base/setting_error.h"
#include "scene/time/tracks.h"
#include "scene/views/framing.h"

namespace isolens {
namespace {

struct PanelSubject {
  std::string caption;
  std::vector<ItemId> items;
  SourceId source{};
};

/// What tells subjects apart. Each includes those before it.
enum class Grouping : uint8_t { source, frame, item };

std::vector<PanelSubject> subjects_of(const Scene& scene, Grouping grouping) {
  std::map<std::tuple<size_t, int, ItemId>, PanelSubject> subjects;
  const auto add = [&](const auto& items) {
    for (const auto& item : items) {
      if (!item.visible) continue;
      PanelSubject& subject =
          subjects[{scene.source_index(item.source), grouping != Grouping::source ? item.frame : 0,
                    grouping == Grouping::item ? item.id : ItemId::none}];
      const std::vector<std::string>& names = scene.volume(item.source)->frame_names;
      if (grouping == Grouping::item) subject.caption = item.name;
      if (grouping == Grouping::frame && !names.empty()) subject.caption = names[item.frame];
      subject.items.push_back(item.id);
      subject.source = item.source;
    }
  };
  add(scene.surfaces());
  add(scene.renderings());
  add(scene.label_maps());
  std::vector<PanelSubject> listed;
  listed.reserve(subjects.size());
  for (auto& [key, subject] : subjects) listed.push_back(std::move(subject));
  return listed;
}

/// Two volumes may be of different molecules, or one may have been moved.
void give_each_its_atoms(Scene& scene, std::vector<PanelSubject>& subjects) {
  const auto lists_atoms = [&](const PanelSubject& subject) {
    return !scene.volume(subject.source)->atoms.empty();
  };
  if (subjects.size() < 2 || subjects[0].source == subjects[1].source ||
      !std::ranges::all_of(subjects, lists_atoms))
    return;
  for (PanelSubject& subject : subjects) {
    const std::vector<Model>& models = scene.items.of<Model>();
    const auto own = std::ranges::find_if(models, [&](const Model& model) {
      const SceneSource* const source = atoms_source(scene, model);
      return source != nullptr && source->id == subject.source;
    });
    Model added = scene.model();
    added.source = subject.source;
    subject.items.push_back(own != models.end() ? own->id : scene.items.add(added).id);
  }
}

/// Null unless the item is in just one of several views.
const View* only_view_of(const std::vector<View>& views, ItemId item) {
  const auto shows = [&](const View& view) { return !view.hides(item); };
  if (views.size() < 2 || std::ranges::count_if(views, shows) != 1) return nullptr;
  return &*std::ranges::find_if(views, shows);
}

void hide_items(View& view, const std::vector<ItemId>& items) {
  for (const ItemId item : items) {
    if (!view.hides(item)) view.hidden.insert(std::ranges::upper_bound(view.hidden, item), item);
  }
}

void give_each_a_view(Scene& scene, const std::vector<View>& earlier) {
  std::vector<PanelSubject> subjects;
  for (const Grouping grouping : {Grouping::source, Grouping::frame, Grouping::item}) {
    if (subjects.size() < 2) subjects = subjects_of(scene, grouping);
  }
  if (subjects.size() > most_panels)
    throw SettingError(
        "panels", fmt::format("each would make {} views, and {} are the most", subjects.size(), most_panels));
  give_each_its_atoms(scene, subjects);
  while (scene.views.size() < subjects.size()) add_view(scene);
  for (size_t index = 0; index < subjects.size(); ++index) {
    View& view = scene.views[index];
    const View* const own = only_view_of(earlier, subjects[index].items.front());
    view.caption = own != nullptr && !own->caption.empty() ? own->caption : subjects[index].caption;
    for (const PanelSubject& other : subjects) {
      if (&other != &subjects[index]) hide_items(view, other.items);
    }
  }
}

using SignPair = std::array<Surface*, 2>;

/// Passes over the views that show anything but one pair.
std::vector<SignPair> sign_pairs_of_views(Scene& scene) {
  std::vector<SignPair> pairs;
  for (const View& view : scene.views) {
    std::vector<Surface*> shown;
    for (Surface& surface : scene.surfaces()) {
      if (surface.visible && !view.hides(surface.id)) shown.push_back(&surface);
    }
    const bool is_pair = shown.size() == 2 && shown[0]->level > 0 && shown[0]->level == -shown[1]->level;
    if (is_pair) pairs.push_back({shown[0], shown[1]});
  }
  return pairs;
}

}  // namespace

void set_panels(Scene& scene, Panels panels) {
  const std::vector<View> earlier = scene.views;
  while (scene.views.size() > 1) remove_view(scene, scene.views.size() - 1);
  View& first = scene.view();
  first.hidden.clear();
  first.caption.clear();
  first.mode.reset();
  if (panels == Panels::each) give_each_a_view(scene, earlier);
  for (int side = 1; panels == Panels::sides && side < 4; ++side) {
    add_view(scene);
    scene.views.back().link = {90.0 * side, 0};
  }
  if (panels == Panels::pipeline) {
    add_view(scene);
    scene.thins_points = true;
    scene.views[0].mode = DrawMode::points;
    scene.views[0].caption = "Vertices";
    scene.views[1].mode = DrawMode::surface;
    scene.views[1].caption = "Composited";
  }
  arrange_in_grid(scene);
}

bool has_view_for_each_source(const Scene& scene) {
  std::set<const View*> taken;
  for (const PanelSubject& subject : subjects_of(scene, Grouping::source)) {
    const View* const own = only_view_of(scene.views, subject.items.front());
    if (own == nullptr || !taken.insert(own).second) return false;
  }
  return taken.size() == scene.views.size();
}

void give_own_view(Scene& scene, SourceId source) {
  std::vector<PanelSubject> subjects = subjects_of(scene, Grouping::source);
  give_each_its_atoms(scene, subjects);
  const auto own = std::ranges::find(subjects, source, &PanelSubject::source);
  if (own == subjects.end()) return;
  add_view(scene);
  View& added = scene.views.back();
  for (View& view : std::span(scene.views).first(scene.views.size() - 1)) {
    hide_items(added, view.hidden);
    hide_items(view, own->items);
  }
}

void match_sign_pairs(Scene& scene, MatchedLevels matched, ItemId leader) {
  const std::vector<SignPair> pairs = sign_pairs_of_views(scene);
  if (pairs.empty()) return;
  const auto led = std::ranges::find_if(
      pairs, [&](const SignPair& pair) { return pair[0]->id == leader || pair[1]->id == leader; });
  const SignPair& lead = led == pairs.end() ? pairs.front() : *led;
  for (const SignPair& pair : pairs) {
    // Levels that are far apart are those of different quantities.
    const bool is_near = pair[0]->level < 3 * lead[0]->level && lead[0]->level < 3 * pair[0]->level;
    if (matched == MatchedLevels::equal ? pair[0]->level != lead[0]->level
                                        : matched == MatchedLevels::near && !is_near)
      continue;
    for (size_t sign = 0; sign < 2; ++sign) {
      pair[sign]->colour = lead[sign]->colour;
      pair[sign]->opacity = lead[sign]->opacity;
      pair[sign]->level = lead[sign]->level;
    }
  }
}

void arrange_in_grid(Scene& scene, int columns) {
  const int count = static_cast<int>(scene.views.size());
  const auto rows_for = [&](int across) { return (count + across - 1) / across; };
  // An empty cell looks like a mistake, so a full grid may be somewhat smaller.
  const auto merit = [&](int across) {
    return std::min(1.0 * scene.width / across, 1.0 * scene.height / rows_for(across)) *
           (count % across == 0 ? 1.25 : 1);
  };
  if (columns == 0) columns = std::ranges::max(std::views::iota(1, count + 1), {}, merit);
  columns = std::min(columns, count);
  const glm::dvec2 cells(columns, rows_for(columns));
  for (int index = 0; index < count; ++index) {
    const glm::dvec2 cell = glm::ivec2(index % columns, index / columns);
    scene.views[index].place = {cell / cells, (cell + 1.0) / cells};
  }
}

void add_view(Scene& scene) {
  View added = scene.view();
  added.link = glm::dvec2(0);
  added.caption.clear();
  added.slices.shown = false;
  scene.views.push_back(std::move(added));
  arrange_in_grid(scene);
}

void remove_view(Scene& scene, size_t view) {
  if (view == 0) {
    // The second view leads from now on, and no picture may turn for that.
    const glm::dvec2 turn = scene.views[1].link.value_or(glm::dvec2(0));
    scene.views[1].camera = camera_of(scene, 1);
    scene.views[1].link.reset();
    for (View& other : scene.views) {
      if (other.link) *other.link -= turn;
    }
  }
  scene.views.erase(scene.views.begin() + static_cast<ptrdiff_t>(view));
  for (Keyframe& keyframe : scene.keyframes()) {
    const auto is_of_view = [](const KeyedValue& keyed) {
      return list_of(*find_track(keyed.track)) == View::list;
    };
    std::erase_if(keyframe.values, [&](const KeyedValue& keyed) {
      return is_of_view(keyed) && keyed.index == std::max<size_t>(view, 1);
    });
    for (KeyedValue& keyed : keyframe.values) keyed.index -= is_of_view(keyed) && keyed.index > view ? 1 : 0;
  }
  arrange_in_grid(scene);
}

}  // namespace isolens
