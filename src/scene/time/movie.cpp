#include "scene/time/movie.h"

#include <fmt/format.h>
#include <algorithm>
#include <map>

#include "base/setting_error.h"
#include "kernels/shared/maths/elementary.h"
#include "scene/colours/transfer.h"
#include "scene/fields/field_table.h"
#include "scene/fields/field_values.h"
#include "scene/map_zone.h"
#include "scene/time/series.h"
#include "scene/time/tracks.h"

namespace isolens {
namespace {

/// The values of one setting, by their times.
using Keys = std::map<double, FieldValue>;
using Numbers = std::vector<double>;

/// The slope of Fritsch and Butland keeps a cubic between its two values. At the ends it is zero.
double slope_at(const Numbers& times, const Numbers& values, size_t key) {
  if (key == 0 || key + 1 == times.size()) return 0;
  const double before = times[key] - times[key - 1];
  const double after = times[key + 1] - times[key];
  const double rise_before = (values[key] - values[key - 1]) / before;
  const double rise_after = (values[key + 1] - values[key]) / after;
  if (rise_before * rise_after <= 0) return 0;
  return 3 * (before + after) / ((2 * after + before) / rise_before + (after + 2 * before) / rise_after);
}

double eased_share(double share) { return share * share * (3 - 2 * share); }

Colour mixed_colour(const glm::dvec3& from, const glm::dvec3& to, double share) {
  const glm::dvec3 mixed = glm::round(glm::mix(from, to, share));
  return {static_cast<uint8_t>(mixed.x), static_cast<uint8_t>(mixed.y), static_cast<uint8_t>(mixed.z)};
}

glm::dvec3 parts_of(Colour colour) { return {colour.red, colour.green, colour.blue}; }

/// Functions with equally many points slide into each other, and any others fade.
Transfer mixed_transfer(const Transfer& from, const Transfer& to, double share) {
  Transfer mixed = from;
  if (from.size() == to.size()) {
    for (size_t point = 0; point < from.size(); ++point) {
      const double value = std::lerp(from[point].value, to[point].value, share);
      mixed[point] = {point == 0 ? value : std::max(value, mixed[point - 1].value),
                      mixed_colour(parts_of(from[point].colour), parts_of(to[point].colour), share),
                      std::lerp(from[point].opacity, to[point].opacity, share)};
    }
    return mixed;
  }
  mixed.insert(mixed.end(), to.begin(), to.end());
  std::ranges::sort(mixed, {}, &TransferPoint::value);
  for (size_t point = 1; mixed.size() > most_transfer_points; ++point)
    mixed.erase(mixed.begin() + static_cast<ptrdiff_t>(std::min(point, mixed.size() - 2)));
  for (TransferPoint& point : mixed) {
    const TransferValue one = transfer_at(from, point.value);
    const TransferValue other = transfer_at(to, point.value);
    point = {point.value, mixed_colour(255.0 * one.colour, 255.0 * other.colour, share),
             std::lerp(one.opacity, other.opacity, share)};
  }
  return mixed;
}

FieldValue residues_of_both(const SceneField& field, const FieldValue& from, const FieldValue& to) {
  if (is_none(from) || is_none(to)) return {};
  const std::string one = field_text(field, from);
  const std::string other = field_text(field, to);
  return is_whole_model(one) || is_whole_model(other) ? std::string(all_residues) : one + "," + other;
}

/// Moves one setting of one item or view to a time that lies between two of its keys.
class Mover {
 public:
  Mover(const Track& track, size_t index, const Keys& keys, double seconds, Scene& scene)
      : track_(track),
        field_(scene_field(track.name)),
        index_(index),
        scene_(scene),
        next_(keys.upper_bound(seconds)),
        last_(std::prev(next_)),
        keys_(keys),
        share_((seconds - last_->first) / (next_->first - last_->first)) {}

  void move() const {
    const FieldValue& from = last_->second;
    const FieldValue& to = next_->second;
    const bool is_label = track_.name == "level" && scene_.surfaces()[index_].inside == Inside::label;
    if (share_ == 0 || from == to || is_label) {
      set_track(track_, from, scene_, index_);
    } else if (track_.motion == Motion::visibility) {
      Surface& surface = scene_.surfaces()[index_];
      surface.visible = true;
      surface.opacity *= eased_share(to_bool(field_, to) ? share_ : 1 - share_);
    } else if (track_.motion == Motion::colour) {
      set_track(track_,
                colour_text(mixed_colour(parts_of(to_colour(field_, from)), parts_of(to_colour(field_, to)),
                                         eased_share(share_))),
                scene_, index_);
    } else if (track_.motion == Motion::residues) {
      set_track(track_, residues_of_both(field_, from, to), scene_, index_);
    } else if (track_.motion == Motion::transfer) {
      scene_.renderings()[index_].transfer =
          mixed_transfer(parse_transfer(field_, field_text(field_, from)),
                         parse_transfer(field_, field_text(field_, to)), eased_share(share_));
    } else {
      set_track(track_, numbers_between(), scene_, index_);
    }
  }

