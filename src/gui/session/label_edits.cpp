#include "gui/session/label_edits.h"

#include <fmt/format.h>

#include "gui/common/text.h"
#include "scene/labels/label_maps.h"
#include "scene/labels/label_text.h"
#include "volume/labels/label_index.h"

namespace isolens::gui {

void show_labels(LabelMap& map, std::span<const LabelKey> labels, bool is_shown) {
  map.shown.edit([&](ShownLabels& shown) {
    for (const LabelKey& label : labels) {
      if (is_shown) {
        shown.hidden.erase(label);
        if (shown.only) shown.only->insert(label);
      } else if (shown.only) {
        shown.only->erase(label);
      } else {
        shown.hidden.insert(label);
      }
    }
  });
}

void show_only(LabelMap& map, std::span<const LabelKey> labels) {
  map.shown = SharedValue(ShownLabels{std::set(labels.begin(), labels.end()), {}});
}

void rename_label(LabelMap& map, const LabelKey& label, std::string name) {
  map.looks.edit([&](LabelLooks& looks) {
    looks[label].name = std::move(name);
    if (looks[label] == LabelLook()) looks.erase(label);
  });
}

size_t take_label_table(Scene& scene, ItemId map, const LabelLooks& table) {
  LabelMap* const found = scene.items.find<LabelMap>(map);
  if (found == nullptr) return 0;
  const Volume& volume = *scene.volume(found->source);
  size_t named = 0;
  found->looks.edit([&](LabelLooks& looks) {
    for (const auto& [label, look] : table) {
      if (label.layer >= label_layers(volume)) continue;
      const bool is_present =
          volume.is_large() ||
          volume.label_index(frame_of_layer(volume, *found, label.layer))->find(label.id) != nullptr;
      named += is_present ? 1 : 0;
      // Another frame may hold it.
      if ((!is_present && volume.frames == 1) || (look.name.empty() && !look.colour)) continue;
      if (!look.name.empty()) looks[label].name = look.name;
      if (look.colour) looks[label].colour = look.colour;
    }
  });
  return named;
}

ItemId show_as_labels(Scene& scene, SourceId source) {
  const auto surface = std::ranges::find(scene.surfaces(), source, &Surface::source);
  const Surface like = surface != scene.surfaces().end() ? *surface : Surface();
  scene.volume(source)->for_guesses().label_index(like.frame);
  LabelMap map = new_label_map(scene, source, like.frame, Defaults::window);
  map.crop = like.crop;
  std::erase_if(scene.surfaces(), [&](const Surface& other) { return other.source == source; });
  forget_removed_items(scene);
  return scene.items.add(std::move(map)).id;
}

std::string label_title(const VolumeInfo& volume, const LabelMap& map, const LabelKey& label) {
  const std::string_view name = label_name(volume, map, label);
  const std::string number = label_text(volume, label);
  return name.empty() ? "Label " + number : fmt::format("{} ({})", printable(name), number);
}

}  // namespace isolens::gui
