#include "scene/labels/label_text.h"

#include <fmt/format.h>

#include <charconv>

#include "base/lower_case.h"
#include "base/nearest_word.h"
#include "base/setting_error.h"
#include "scene/labels/label_maps.h"

namespace isolens {
namespace {

std::optional<int64_t> whole_number_in(std::string_view text) {
  int64_t number = 0;
  const char* const first = std::to_address(text.begin());
  const auto [end, error] = std::from_chars(first, first + text.size(), number);
  return error == std::errc() && end == first + text.size() ? std::optional(number) : std::nullopt;
}

std::string_view without_spaces(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

}  // namespace

std::string label_text(const VolumeInfo& volume, const LabelKey& label) {
  return label_layers(volume) > 1 ? fmt::format("{}@{}", label.id, label.layer) : fmt::to_string(label.id);
}

std::string label_list_text(const Scene& scene, const LabelMap& map, const std::set<LabelKey>& labels) {
  std::string text;
  for (const LabelKey& label : labels)
    text.append(text.empty() ? "" : ",").append(label_text(*scene.volume(map.source), label));
  return text.empty() ? "none" : text;
}

LabelFinder::LabelFinder(const SceneField& field, const Scene& scene, const LabelMap& map)
    : field_(field), volume_(scene.sources.empty() ? nullptr : scene.volume(map.source).get()) {
  if (volume_ == nullptr) return;
  for (const LabelLooks* looks : {&*map.looks, &volume_->segments}) {
    for (const auto& [label, look] : *looks) {
      if (look.name.empty() || look.name != label_name(*volume_, map, label)) continue;
      named_.emplace(lower_case(look.name), label);
      names_.push_back(look.name);
    }
  }
}

std::vector<LabelKey> LabelFinder::look_up(std::string_view text) const {
  text = without_spaces(text);
  std::vector<LabelKey> labels;
  const size_t at = text.find('@');
  if (const std::optional<int64_t> id = whole_number_in(text.substr(0, at))) {
    if (at != std::string_view::npos) {
      const int64_t layer = whole_number_in(text.substr(at + 1)).value_or(-1);
      if (layer >= 0 && layer < label_layers(*volume_)) return {{static_cast<int>(layer), *id}};
    } else {
      for (int layer = 0; layer < label_layers(*volume_); ++layer) {
        if (volume_->segments.contains({layer, *id})) labels.push_back({layer, *id});
      }
      return labels.empty() ? std::vector{LabelKey{0, *id}} : labels;
    }
  }
  const auto [first, end] = named_.equal_range(lower_case(text));
  for (auto entry = first; entry != end; ++entry) labels.push_back(entry->second);
  return labels;
}

bool LabelFinder::is_in_absent_layer(std::string_view text) const {
  const size_t at = text.find('@');
  return volume_ != nullptr && at != std::string_view::npos && whole_number_in(text.substr(0, at)) &&
         whole_number_in(text.substr(at + 1)) >= label_layers(*volume_);
}

std::vector<LabelKey> LabelFinder::find(std::string_view text) const {
  if (volume_ == nullptr) return {};
  std::vector<LabelKey> labels = look_up(text);
  if (!labels.empty()) return labels;
  const std::string fault = fmt::format("{} has no label named '{}'", volume_->name, without_spaces(text));
  if (!names_.empty())
    throw SettingError(field_.name,
                       fmt::format("{}; the nearest is '{}'", fault, nearest_word(text, names_)));
  throw SettingError({SettingName{std::string(field_.name)},
                      ": " + fault + ". Its labels have only numbers, until ", SettingName{"label-names"},
                      " gives a table"});
}

std::set<LabelKey> LabelFinder::find_all(std::string_view text) const {
  // No name is looked for that has more commas than this.
  constexpr int most_commas = 4;
  std::set<LabelKey> labels;
  if (volume_ == nullptr || text == "none") return labels;
  for (size_t first = 0; first <= text.size();) {
    const auto next_comma = [&](size_t from) { return std::min(text.find(',', from), text.size()); };
    size_t end = next_comma(first);
    size_t further = end;
    for (int commas = 0; commas < most_commas && further < text.size(); ++commas) {
      further = next_comma(further + 1);
      if (!look_up(text.substr(first, further - first)).empty()) end = further;
    }
    for (const LabelKey& label : find(text.substr(first, end - first))) labels.insert(label);
    first = end + 1;
  }
  return labels;
}

}  // namespace isolens