 private:
  /// No plane is the same as one that has moved out of the scene, parallel to the one that it comes from or
  /// goes to.
  Numbers plane_of(const FieldValue& value) const {
    const auto numbers = std::get<Numbers>(!is_none(value)           ? value
                                           : !is_none(next_->second) ? next_->second
                                                                     : last_->second);
    glm::dvec4 plane = glm::dvec4(numbers[0], numbers[1], numbers[2], numbers[3]) /
                       glm::length(glm::dvec3(numbers[0], numbers[1], numbers[2]));
    if (is_none(value)) {
      plane.w = -HUGE_VAL;
      for (const glm::dvec3& corner : corners_of_sources(scene_))
        plane.w = std::max(plane.w, -glm::dot(glm::dvec3(plane), corner));
    }
    return {plane.x, plane.y, plane.z, plane.w};
  }

  Numbers crop_numbers(const FieldValue& value) const {
    const SourceId source = field_.list == Surface::kind.list    ? scene_.surfaces()[index_].source
                            : field_.list == LabelMap::kind.list ? scene_.label_maps()[index_].source
                                                                 : scene_.renderings()[index_].source;
    const glm::dvec3 last = scene_.volume(source)->dims - 1;
    Numbers numbers = is_none(value) ? Numbers{0, 0, 0, last.x, last.y, last.z} : std::get<Numbers>(value);
    for (int axis = 0; axis < 3; ++axis) numbers[3 + axis] = std::min(numbers[3 + axis], last[axis]);
    return numbers;
  }

  Numbers numbers_of(const FieldValue& value) const {
    if (track_.motion == Motion::plane) return plane_of(value);
    if (track_.name.ends_with("crop")) return crop_numbers(value);
    const auto* const number = std::get_if<double>(&value);
    if (number == nullptr) return std::get<Numbers>(value);
    return {track_.motion == Motion::eased_factor ? kernels::logarithm(*number) : *number};
  }

  FieldValue numbers_between() const {
    Numbers times;
    std::vector<Numbers> rows;
    for (const auto& [time, value] : keys_) {
      times.push_back(time);
      rows.push_back(numbers_of(value));
    }
    const auto key = static_cast<size_t>(std::distance(keys_.begin(), last_));
    const double length = times[key + 1] - times[key];
    Numbers moved;
    for (size_t part = 0; part < rows[key].size(); ++part) {
      Numbers values;
      for (const Numbers& row : rows) values.push_back(row[part]);
      const auto [low, high] = std::minmax(values[key], values[key + 1]);
      const double bend =
          share_ * (1 - share_) * length *
          ((1 - share_) * slope_at(times, values, key) - share_ * slope_at(times, values, key + 1));
      double value =
          track_.motion == Motion::even
              ? std::lerp(values[key], values[key + 1], share_)
              : std::clamp(std::lerp(values[key], values[key + 1], eased_share(share_)) + bend, low, high);
      if (track_.motion == Motion::eased_factor)
        value = std::clamp(kernels::exponential(value), field_.min, field_.max);
      moved.push_back(track_.motion == Motion::eased_voxels ? std::round(value) : value);
    }
    return moved;
  }

