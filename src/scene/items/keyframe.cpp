#include "scene/items/keyframe.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "base/nearest_word.h"
#include "base/setting_error.h"
#include "scene/fields/field_access.h"
#include "scene/fields/field_table.h"
#include "scene/time/tracks.h"

namespace isolens {
namespace {

/// One word such as level[1]=0.5.
struct KeyedWord {
  std::string name, index, value;
};

KeyedWord split_keyed_word(const std::string& word) {
  const size_t equals = std::min(word.find('='), word.size());
  const size_t bracket = equals > 0 && word[equals - 1] == ']' ? std::min(word.find('['), equals) : equals;
  KeyedWord parts{word.substr(0, bracket), word.substr(bracket, equals - bracket),
                  word.substr(std::min(equals + 1, word.size()))};
  std::ranges::replace(parts.name, '_', '-');
  if (parts.name == "color") parts.name = "colour";
  return parts;
}

std::vector<KeyedWord> keyed_words(const std::string& text) {
  std::istringstream stream(text.substr(text.find(':') + 1));
  std::vector<KeyedWord> words;
  for (std::string word; stream >> word;) words.push_back(split_keyed_word(word));
  return words;
}

/// Setting it in a copy of the scene checks the value, and settles one such as 3sigma.
void add_keyed_word(const KeyedWord& word, Scene& copy, Keyframe& keyframe) {
  const Track* const track = find_track(word.name);
  if (track == nullptr) {
    std::vector<std::string_view> names;
    for (const Track& known : tracks()) names.push_back(known.name);
    throw UsageError(
        fmt::format("'{}' is none of the settings that can move: {}", word.name, fmt::join(names, ", ")));
  }
  if (word.value.empty()) throw UsageError(fmt::format("{0} lacks its value, as in {0}=1", word.name));
  const std::string_view list = list_of(*track);
  const size_t count = list_size(copy, list);
  size_t first = 0;
  size_t end = list == View::list ? 1 : count;
  if (!word.index.empty()) {
    first = to_whole_number({.name = word.name, .min = 0, .max = INT_MAX},
                            word.index.substr(1, word.index.size() - 2));
    end = first + 1;
  }
  if (copy.sources.empty()) return;
  if (first >= count)
    throw UsageError(fmt::format("{}{}: the scene has {}, counted from 0", word.name, word.index,
                                 count == 1 ? "only one" : fmt::format("{} {}", count, list)));
  if (list == View::list && first > 0 && copy.views[first].link)
    throw UsageError(fmt::format("{}{}: that view is linked to the first camera", word.name, word.index));
  if (word.name == "level" && end - first > 1)
    throw UsageError("level must say which surface it is for, as in level[0]");
  for (size_t index = first; index < end; ++index) {
    set_track(*track, word.value, copy, index);
    std::erase_if(keyframe.values, [&](const KeyedValue& earlier) {
      return earlier.track == track->name && earlier.index == index;
    });
    keyframe.values.push_back(
        {.track = track->name, .index = index, .value = track_value(*track, copy, index)});
  }
}

void set_keyframe(const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
  const std::string text = field_text(field, value);
  const size_t colon = text.find(':');
  if (colon == std::string::npos)
    reject_value(field, value, "a time and settings, as in '2.5: azimuth=90 zoom=2'");
  Keyframe parsed{
      .seconds = to_number({.name = field.name, .min = 0, .max = Keyframe::latest}, text.substr(0, colon))};
  try {
    for (size_t earlier = 0; earlier < std::min(index, scene.keyframes().size()); ++earlier) {
      if (scene.keyframes()[earlier].seconds == parsed.seconds)
        throw UsageError("an earlier keyframe has the same time");
    }
    Scene copy = scene;
    for (const KeyedWord& word : keyed_words(text)) add_keyed_word(word, copy, parsed);
  } catch (const SettingError& error) {
    throw SettingError(field.name,
                       fmt::format("at {} s, {}", parsed.seconds, error.message().worded(Spelling::keyword)));
  } catch (const UsageError& error) {
    throw SettingError(field.name, fmt::format("at {} s, {}", parsed.seconds, error.what()));
  }
  auto& keyframe = owner_at<Keyframe>(scene, index);
  keyframe.seconds = parsed.seconds;
  keyframe.values = std::move(parsed.values);
}

/// A value may no longer suit the scene, such as a step of a series that has gone. It must not be stored
/// then, since the file would not open again.
bool still_applies(const KeyedValue& keyed, size_t index, Scene& copy) {
  try {
    set_track(*find_track(keyed.track), keyed.value, copy, index);
    return true;
  } catch (const SettingError&) {
    return false;
  }
}

FieldValue get_keyframe(const Scene& scene, size_t index) {
  const Keyframe& keyframe = scene.keyframes()[index];
  std::string text = fmt::format("{}:", keyframe.seconds);
  Scene copy = scene;
  for (const KeyedValue& keyed : keyframe.values) {
    const std::optional<size_t> place = index_of(keyed, scene);
    if (!place || !still_applies(keyed, *place, copy)) continue;
    const bool is_alone = list_size(scene, list_of(*find_track(keyed.track))) == 1;
    text += fmt::format(" {}{}={}", keyed.track, is_alone ? "" : fmt::format("[{}]", *place),
                        field_text({}, keyed.value));
  }
  return text;
}

}  // namespace

std::vector<SceneField> Keyframe::fields() {
  // clang-format off
  return {
      {.name = "keyframe", .form = "'SECONDS: NAME=VALUE ...'", .help = "The settings at one moment of a movie, as in '4: azimuth=90 level[1]=0.5'. Repeat it for more, or give none.",
       .access = {set_keyframe, get_keyframe}, .stage = FieldStage::keyframes, .is_required = true},
  };
  // clang-format on
}

std::string with_keyed_values(
    const std::string& text, const std::function<std::string(std::string_view, const std::string&)>& change) {
  if (text.find(':') == std::string::npos) return text;
  std::string changed = text.substr(0, text.find(':') + 1);
  for (const auto& [name, index, value] : keyed_words(text))
    changed += fmt::format(" {}{}={}", name, index, change(name, value));
  return changed;
}

}  // namespace isolens
