#include "io/scene/stored_scene.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <nlohmann/json.hpp>
#include <set>

#include "base/bad_data.h"
#include "base/errors.h"
#include "base/nearest_word.h"
#include "io/open/file_names.h"
#include "io/open/read_flags.h"
#include "io/scene/scene_text.h"
#include "scene/fields/field_values.h"

namespace isolens {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

/// A part of the file, which knows its place for the sake of messages.
class Node {
 public:
  Node(const Json& json, std::string place) : json_(json), place_(std::move(place)) {}

  const Json& json() const { return json_; }
  const std::string& place() const { return place_; }

  [[noreturn]] void reject(std::string_view expected) const {
    throw BadData(fmt::format("{}: expected {}, but got {}", place_, expected, printable(json_.dump())));
  }

  void check_keys(const std::vector<std::string>& known) const {
    if (!json_.is_object()) reject("an object");
    for (const auto& [key, value] : json_.items()) {
      if (std::ranges::find(known, key) != known.end()) continue;
      throw BadData(fmt::format("{}{} is no known key{}", place_.empty() ? "" : place_ + ": ", in_quotes(key),
                                known.empty() ? "" : "; the nearest is '" + nearest_word(key, known) + "'"));
    }
  }

  /// A null counts as missing.
  std::optional<Node> find(const std::string& key) const {
    const auto found = json_.find(key);
    if (found == json_.end() || found->is_null()) return std::nullopt;
    return Node(*found, place_.empty() ? key : place_ + "." + key);
  }

  Node at(const std::string& key) const {
    if (const auto node = find(key)) return *node;
    throw BadData(fmt::format("{} lacks the key '{}'", place_.empty() ? "it" : place_, key));
  }

  std::vector<Node> list() const {
    if (!json_.is_array() || json_.empty()) reject("a list that is not empty");
    std::vector<Node> items;
    for (const Json& item : json_) items.emplace_back(item, fmt::format("{}[{}]", place_, items.size()));
    return items;
  }

  double number() const {
    if (!json_.is_number()) reject("a number");
    return json_.get<double>();
  }

  uint64_t count(uint64_t least = 0, uint64_t most = INT64_MAX) const {
    if (!json_.is_number_unsigned() || json_.get<uint64_t>() < least || json_.get<uint64_t>() > most) {
      reject(fmt::format("a whole number from {} to {}", least, most));
    }
    return json_.get<uint64_t>();
  }

  std::string text() const {
    std::string text;
    if (json_.is_string()) {
      text = json_.get<std::string>();
    } else if (json_.is_object()) {
      check_keys({"bytes"});
      for (const Node& byte : at("bytes").list()) text += static_cast<char>(byte.count(1, UINT8_MAX));
    }
    if (text.empty() || text.find('\0') != std::string::npos) reject("text");
    return text;
  }

  FieldValue field_value() const {
    if (json_.is_boolean()) return json_.get<bool>();
    if (json_.is_number()) return number();
    if (!json_.is_array()) return text();
    std::vector<double> numbers;
    for (const Node& item : list()) numbers.push_back(item.number());
    return numbers;
  }

 private:
  const Json& json_;
  std::string place_;
};

/// Left to itself, the library lets the last of two equal keys win in silence.
Json parse(const std::string& text) {
  constexpr int max_depth = 16;
  std::vector<std::set<std::string>> keys;
  const auto check = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > max_depth) throw BadData("it is nested too deeply for a scene");
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key && !keys.back().insert(value.get<std::string>()).second) {
      throw BadData(fmt::format("the key {} is given twice", in_quotes(value.get<std::string>())));
    }
    return true;
  };
  try {
    return Json::parse(text, check);
  } catch (const Json::exception& error) {
    std::string_view message = error.what();
    message.remove_prefix(message.find("] ") + 2);
    throw BadData(fmt::format("its JSON is not valid: {}", message.substr(0, message.find("; last read"))));
  }
}

std::vector<const SceneField*> fields_of(bool surface) {
  std::vector<const SceneField*> fields;
  for (const SceneField& field : scene_fields()) {
    if (field.is_key && (field.arity == FieldArity::one_per_surface) == surface) fields.push_back(&field);
  }
  return fields;
}

