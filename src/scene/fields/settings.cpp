#include "scene/fields/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/nearest_word.h"
#include "scene/fields/field_values.h"
#include "scene/fields/label_settings.h"
#include "scene/labels/label_maps.h"
#include "scene/renderings.h"
#include "scene/sources.h"
#include "scene/time/movie.h"
#include "scene/time/tracks.h"
#include "scene/views/panels.h"
#include "volume/distinct_colours.h"
#include "volume/labels/label_index.h"
#include "volume/levels/distance_field.h"

namespace isolens {
namespace {

using Values = std::span<const FieldValue>;

/// Empty when the field is not given.
Values values_for(const SceneField& field, const SceneSettings& settings) {
  static const FieldValue on = true;
  const auto found = settings.find(field.name);
  if (found == settings.end()) return {};
  return found->second.empty() && field.is_switch() ? Values(&on, 1) : Values(found->second);
}

bool is_just_none(Values values) { return values.size() == 1 && is_none(values.front()); }

void check_names(const SceneSettings& settings) {
  for (const auto& [name, values] : settings) {
    if (find_scene_field(name) != nullptr) continue;
    std::vector<std::string> known;
    for (const SceneField& field : scene_fields()) known.emplace_back(field.name);
    throw SettingError(
        {SettingName{name}, " is no known setting; the nearest is ", SettingName{nearest_word(name, known)}});
  }
}

/// A level such as -3sigma implies an inside, but one that was given as well outranks it.
void set_for_surface(const SceneField& field, const FieldValue& value, Scene& scene, size_t index,
                     const SceneSettings& settings) {
  const Inside inside = scene.surfaces()[index].inside;
  field.access.set(field, value, scene, index);
  if (field.stage == FieldStage::level && settings.contains("inside"))
    scene.surfaces()[index].inside = inside;
}

std::optional<int> colour_frame_in_step(const Scene& scene) {
  if (scene.sources.empty()) return std::nullopt;
  const Colouring& colouring = scene.colouring;
  return frame_in_step(scene, colouring.source,
                       scene.volume(colouring.source)->frame_id(colouring.frame).channel);
}

bool are_colours_in_step(const Scene& scene) {
  return scene.colouring.by != ColourBy::volume || colour_frame_in_step(scene) == scene.colouring.frame;
}

/// Applies settings to a scene of its own, so that a failure leaves the caller's whole.
class SettingsEditor {
 public:
  SettingsEditor(const SceneSettings& settings, Scene scene, const SettingOptions& options)
      : settings_(settings),
        options_(options),
        scene_(std::move(scene)),
        were_colours_in_step_(are_colours_in_step(scene_)) {}

  Scene apply() && {
    std::vector<Surface>& surfaces = scene_.surfaces();
    const auto kept =
        static_cast<ptrdiff_t>(settings_.contains("surface-volume") ? 0 : options_.added_surfaces);
    std::vector<Surface> added(surfaces.end() - kept, surfaces.end());
    surfaces.erase(surfaces.end() - kept, surfaces.end());
    make_renderings();
    make_one_surface_for_each_level();
    open_given_frame();
    if (leaves_out_surfaces()) surfaces.clear();
    make_repeated_items();
    set_labels(added);
    apply_stages([](FieldStage stage) { return stage < FieldStage::level; });
    share_with_renderings("frame", "rendered-frame");
    enclose_negative_distances();
    apply_stages([](FieldStage stage) { return stage == FieldStage::level; });
    name_label_surfaces(settings_, scene_);
    append(added);
    keep_colours_in_step();
    apply_stages([](FieldStage stage) { return stage > FieldStage::level && stage < FieldStage::keyframes; });
    if (settings_.contains("panels") && !settings_.contains("colour") && !settings_.contains("opacity"))
      match_sign_pairs(scene_,
                       settings_.contains("surface-volume") ? MatchedLevels::equal : MatchedLevels::near);
    share_with_renderings("crop", "rendered-crop");
    render_each_channel();
    choose_missing_transfers(scene_);
    fit_heat_maps(scene_);
    for (const auto& [name, values] : settings_) {
      if (!scene_.sources.empty() && !settings_.contains("keyframe")) adopt_unmoved_settings(scene_, name);
    }
    apply_stages([](FieldStage stage) { return stage >= FieldStage::keyframes; });
    if (!scene_.sources.empty()) bind_keyframes(scene_);
    return std::move(scene_);
  }

