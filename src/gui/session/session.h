#pragma once

#include <optional>

#include "gui/common/job_count.h"
#include "gui/session/history.h"
#include "gui/session/scene_queries.h"

namespace isolens::gui {

/// What the user had set for a channel when another was shown.
struct ChannelSettings {
  std::weak_ptr<const Volume> volume;
  std::map<ItemId, double> levels;
  glm::dvec2 slice_window{0};
};

struct SelectedLabel {
  ItemId map = ItemId::none;
  /// There is none until the user has clicked one.
  std::optional<LabelKey> key;

  bool operator==(const SelectedLabel&) const = default;
};

/// What the user is working on. Changing `scene` is all that it takes: the picture and the history follow.
struct Session {
  /// The scene has no volume until the first has loaded.
  Scene scene;
  /// Whether the image's size follows the viewport's.
  bool fit_window = true;
  bool is_playing = false;
  /// The surface that the panels edit. Read it through `selected`, since it may have been removed.
  ItemId selected_surface = ItemId::none;
  SelectedLabel selected_label;
  std::map<std::pair<SourceId, int>, ChannelSettings> left_channels;
  History history;
  /// A job that edits the scene by itself holds a token of this, and all that it does is one step to undo.
  JobCount long_edits;

  bool has_volume() const { return !scene.sources.empty(); }
  bool has_surface() const { return !scene.surfaces().empty(); }
  bool is_edit_unfinished() const { return !long_edits.is_zero(); }
  /// The place of the selected surface in the scene's list, or else of the first. A scene may have none.
  std::optional<size_t> selected() const {
    if (scene.surfaces().empty()) return std::nullopt;
    return find_surface(scene, selected_surface).value_or(0);
  }
  /// The same for the label maps.
  std::optional<size_t> selected_map() const {
    if (scene.label_maps().empty()) return std::nullopt;
    const auto found = std::ranges::find(scene.label_maps(), selected_label.map, &Item::id);
    return found == scene.label_maps().end() ? 0 : static_cast<size_t>(found - scene.label_maps().begin());
  }

  History::State state() const { return {scene, fit_window}; }
};

}  // namespace isolens::gui