SceneSettings read_settings(const Node& object, bool of_surface, std::vector<std::string> other_keys) {
  for (const SceneField* field : fields_of(!of_surface)) {
    const std::string key = key_of(field->name);
    if (!object.find(key)) continue;
    throw BadData(fmt::format("{}: this key belongs {}", object.at(key).place(),
                              of_surface ? "at the top, not in a surface" : "in each of 'surfaces'"));
  }
  for (const SceneField* field : fields_of(of_surface)) other_keys.push_back(key_of(field->name));
  object.check_keys(other_keys);

  SceneSettings settings;
  for (const SceneField* field : fields_of(of_surface)) {
    const auto node = object.find(key_of(field->name));
    if (!node) continue;
    const std::vector values{field_text(*field, node->field_value())};
    try {
      Scene unused;
      field->access.apply(*field, values, unused);
    } catch (const UsageError& error) {
      const std::string_view message = error.what();
      throw BadData(node->place() + std::string(message.substr(message.find(':'))));
    }
    settings.emplace(field->name, values);
  }
  return settings;
}

/// From the folder of `file`; or, if nothing is there and `file` is a link, from that of its target.
std::string resolve(const fs::path& path, const fs::path& file) {
  const fs::path folder = file.has_parent_path() ? file.parent_path() : ".";
  std::error_code error;
  if (!path_exists(folder / path) && fs::is_symlink(file, error)) {
    return (fs::canonical(file, error).parent_path() / path).string();
  }
  return (folder / path).string();
}

StoredVolume read_volume(const Node& object, const fs::path& file) {
  object.check_keys({"path", "sample", "options", "hash"});
  StoredVolume volume{.is_sample = object.find("sample").has_value()};
  if (volume.is_sample && object.find("path")) object.reject("either 'path' or 'sample'");
  volume.source = volume.is_sample ? object.at("sample").text() : resolve(object.at("path").text(), file);
  if (const auto hash = object.find("hash")) volume.hash = hash->text();
  if (const auto options = object.find("options")) {
    std::vector<std::string> keys;
    for (const Flag& flag : read_flags()) {
      keys.push_back(key_of(flag.name));
      if (const auto value = options->find(keys.back())) {
        volume.options.emplace(flag.name, field_text({}, value->field_value()));
      }
    }
    options->check_keys(keys);
  }
  return volume;
}

StoredSurface read_surface(const Node& object, size_t volume_count) {
  StoredSurface surface{.settings = read_settings(object, true, {"volume"})};
  object.at("level");
  if (const auto volume = object.find("volume"))
    surface.volume = static_cast<int>(volume->count(0, volume_count - 1));
  return surface;
}

SurfaceMeasures read_measures(const Node& object) {
  object.check_keys({"vertices", "triangles", "pieces", "area", "volume"});
  SurfaceMeasures measures{object.at("vertices").count(), object.at("triangles").count(),
                           object.at("pieces").count(), object.at("area").number()};
  if (const auto volume = object.find("volume")) measures.volume = volume->number();
  return measures;
}

void check_format(const Node& top) {
  const auto format = top.find("format");
  if (!format || format->json() != scene_format_name) {
    throw BadData(fmt::format(R"(it is JSON, but lacks "format": "{}")", scene_format_name));
  }
  if (const uint64_t version = top.at("version").count(1); version > scene_format_version) {
    throw BadData(
        fmt::format("it is a scene of version {}, which needs a newer isolens; this one reads up to {}",
                    version, scene_format_version));
  }
}

StoredScene read_scene(const Node& top, const fs::path& file) {
  check_format(top);
  StoredScene scene{.file = file};
  scene.settings = read_settings(
      top, false, {"format", "version", "program", "renderer", "volumes", "surfaces", "measures"});
  if (const auto program = top.find("program")) scene.program = printable(program->text());
  if (const auto renderer = top.find("renderer"))
    scene.renderer = static_cast<int>(renderer->count(1, INT_MAX));
  for (const Node& volume : top.at("volumes").list())
    scene.record.volumes.push_back(read_volume(volume, file));
  if (const auto surfaces = top.find("surfaces")) {
    for (const Node& surface : surfaces->list()) {
      scene.surfaces.push_back(read_surface(surface, scene.record.volumes.size()));
    }
  }
  if (const auto measures = top.find("measures")) {
    for (const Node& one : measures->list()) scene.record.measures.push_back(read_measures(one));
  }
  return scene;
}

}  // namespace

std::optional<StoredScene> read_stored_scene(const fs::path& file) {
  try {
    const std::optional<std::string> text = find_scene_text(file);
    if (!text) return std::nullopt;
    const Json json = parse(*text);
    return read_scene({json, ""}, file);
  } catch (const BadData& error) {
    throw InputError(file.string(), error.what());
  }
}

}  // namespace isolens
