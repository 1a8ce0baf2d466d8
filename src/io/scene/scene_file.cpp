#include "io/scene/scene_file.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/os/files.h"
#include "base/url.h"
#include "base/version.h"
#include "scene/fields/settings.h"

namespace isolens {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

/// A file's name may be any bytes, but JSON holds only UTF-8.
Json text_json(const std::string& text) {
  Json json = text;
  using enum Json::error_handler_t;
  if (json.dump(-1, ' ', false, replace) == json.dump(-1, ' ', false, ignore)) return json;
  return {{"bytes", std::vector<uint8_t>(text.begin(), text.end())}};
}

Json number_json(double number) {
  const bool is_whole = number == std::trunc(number) && std::abs(number) < 1e15;
  const bool is_minus_zero = number == 0 && std::signbit(number);
  return is_whole && !is_minus_zero ? Json(static_cast<int64_t>(number)) : Json(number);
}

Json value_json(const FieldValue& value) {
  if (const auto* const is_on = std::get_if<bool>(&value)) return *is_on;
  if (const auto* const number = std::get_if<double>(&value)) return number_json(*number);
  if (const auto* const text = std::get_if<std::string>(&value)) return text_json(*text);
  Json list;
  if (const auto* const numbers = std::get_if<std::vector<double>>(&value)) {
    for (const double number : *numbers) list.push_back(number_json(number));
  }
  if (const auto* const texts = std::get_if<std::vector<std::string>>(&value)) {
    for (const std::string& text : *texts) list.push_back(text_json(text));
  }
  return list;
}

/// This goes by the names as they were typed, so that a link to the data can move with the scene. Only where
/// a link gives ".." another meaning does it go by the real places.
std::string relative_path(const fs::path& source, const fs::path& folder) {
  if (is_url(source.string())) return source.string();
  std::error_code error;
  const fs::path file = fs::absolute(source, error);
  const fs::path start = fs::absolute(folder / ".", error);
  const auto real = [&](const fs::path& path) { return fs::weakly_canonical(path, error); };
  fs::path path = file.lexically_normal().lexically_relative(start.lexically_normal());
  if (real(start / path) != real(file)) {
    path = (real(file.parent_path()) / file.filename()).lexically_relative(real(start));
  }
  return (path.empty() ? file : path).generic_string();
}

Json volume_json(const StoredVolume& volume, const fs::path& folder) {
  Json json;
  if (volume.is_sample) {
    json["sample"] = text_json(volume.source);
  } else {
    json["path"] = text_json(relative_path(volume.source, folder));
  }
  for (const auto& [flag, text] : volume.options)
    json["options"][spell_setting(flag, Spelling::keyword)] = text_json(text);
  if (!volume.hash.empty()) json["hash"] = volume.hash;
  return json;
}

/// Adds the fields of one item or view, or those of the scene, that `is_wanted` accepts.
void add_fields(Json& object, const Scene& scene, size_t index,
                const std::function<bool(const SceneField&)>& is_wanted) {
  for (const SceneField& field : scene_fields()) {
    if (field.storage == FieldStorage::never || !is_wanted(field)) continue;
    if (field.storage == FieldStorage::always || is_changed(field, scene, index))
      object[field.key] = value_json(field_value(field, scene, index));
  }
}

/// Ids are left out if a reader would give the very same, and nothing refers to them.
bool needs_ids(const Scene& scene) {
  if (std::ranges::any_of(scene.views, [](const View& view) { return !view.hidden.empty(); })) return true;
  Items renumbered = scene.items;
  const Items built_in;
  renumbered.for_each_list([&]<class Kind>(std::vector<Kind>& items) {
    for (Item& item : items) item.id = ItemId::none;
    if (Kind::kind.is_built_in) items.front().id = built_in.of<Kind>().front().id;
  });
  renumbered.assign_ids();
  return renumbered != scene.items;
}

template <class Owner>
void add_list(Json& json, std::string_view name, const std::vector<Owner>& list, const Scene& scene,
              bool with_ids) {
  Json entries = Json::array();
  for (size_t index = 0; index < list.size(); ++index) {
    Json entry = Json::object();
    if constexpr (std::is_base_of_v<Item, Owner>) {
      if (with_ids) entry["id"] = static_cast<uint32_t>(list[index].id);
      if (!list[index].name.empty()) entry["name"] = text_json(list[index].name);
    }
    add_fields(entry, scene, index, [&](const SceneField& field) {
      return field.list == name && (index > 0 || !stands_at_top(field));
    });
    entries.push_back(std::move(entry));
  }
  // An empty list of surfaces is written, since a missing one stands for the suggested surfaces.
  const bool says_nothing = entries.empty() || (entries.size() == 1 && entries.front().empty());
  if (std::is_same_v<Owner, Surface> || !says_nothing) json[name] = std::move(entries);
}

Json measures_json(const SurfaceMeasures& measures) {
  return {{"vertices", measures.vertices},
          {"triangles", measures.triangles},
          {"pieces", measures.pieces},
          {"area", measures.area},
          {"volume", measures.volume ? Json(*measures.volume) : Json()}};
}

/// Gives each key a line, and keeps a list of numbers on its key's line.
std::string laid_out(const Json& json, const std::string& indent) {
  if (!json.is_structured() || json.empty()) return json.dump();
  const bool is_short = json.is_array() && json.front().is_number();
  const std::string inner = indent + "  ";
  std::string text;
  for (const auto& [key, value] : json.items()) {
    if (!text.empty()) text += is_short ? ", " : ",\n" + inner;
    if (json.is_object()) text += Json(key).dump() + ": ";
    text += laid_out(value, inner);
  }
  if (!is_short) text = fmt::format("\n{}{}\n{}", inner, text, indent);
  return json.is_object() ? "{" + text + "}" : "[" + text + "]";
}

}  // namespace

std::string scene_json(const Scene& scene, const SceneRecord& record, const fs::path& folder) {
  Json json{{"format", scene_format_name},
            {"version", scene_format_version},
            {"program", program_version()},
            {"renderer", renderer_version}};
  for (const StoredVolume& volume : record.volumes) json["volumes"].push_back(volume_json(volume, folder));
  const bool with_ids = needs_ids(scene);
  scene.items.for_each_list([&]<class Kind>(const std::vector<Kind>& items) {
    add_list(json, Kind::kind.list, items, scene, with_ids);
  });
  add_fields(json, scene, 0, stands_at_top);
  add_list(json, View::list, scene.views, scene, with_ids);
  for (const SurfaceMeasures& measures : record.measures) json["measures"].push_back(measures_json(measures));
  return laid_out(json, "") + "\n";
}

void write_scene_file(const fs::path& path, const Scene& scene) {
  os::write_file(path, scene_json(scene, record_scene(scene), path.parent_path()));
}

}  // namespace isolens