 private:
  void make_one_surface_for_each_level() {
    const Values levels = values_for(scene_field("level"), settings_);
    if (levels.empty()) return;
    std::vector<Surface>& surfaces = scene_.surfaces();
    const size_t count = is_just_none(levels) ? 0 : levels.size();
    surfaces.resize(std::min(surfaces.size(), count));
    while (surfaces.size() < count)
      surfaces.push_back({.source = scene_.first_grid(), .colour = default_surface_colour(surfaces.size())});
    forget_label_looks(scene_, options_.opened_with.has_value());
    for (Surface& surface : surfaces) surface.inside = Inside::above;
  }

  void open_given_frame() {
    const Values frames = values_for(scene_field("frame"), settings_);
    if (!options_.opened_with || frames.size() != 1 || settings_.contains("level") ||
        scene_.sources.empty() || scene_.first_volume()->structure)
      return;
    const int frame = to_whole_number(scene_field("frame"), frames.front());
    // The field itself refuses a frame that is not there.
    if (frame >= scene_.first_volume()->frames) return;
    set_first_surfaces(scene_, frame, *options_.opened_with);
    // Of a file's layers, the frame picks one.
    if (scene_.first_volume()->has_label_layers)
      std::erase_if(scene_.surfaces(), [&](const Surface& surface) { return surface.frame != frame; });
  }

  /// Returns how often the most repeated of the list's fields is given, leaving out one of them.
  size_t count_given(std::string_view list, std::string_view ignored = {}) const {
    size_t most = 0;
    for (const SceneField& field : scene_fields()) {
      if (field.list == list && field.name != ignored)
        most = std::max(most, values_for(field, settings_).size());
    }
    return most;
  }

  bool turns_renderings_off() const {
    return is_just_none(values_for(scene_field("volume-render"), settings_));
  }

  /// Makes as many as the settings speak of. What a volume has opened with gives way to what they ask for.
  void make_renderings() {
    std::vector<VolumeRendering>& renderings = scene_.renderings();
    const size_t count = turns_renderings_off() ? 0 : count_given(VolumeRendering::kind.list);
    const bool asks_for_other_voxels =
        count > 0 && (settings_.contains("volume-render") || settings_.contains("transfer") ||
                      settings_.contains("frame"));
    const bool asks_for_surfaces = count == 0 && count_given(Surface::kind.list, "crop") > 0;
    const bool gives_way =
        turns_renderings_off() || (options_.opened_with && (asks_for_other_voxels || asks_for_surfaces));
    if (gives_way && options_.opened_with && count == 0 && !renderings.empty())
      set_first_surfaces(scene_, 0, *options_.opened_with);
    if (gives_way) renderings.clear();
    if (count > 1) renderings.resize(std::min(renderings.size(), count));
    while (renderings.size() < count) renderings.push_back({.source = scene_.first_grid()});
  }

  void make_repeated_items() {
    scene_.items.for_each_list([&]<class Kind>(std::vector<Kind>& items) {
      for (const SceneField& field : scene_fields()) {
        const Values values = values_for(field, settings_);
        if (field.list != Kind::kind.list || !field.is_repeated || !field.is_required || values.empty())
          continue;
        const bool asks_for_none =
            is_just_none(values) && (!field.takes_any_text() || values.front() == FieldValue());
        items.assign(asks_for_none ? 0 : values.size(), {});
      }
    });
  }

  /// The label map is set before all else, since the other settings may need its labels as surfaces.
  void set_labels(std::vector<Surface>& added) {
    apply_guarded([&] { choose_label_maps(settings_, options_, scene_, added); });
    const bool is_alone = scene_.surfaces().empty() && added.empty();
    const std::string_view for_surfaces = is_alone ? setting_for_label_surfaces(settings_, scene_) : "";
    const bool has_map = !scene_.label_maps().empty();
    for (const SceneField* field : fields_by_stage()) {
      if (field->list != LabelMap::kind.list) continue;
      const std::string_view plain_name = field->name.substr(field->name.find('-') + 1);
      const SceneField* const shared =
          is_alone && has_map && for_surfaces.empty() ? find_scene_field(plain_name) : nullptr;
      if (shared != nullptr && is_per_surface(*shared) && values_for(*shared, settings_).size() == 1) {
        SceneField renamed = *field;
        renamed.name = plain_name;
        apply_guarded([&] { field->access.set(renamed, values_for(*shared, settings_).front(), scene_, 0); });
      }
      const Values values = values_for(*field, settings_);
      if (!values.empty() && (has_map || scene_.sources.empty()))
        apply_guarded([&] { apply_field(*field, values); });
    }
    if (is_alone && has_map) show_given_layer();
    if (!for_surfaces.empty()) apply_guarded([&] { make_label_surfaces(for_surfaces); });
  }

