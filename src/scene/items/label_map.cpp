#include "scene/items/label_map.h"

#include <climits>
#include <utility>

#include "scene/draw_list.h"
#include "scene/fields/field_access.h"
#include "scene/labels/label_maps.h"
#include "scene/labels/label_text.h"

namespace isolens {
namespace {

void set_labelled_source(const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
  if (is_none(value)) {
    if (index < scene.label_maps().size()) remove_item(scene, scene.label_maps()[index].id);
    return;
  }
  const SourceId source = to_source(field, value, scene);
  auto& map = owner_at<LabelMap>(scene, index);
  if (std::exchange(map.source, source) == source) return;
  map.frame = 0;
  map.crop = {};
  map.shown = {};
  map.looks = {};
}

void set_only(const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
  auto& map = owner_at<LabelMap>(scene, index);
  if (scene.sources.empty()) return;
  std::optional<std::set<LabelKey>> only;
  if (value != FieldValue("all")) only = LabelFinder(field, scene, map).find_all(field_text(field, value));
  map.shown = SharedValue(ShownLabels{std::move(only), {}});
}

FieldValue get_only(const Scene& scene, size_t index) {
  const LabelMap& map = scene.label_maps()[index];
  return map.shown->only ? label_list_text(scene, map, *map.shown->only) : "all";
}

void set_hidden_labels(const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
  auto& map = owner_at<LabelMap>(scene, index);
  if (scene.sources.empty()) return;
  map.shown.edit([&](ShownLabels& shown) {
    shown.hidden = LabelFinder(field, scene, map).find_all(field_text(field, value));
  });
}

FieldValue get_hidden_labels(const Scene& scene, size_t index) {
  const LabelMap& map = scene.label_maps()[index];
  return label_list_text(scene, map, map.shown->hidden);
}

/// Takes entries such as "3=red". `Member` is what they set, and `Parse` reads what follows the sign.
template <auto Member, auto Parse>
void set_looks(const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
  auto& map = owner_at<LabelMap>(scene, index);
  LabelLooks looks = *map.looks;
  double opacity = map.opacity;
  const LabelFinder finder(field, scene, map);
  for (const std::string& entry : list_entries(field, value)) {
    const size_t sign = entry.find('=');
    if (entry == "none") {
      for (auto& [label, look] : looks) look.*Member = LabelLook().*Member;
    } else if (sign != std::string::npos) {
      const auto parsed = Parse(field, entry.substr(sign + 1));
      if (finder.is_in_absent_layer(entry.substr(0, sign))) continue;
      for (const LabelKey& label : finder.find(entry.substr(0, sign))) looks[label].*Member = parsed;
    } else if (std::is_same_v<decltype(Member), double LabelLook::*>) {
      opacity = to_number(field, entry);
    } else {
      reject_value(field, entry, field.form);
    }
  }
  // A table may list thousands of labels that the volume lacks.
  const bool is_one_frame = !scene.sources.empty() && scene.volume(map.source)->frames == 1 &&
                            !scene.volume(map.source)->is_large();
  const auto present = is_one_frame ? scene.volume(map.source)->label_index(0) : nullptr;
  std::erase_if(looks, [&](const auto& entry) {
    return entry.second == LabelLook() || (present && present->find(entry.first.id) == nullptr);
  });
  map.looks = SharedValue(std::move(looks));
  map.opacity = opacity;
}

Colour to_label_colour(const SceneField& field, const FieldValue& value) { return to_colour(field, value); }

/// `text_of` gives an empty text for a look that says nothing.
FieldValue get_looks(const Scene& scene, size_t index, std::string (*text_of)(const LabelLook&),
                     std::vector<std::string> entries = {}) {
  const LabelMap& map = scene.label_maps()[index];
  for (const auto& [label, look] : *map.looks) {
    if (const std::string text = text_of(look); !text.empty())
      entries.push_back(label_text(*scene.volume(map.source), label) + "=" + text);
  }
  return entries.empty() ? FieldValue() : std::move(entries);
}

FieldValue get_names(const Scene& scene, size_t index) {
  return get_looks(scene, index, [](const LabelLook& look) { return look.name; });
}

FieldValue get_colours(const Scene& scene, size_t index) {
  return get_looks(scene, index,
                   [](const LabelLook& look) { return look.colour ? colour_text(*look.colour) : ""; });
}

FieldValue get_opacities(const Scene& scene, size_t index) {
  const double whole = scene.label_maps()[index].opacity;
  return get_looks(
      scene, index,
      [](const LabelLook& look) { return look.opacity < 1 ? fmt::to_string(look.opacity) : ""; },
      whole < 1 ? std::vector{fmt::to_string(whole)} : std::vector<std::string>());
}

}  // namespace

std::vector<SceneField> LabelMap::fields() {
  using enum FieldScope;
  using Stage = FieldStage;
  // clang-format off
  std::vector<SceneField> fields{
      {.name = "label-volume", .form = "N", .help = "The volume that is shown as a label map: 0 is INPUT, 1 the first that was added, and so on; or none. By default it is the first that holds labels.",
       .min = 0, .max = INT_MAX, .access = {set_labelled_source, getter<&LabelMap::source>}, .scope = mesh, .stage = Stage::source, .is_required = true},
      {.name = "label-frame", .form = "N", .help = "Its time point or channel, if it is not that of --frame.",
       .min = 0, .max = INT_MAX, .access = frame_of<LabelMap>, .scope = mesh, .stage = Stage::frame},
      {.name = "labels", .form = "LIST", .help = "The labels to show, by number or name, with commas between; or all, or none.",
       .access = {set_only, get_only}, .scope = mesh, .stage = Stage::fitted},
      {.name = "hide-labels", .form = "LIST", .help = "The labels to leave out; or none.",
       .access = {set_hidden_labels, get_hidden_labels}, .scope = mesh, .stage = Stage::after_fitting},
      {.name = "label-name", .form = "LABEL=TEXT", .help = "Name a label. Repeat it for more.",
       .access = {set_looks<&LabelLook::name, field_text>, get_names}, .scope = mesh, .is_list = true},
      {.name = "label-colour", .form = "LABEL=COLOUR", .help = "Colour a label. Repeat it for more.",
       .access = {set_looks<&LabelLook::colour, to_label_colour>, get_colours}, .scope = mesh, .stage = Stage::fitted, .is_list = true},
      {.name = "label-opacity", .form = "[LABEL=]A", .help = "The opacity of all labels, or of one. Repeat it for more.",
       .min = 0, .max = 1, .access = {set_looks<&LabelLook::opacity, to_number>, get_opacities}, .scope = mesh, .stage = Stage::fitted, .is_list = true},
      {.name = "label-style", .help = "Follow the voxels exactly, or remove their staircase and keep each label's volume.",
       .access = member<&LabelMap::style>, .scope = mesh},
      {.name = "label-passes", .form = "N", .help = "How many steps the smooth style takes; 0 suits them to the voxels' shape.",
       .min = 0, .max = 200, .access = member<&LabelMap::passes>, .scope = mesh},
      {.name = "label-crop", .form = "X0,Y0,Z0,X1,Y1,Z1", .help = "The labels' crop, if it is not that of --crop; or none.",
       .min = 0, .max = INT_MAX, .access = crop_of<LabelMap>, .scope = mesh},
      {.name = "label-visible", .form = "true|false", .help = "Whether the label map is shown.",
       .access = member<&LabelMap::visible>, .scope = mesh},
      {.name = "label-overlay", .help = "How the labels lie over slices.",
       .access = member<&LabelMap::on_slices>},
  };
  // clang-format on
  for (SceneField& field : fields) field.storage = FieldStorage::if_changed;
  return fields;
}

void LabelMap::add_draws(const Scene& scene, size_t index, DrawList& list) {
  const LabelMap& map = scene.label_maps()[index];
  if (!map.visible) return;
  const Volume& volume = *scene.volume(map.source);
  for (int layer = 0; layer < label_layers(volume); ++layer) {
    const LabelMesh mesh{index, layer};
    if (map.on_slices != LabelOverlay::none) list.labels_on_slices.push_back(mesh);
    add_in_mode(scene, {.geometry = mesh, .index_to_world = volume.index_to_world, .opacity = map.opacity},
                list);
  }
}

}  // namespace isolens