  const Track& track_;
  const SceneField& field_;
  size_t index_;
  Scene& scene_;
  Keys::const_iterator next_, last_;
  const Keys& keys_;
  double share_;
};

/// Gives the keys of each item or view that has any.
std::map<size_t, Keys> keys_of(const Track& track, const Scene& scene) {
  std::map<size_t, Keys> all;
  for (const Keyframe& keyframe : scene.keyframes()) {
    for (const KeyedValue& keyed : keyframe.values) {
      if (const std::optional<size_t> index =
              keyed.track == track.name ? index_of(keyed, scene) : std::nullopt)
        all[*index][keyframe.seconds] = keyed.value;
    }
  }
  return all;
}

/// Whether a keyframe of the scene as it is now says anything of that item or view.
bool is_stored(const Track& track, const Scene& scene, size_t index) {
  if (track.motion != Motion::residues) return list_of(track) != View::list || !scene.views[index].link;
  const SceneSource* const source = atoms_source(scene, scene.items.of<Model>()[index]);
  return source != nullptr && source->volume->structure != nullptr;
}

/// Whether the field is a choice that the user makes for the whole movie.
bool holds_throughout(const SceneField& field, const Scene& scene) {
  // The size follows the window, the layers follow the opacities, and the frames follow the step.
  const bool follows = field.name == "size" || field.name == "layers" || field.name == "step-blend" ||
                       (field.name.ends_with("frame") && series_steps(scene) > 1);
  return !follows && field.access.get != nullptr && field.list != Keyframe::kind.list &&
         find_track(field.name) == nullptr;
}

}  // namespace

double movie_seconds(const Scene& scene) {
  return scene.keyframes().empty() ? 0 : std::ranges::max(scene.keyframes(), {}, &Keyframe::seconds).seconds;
}

Scene scene_at(Scene scene, double seconds) {
  seconds = std::max(seconds, 0.0);
  for (const Track& track : tracks()) {
    for (auto& [index, keys] : keys_of(track, scene)) {
      const FieldValue own = track_value(track, scene, index);
      keys.try_emplace(0, own);
      // Setting the step would bring surfaces of different frames, such as two orbitals, to one.
      if (std::ranges::all_of(keys, [&](const auto& key) { return key.second == own; })) continue;
      try {
        if (seconds < keys.rbegin()->first) {
          Mover(track, index, keys, seconds, scene).move();
        } else {
          set_track(track, keys.rbegin()->second, scene, index);
        }
      } catch (const SettingError& error) {
        // A volume may have been read anew since the keyframe was made, and a plane that flips passes through
        // zero.
        if (track.motion != Motion::plane)
          throw SettingError(
              "keyframe", fmt::format("at {:.3g} s, {}", seconds, error.message().worded(Spelling::keyword)));
      }
    }
  }
  return scene;
}

void store_keyframe(Scene& scene, double seconds) {
  std::erase_if(scene.keyframes(), [&](const Keyframe& old) { return old.seconds == seconds; });
  Keyframe keyframe{.seconds = seconds};
  for (const Track& track : tracks()) {
    const std::map<size_t, Keys> earlier = keys_of(track, scene);
    for (size_t index = 0; index < list_size(scene, list_of(track)); ++index) {
      if (!is_stored(track, scene, index)) continue;
      FieldValue value = track_value(track, scene, index);
      if ((track.name == "azimuth" || track.name == "roll") && earlier.contains(index)) {
        const Keys& keys = earlier.at(index);
        const auto next = keys.lower_bound(seconds);
        const double before = std::get<double>((next == keys.begin() ? next : std::prev(next))->second);
        auto& angle = std::get<double>(value);
        angle += 360 * std::round((before - angle) / 360);
      }
      keyframe.values.push_back({.track = track.name, .index = index, .value = std::move(value)});
    }
  }
  scene.items.add(std::move(keyframe));
  std::ranges::sort(scene.keyframes(), {}, &Keyframe::seconds);
  bind_keyframes(scene);
}

StillSettings still_settings(const Scene& scene) {
  StillSettings settings;
  for (const SceneField& field : scene_fields()) {
    if (!holds_throughout(field, scene)) continue;
    std::vector<FieldValue>& values = settings[field.name];
    for (size_t index = 0; index < list_size(scene, field.list); ++index)
      values.push_back(field_value(field, scene, index));
  }
  return settings;
}

std::vector<std::string> still_changes(const StillSettings& earlier, const StillSettings& later) {
  std::vector<std::string> changes;
  for (const auto& [name, values] : later) {
    const auto before = earlier.find(name);
    if (before == earlier.end() || before->second == values) continue;
    std::string words(before->second.size() == values.size() ? name : scene_field(name).list);
    std::ranges::replace(words, '-', ' ');
    std::ranges::replace(words, '_', ' ');
    if (std::ranges::count(changes, words) == 0) changes.push_back(std::move(words));
  }
  return changes;
}

void go_to_moment(Scene& scene, double seconds) {
  Scene pinned = scene;
  for (const Track& track : tracks()) {
    std::map<size_t, Keys> moved = keys_of(track, scene);
    // A fade changes the opacity too.
    if (track.name == "opacity") {
      for (const auto& [index, keys] : keys_of(*find_track("visible"), scene)) moved.try_emplace(index);
    }
    for (const auto& [index, keys] : moved) {
      if (keys.contains(0)) continue;
      const auto start = std::ranges::find(pinned.keyframes(), 0.0, &Keyframe::seconds);
      Keyframe& first = start != pinned.keyframes().end() ? *start : pinned.items.add(Keyframe{});
      first.values.push_back(
          {.track = track.name, .index = index, .value = track_value(track, scene, index)});
    }
  }
  std::ranges::sort(pinned.keyframes(), {}, &Keyframe::seconds);
  bind_keyframes(pinned);
  scene = scene_at(std::move(pinned), seconds);
}

void adopt_unmoved_settings(Scene& scene, std::string_view name) {
  for (const Track& track : tracks()) {
    if (!name.empty() && name != track.name) continue;
    for (const auto& [index, keys] : keys_of(track, scene)) {
      const FieldValue& first = keys.begin()->second;
      const bool is_still = keys.size() > 1 && keys.contains(0) &&
                            std::ranges::all_of(keys, [&](const auto& key) { return key.second == first; });
      // A fade changes the opacity by itself.
      const auto fades = [&, surface = index] {
        const Keys shown = keys_of(*find_track("visible"), scene)[surface];
        return std::ranges::any_of(shown,
                                   [&](const auto& key) { return key.second != shown.begin()->second; });
      };
      if (!is_still || (track.name == "opacity" && fades())) continue;
      for (Keyframe& keyframe : scene.keyframes()) {
        for (KeyedValue& keyed : keyframe.values) {
          if (keyed.track == track.name && index_of(keyed, scene) == index)
            keyed.value = track_value(track, scene, index);
        }
      }
    }
  }
}

}  // namespace isolens
