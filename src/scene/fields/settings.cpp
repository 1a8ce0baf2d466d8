#include "scene/fields/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/nearest_word.h"
#include "scene/fields/field_values.h"
#include "scene/renderings.h"
#include "scene/sources.h"
#include "volume/label_map.h"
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

bool asks_for_no_surface(Values levels) { return levels.size() == 1 && is_none(levels.front()); }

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
    const std::vector<Surface> added(surfaces.end() - kept, surfaces.end());
    surfaces.erase(surfaces.end() - kept, surfaces.end());
    make_renderings();
    make_one_surface_for_each_level();
    open_given_frame();
    if (leaves_out_surfaces()) surfaces.clear();
    apply_stages([](FieldStage stage) { return stage < FieldStage::level; });
    share_with_renderings("frame", "rendered-frame");
    enclose_negative_distances();
    apply_stages([](FieldStage stage) { return stage == FieldStage::level; });
    append(added);
    keep_colours_in_step();
    apply_stages([](FieldStage stage) { return stage > FieldStage::level; });
    share_with_renderings("crop", "rendered-crop");
    render_each_channel();
    choose_missing_transfers(scene_);
    return std::move(scene_);
  }

 private:
  void make_one_surface_for_each_level() {
    const Values levels = values_for(scene_field("level"), settings_);
    if (levels.empty()) return;
    std::vector<Surface>& surfaces = scene_.surfaces();
    const size_t count = asks_for_no_surface(levels) ? 0 : levels.size();
    surfaces.resize(std::min(surfaces.size(), count));
    const SourceId source = scene_.sources.empty() ? SourceId{} : scene_.sources.front().id;
    while (surfaces.size() < count)
      surfaces.push_back({.source = source, .colour = default_surface_colour(surfaces.size())});
    for (Surface& surface : surfaces) surface.inside = Inside::above;
  }

  void open_given_frame() {
    const Values frames = values_for(scene_field("frame"), settings_);
    if (!options_.opened_with || frames.size() != 1 || settings_.contains("level") || scene_.sources.empty())
      return;
    const int frame = to_whole_number(scene_field("frame"), frames.front());
    // The field itself refuses a frame that is not there.
    if (frame < scene_.first_volume()->frames) set_first_surfaces(scene_, frame, *options_.opened_with);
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
    const Values modes = values_for(scene_field("volume-render"), settings_);
    return modes.size() == 1 && is_none(modes.front());
  }

  /// Makes as many as the settings speak of. What a volume has opened with gives way to what they ask for.
  void make_renderings() {
    std::vector<VolumeRendering>& renderings = scene_.renderings();
    const size_t count = turns_renderings_off() ? 0 : count_given(VolumeRendering::kind.list);
    const bool gives_way = turns_renderings_off() ||
                           (options_.opened_with &&
                            (count > 0 ? settings_.contains("volume-render") ||
                                             settings_.contains("transfer") || settings_.contains("frame")
                                       : count_given(Surface::kind.list, "crop") > 0));
    if (gives_way && options_.opened_with && count == 0 && !renderings.empty())
      set_first_surfaces(scene_, 0, *options_.opened_with);
    if (gives_way) renderings.clear();
    if (count > 1) renderings.resize(std::min(renderings.size(), count));
    while (renderings.size() < count)
      renderings.push_back({.source = scene_.sources.empty() ? SourceId{} : scene_.sources.front().id});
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
      if (values.empty() || !is_due(field->stage)) continue;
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
    if (is_per_rendering(field)) {
      apply_to_renderings(field, values);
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

  void apply_to_renderings(const SceneField& field, Values values) {
    const size_t count = scene_.renderings().size();
    if (count > 0 && values.size() != 1 && values.size() != count) {
      throw SettingError(
          field.name,
          fmt::format("it was given {} times for {} volume renderings: give it once, or once for each",
                      values.size(), count));
    }
    for (size_t i = 0; i < count; ++i) field.access.set(field, values[values.size() == 1 ? 0 : i], scene_, i);
  }

  static void check_forms(const SceneField& field, Values values) {
    if (field.stage == FieldStage::level && asks_for_no_surface(values)) return;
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
}

}  // namespace isolens