  /// Of a file's layers, the frame picks one.
  void show_given_layer() {
    if (scene_.label_maps().empty() || !settings_.contains("frame") || settings_.contains("labels")) return;
    LabelMap& map = scene_.label_maps().front();
    const Volume& volume = *scene_.volume(map.source);
    if (!volume.has_label_layers) return;
    std::set<LabelKey> layer;
    for (const LabelRegion& region : volume.label_index(map.frame)->regions())
      layer.insert({map.frame, region.id});
    map.shown.edit([&](ShownLabels& shown) { shown.only = layer; });
  }

  void make_label_surfaces(std::string_view needed_by) {
    if (settings_.contains("label-style") && !scene_.label_maps().empty() &&
        scene_.label_maps().front().style == LabelStyle::smooth) {
      throw SettingError({SettingName{std::string(needed_by)}, " needs a surface for each label, and ",
                          SettingName{"label-style"}, " smooth makes one mesh of them all"});
    }
    turn_labels_into_surfaces(scene_);
  }

  bool leaves_out_surfaces() const {
    return options_.opened_with && !scene_.renderings().empty() && !settings_.contains("level");
  }

  /// A flag of surfaces that is given once is meant for the input's voxels too.
  void share_with_renderings(std::string_view name, std::string_view own_name) {
    const Values values = values_for(scene_field(name), settings_);
    if (values.size() != 1 || settings_.contains(own_name) || scene_.sources.empty()) return;
    // With no surface to take it, a fault in the value has not been found yet.
    SceneField field = scene_field(own_name);
    field.name = name;
    const SourceId input = scene_.sources.front().id;
    const bool keeps_channels = shows_channels(scene_, input);
    for (size_t index = 0; index < scene_.renderings().size(); ++index) {
      if (scene_.renderings()[index].source != input) continue;
      const Volume& volume = *scene_.volume(input);
      const int channel = volume.frame_id(scene_.renderings()[index].frame).channel;
      apply_guarded([&] { field.access.set(field, values.front(), scene_, index); });
      int& frame = scene_.renderings()[index].frame;
      if (keeps_channels) frame = volume.frame_at(volume.frame_id(frame).time, channel);
    }
  }

  void render_each_channel() {
    const bool is_for_one = settings_.contains("frame") || settings_.contains("rendered-frame");
    if (!options_.opened_with || is_for_one || scene_.sources.empty() || scene_.renderings().size() != 1)
      return;
    const VolumeRendering model = scene_.renderings().front();
    if (!model.transfer.empty()) return;
    scene_.renderings() = renderings_like(*scene_.volume(model.source), model);
    scene_.items.assign_ids();
  }

  /// Any level of a distance that is negative inside would otherwise give a surface that is inside out.
  void enclose_negative_distances() {
    if (!options_.opened_with || !settings_.contains("level") || settings_.contains("inside")) return;
    std::map<std::pair<SourceId, int>, bool> known;
    for (Surface& surface : scene_.surfaces()) {
      const auto [verdict, is_new] = known.try_emplace({surface.source, surface.frame});
      if (is_new) verdict->second = is_negative_inside(*scene_.volume(surface.source), surface.frame);
      if (verdict->second) surface.inside = Inside::below;
    }
  }

  void keep_colours_in_step() {
    const bool is_by_volume = scene_.colouring.by == ColourBy::volume || settings_.contains("colour-by");
    const bool may_follow = were_colours_in_step_ || settings_.contains("colour-volume");
    if (is_by_volume && may_follow && !settings_.contains("colour-frame"))
      scene_.colouring.frame = colour_frame_in_step(scene_).value_or(scene_.colouring.frame);
    if (!settings_.contains("surface-colour-volume") || settings_.contains("surface-colour-frame") ||
        scene_.sources.empty())
      return;
    for (Surface& surface : scene_.surfaces())
      surface.colouring.frame = frame_in_step(scene_, surface.colouring.source).value_or(0);
  }

  void append(const std::vector<Surface>& added) {
    if (!added.empty()) {
      UnusedColours colours(scene_, added.size());
      for (const Surface& surface : added)
        scene_.surfaces().emplace_back(surface).colour = colours.take(surface.colour);
    }
    forget_removed_items(scene_);
    scene_.items.assign_ids();
  }

