#include "io/scene/stored_scene.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "base/bad_data.h"
#include "base/errors.h"
#include "base/url.h"
#include "io/decode/text.h"
#include "io/open/file_names.h"
#include "io/open/path_fault.h"
#include "io/open/read_flags.h"
#include "io/scene/json_node.h"
#include "io/scene/scene_text.h"
#include "scene/fields/field_values.h"

namespace isolens {
namespace {

namespace fs = std::filesystem;

bool is_key(const SceneField& field) {
  return field.storage != FieldStorage::never || field.access.get == nullptr;
}

FieldValue read_value(const JsonNode& node, const SceneField& field) {
  FieldValue value = node.field_value();
  try {
    Scene unused;
    field.access.set(field, value, unused, 0);
  } catch (const SettingError& error) {
    throw BadData(stored_error_text(node.place(), error));
  }
  return value;
}

/// Reads the fields that `belongs` accepts. Any key but theirs and `other_keys` is an error.
SceneSettings read_settings(const JsonNode& object, const std::function<bool(const SceneField&)>& belongs,
                            std::vector<std::string> other_keys) {
  for (const SceneField& field : scene_fields()) {
    if (!is_key(field)) continue;
    if (belongs(field)) {
      other_keys.push_back(field.key);
    } else if (const auto node = object.find(field.key); node && field.key != "volume") {
      throw BadData(fmt::format("{}: this key belongs {}", node->place(),
                                stands_at_top(field) ? "at the top, not in a list's entry"
                                                     : fmt::format("in each of '{}'", field.list)));
    }
  }
  object.check_keys(other_keys);

  SceneSettings settings;
  for (const SceneField& field : scene_fields()) {
    if (!is_key(field) || !belongs(field)) continue;
    if (const auto node = object.find(field.key))
      settings[std::string(field.name)] = {read_value(*node, field)};
  }
  return settings;
}

/// Returns a field that an item of the list cannot do without, if the settings lack one.
const SceneField* missing_field(const SceneSettings& settings, std::string_view list) {
  for (const SceneField& field : scene_fields()) {
    if (field.list != list || !field.is_required) continue;
    const auto found = settings.find(field.name);
    if (found == settings.end() || (is_none(found->second.front()) && !field.takes_any_text())) return &field;
  }
  return nullptr;
}

StoredEntry read_entry(const JsonNode& object, std::string_view list) {
  const auto belongs = [&](const SceneField& field) { return field.list == list; };
  if (list == View::list) return {.place = object.place(), .settings = read_settings(object, belongs, {})};
  StoredEntry entry{.place = object.place(), .settings = read_settings(object, belongs, {"id", "name"})};
  if (const auto id = object.find("id"))
    entry.id = ItemId{static_cast<uint32_t>(id->count(1, max_stored_id))};
  if (const auto name = object.find("name"); name && name->json() != JsonNode::Json(""))
    entry.name = name->text();
  return entry;
}

/// Joins the first entry's settings with those at the top, so that all of them are applied stage by stage.
void lift_first_entry(std::vector<StoredEntry>& entries, std::string_view list, SceneSettings& top) {
  if (entries.empty()) entries.emplace_back();
  StoredEntry& first = entries.front();
  first.is_at_top = true;
  top.merge(first.settings);
  if (!first.settings.empty()) {
    throw BadData(fmt::format("{}.{} is also given at the top", first.place,
                              scene_field(first.settings.begin()->first).key));
  }
  // A script removes the first ruler by setting its key at the top to null.
  if (missing_field(top, list) == nullptr) return;
  std::erase_if(top, [&](const auto& setting) { return scene_field(setting.first).list == list; });
  entries.erase(entries.begin());
}

void read_list(const JsonNode& top, const ItemKind& kind, StoredScene& scene) {
  const std::optional<JsonNode> list = top.find(std::string(kind.list));
  const bool holds_surfaces = kind.list == Surface::kind.list;
  if (!list && holds_surfaces) return;

  std::vector<StoredEntry>& entries = scene.lists[std::string(kind.list)];
  for (const JsonNode& object : list ? list->list() : std::vector<JsonNode>())
    entries.push_back(read_entry(object, kind.list));
  if (kind.is_single && entries.size() > 1)
    throw BadData(fmt::format("{}: a scene can hold only one", kind.list));
  if (!holds_surfaces && !kind.is_repeated) lift_first_entry(entries, kind.list, scene.settings);
  for (const StoredEntry& entry : entries) {
    const SceneField* const missing = entry.is_at_top ? nullptr : missing_field(entry.settings, kind.list);
    if (missing != nullptr) throw BadData(fmt::format("{} lacks the key '{}'", entry.place, missing->key));
  }
}

/// A path starts from the folder of `file`. If nothing is there and `file` is a link, it starts from its
/// target's.
std::string resolve(const fs::path& path, const fs::path& file) {
  if (is_url(path.string())) return path.string();
  const fs::path folder = file.has_parent_path() ? file.parent_path() : ".";
  std::error_code error;
  if (!path_exists(folder / path) && fs::is_symlink(file, error)) {
    return (fs::canonical(file, error).parent_path() / path).string();
  }
  return (folder / path).string();
}

StoredVolume read_volume(const JsonNode& object, const fs::path& file) {
  object.check_keys({"path", "sample", "options", "hash"});
  StoredVolume volume{.is_sample = object.find("sample").has_value()};
  if (volume.is_sample && object.find("path")) object.reject("either 'path' or 'sample'");
  volume.source = volume.is_sample ? object.at("sample").text() : resolve(object.at("path").text(), file);
  if (const auto hash = object.find("hash")) volume.hash = hash->text();
  if (const auto options = object.find("options")) {
    std::vector<std::string> keys;
    for (const Flag& flag : read_flags()) {
      keys.push_back(spell_setting(flag.name, Spelling::keyword));
      if (const auto value = options->find(keys.back())) {
        volume.options.emplace(flag.name, field_text({}, value->field_value()));
      }
    }
    options->check_keys(keys);
  }
  return volume;
}

SurfaceMeasures read_measures(const JsonNode& object) {
  object.check_keys({"vertices", "triangles", "pieces", "area", "volume"});
  SurfaceMeasures measures{object.at("vertices").count(), object.at("triangles").count(),
                           object.at("pieces").count(), object.at("area").number()};
  if (const auto volume = object.find("volume")) measures.volume = volume->number();
  return measures;
}

void check_format(const JsonNode& top) {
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

StoredScene read_scene(const JsonNode& top, const fs::path& file) {
  check_format(top);
  std::vector<ItemKind> kinds{{.list = View::list}};
  Items().for_each_list([&]<class Kind>(const std::vector<Kind>&) { kinds.push_back(Kind::kind); });
  std::vector<std::string> keys{"format", "version", "program", "renderer", "volumes", "measures"};
  for (const ItemKind& kind : kinds) keys.emplace_back(kind.list);

  StoredScene scene{.file = file, .settings = read_settings(top, stands_at_top, keys)};
  if (const auto program = top.find("program")) scene.program = printable(program->text());
  if (const auto renderer = top.find("renderer"))
    scene.renderer = static_cast<int>(renderer->count(1, INT_MAX));
  for (const JsonNode& volume : top.at("volumes").filled_list())
    scene.record.volumes.push_back(read_volume(volume, file));
  for (const ItemKind& kind : kinds) read_list(top, kind, scene);
  if (const auto measures = top.find("measures")) {
    for (const JsonNode& one : measures->list()) scene.record.measures.push_back(read_measures(one));
  }
  return scene;
}

}  // namespace

std::string stored_error_text(std::string_view key, const SettingError& error) {
  const std::string message = error.message().worded(Spelling::keyword);
  return std::string(key) + message.substr(error.message().setting().size());
}

StoredScene parse_stored_scene(const std::string& text, const fs::path& file) {
  try {
    const JsonNode::Json json = JsonNode::parse(text);
    return read_scene({json, ""}, file);
  } catch (const BadData& error) {
    throw InputError(file.string(), error.what());
  } catch (const fs::filesystem_error& error) {
    throw InputError(file.string(), path_fault(error));
  }
}

std::optional<StoredScene> read_stored_scene(const fs::path& file) {
  try {
    const std::optional<std::string> text = find_scene_text(file);
    return text ? std::optional(parse_stored_scene(*text, file)) : std::nullopt;
  } catch (const BadData& error) {
    throw InputError(file.string(), error.what());
  }
}

}  // namespace isolens