  void apply_stages(bool (*is_due)(FieldStage)) {
    for (const SceneField* field : fields_by_stage()) {
      const Values values = values_for(*field, settings_);
      if (values.empty() || !is_due(field->stage) || field->list == LabelMap::kind.list) continue;
      apply_guarded([&] { apply_field(*field, values); });
    }
  }

  void apply_guarded(const std::function<void()>& change) {
    const std::optional<Scene> before = options_.on_error ? std::optional(scene_) : std::nullopt;
    try {
      change();
    } catch (const SettingError& error) {
      if (!before) throw;
      scene_ = *before;
      options_.on_error(error);
    }
  }

  void apply_field(const SceneField& field, Values values) {
    const size_t count = scene_.surfaces().size();
    if (is_per_rendering(field) || field.is_repeated) {
      apply_to_each_item(field, values);
    } else if (field.is_list) {
      std::vector<std::string> entries;
      for (const FieldValue& value : values) {
        if (!field.takes_any_text() || value != FieldValue())
          std::ranges::move(list_entries(field, value), std::back_inserter(entries));
      }
      field.access.set(field, entries, scene_, 0);
    } else if (!is_per_surface(field)) {
      field.access.set(field, values.back(), scene_, 0);
    } else if (scene_.sources.empty()) {
      check_forms(field, values);
    } else if (count == 0 && field.name == "frame" && !settings_.contains("slice-frame")) {
      // With no surface, the slices are all that a frame can be meant for.
      scene_field("slice-frame").access.set(field, values.back(), scene_, 0);
    } else if (values.size() != 1 && values.size() != count) {
      throw SettingError(
          {SettingName{std::string(field.name)},
           fmt::format(" was given {} times for {} surface(s): give it once, or once for each ",
                       values.size(), count),
           SettingName{"level"}});
    } else {
      for (size_t i = 0; i < count; ++i)
        set_for_surface(field, values[values.size() == 1 ? 0 : i], scene_, i, settings_);
    }
  }

  void apply_to_each_item(const SceneField& field, Values values) {
    const size_t count = list_size(scene_, field.list);
    std::string items(field.list);
    std::ranges::replace(items, '_', ' ');
    if (count > 0 && values.size() != 1 && values.size() != count) {
      throw SettingError(field.name,
                         fmt::format("it was given {} times for {} {}: give it once, or once for each",
                                     values.size(), count, items));
    }
    for (size_t i = 0; i < count; ++i) field.access.set(field, values[values.size() == 1 ? 0 : i], scene_, i);
  }

  static void check_forms(const SceneField& field, Values values) {
    if (field.stage == FieldStage::level && is_just_none(values)) return;
    Scene unused;
    for (const FieldValue& value : values) field.access.set(field, value, unused, 0);
  }

  const SceneSettings& settings_;
  const SettingOptions& options_;
  Scene scene_;
  bool were_colours_in_step_;
};

}  // namespace

void check_settings(const SceneSettings& settings) {
  const SceneField& inside = scene_field("inside");
  const auto is_label = [&](const FieldValue& value) {
    return to_enum<Inside>(inside, value) == Inside::label;
  };
  if (!settings.contains("level")) {
    if (std::ranges::any_of(values_for(inside, settings), is_label))
      throw SettingError({SettingName{"inside"}, " label needs the label, as ", SettingName{"level"}});
    if (settings.contains("surface-volume"))
      throw SettingError(
          {SettingName{"surface-volume"}, " needs the surfaces' levels, as ", SettingName{"level"}});
  }
  Scene without_volume;
  apply_settings(settings, without_volume);
}

void apply_settings(const SceneSettings& settings, Scene& scene, const SettingOptions& options) {
  check_names(settings);
  scene = SettingsEditor(settings, scene, options).apply();
}

void apply_settings_at(const SceneSettings& settings, Scene& scene, size_t index) {
  check_names(settings);
  for (const SceneField* field : fields_by_stage()) {
    const Values values = values_for(*field, settings);
    if (values.empty()) continue;
    if (is_per_surface(*field)) {
      set_for_surface(*field, values.back(), scene, index, settings);
    } else {
      field->access.set(*field, values.back(), scene, index);
    }
  }
  choose_missing_transfers(scene);
  fit_heat_maps(scene);
}

}  // namespace isolens
