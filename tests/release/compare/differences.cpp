#include "tests/release/compare/differences.h"

#include <zip.h>
#include <zlib.h>

#include <cmath>
#include <sstream>

namespace isolens::test::release {
namespace {

/// Gives the name, the size and the checksum of each member, or nothing for what is no zip file.
Json zip_members(const std::string& bytes) {
  Json members = Json::array();
  zip_source_t* const source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  zip_t* const archive = zip_open_from_source(source, ZIP_RDONLY, nullptr);
  if (archive == nullptr) {
    zip_source_free(source);
    return members;
  }
  for (zip_stat_t member; zip_stat_index(archive, members.size(), 0, &member) == 0;)
    members.push_back({{"name", member.name}, {"bytes", member.size}, {"crc32", member.crc}});
  zip_discard(archive);
  return members;
}

}  // namespace

void Differences::add(const std::string& place, const std::string& difference) {
  text_ += place + ": " + difference + "\n";
}

void Differences::compare_json(const std::string& place, const Json& recorded, const Json& today) {
  compare_values(place, recorded, today, 0);
}

void Differences::compare_values(const std::string& place, const Json& recorded, const Json& today,
                                 double tolerance) {
  if (recorded.is_object() && today.is_object()) {
    compare_objects(place, recorded, today);
  } else if (recorded.is_array() && today.is_array() && recorded.size() == today.size()) {
    for (size_t i = 0; i < recorded.size(); ++i)
      compare_values(place + "[" + std::to_string(i) + "]", recorded[i], today[i], tolerance);
  } else {
    const bool is_near = tolerance > 0 && recorded.is_number() && today.is_number() &&
                         std::abs(recorded.get<double>() - today.get<double>()) <= tolerance;
    // A script that indexes or counts with a whole number fails on 3.0.
    const bool is_same = recorded == today && (today.is_number_integer() || !recorded.is_number_integer());
    if (!is_near && !is_same) add(place, "was " + recorded.dump() + ", and is " + today.dump());
  }
}

void Differences::compare_objects(const std::string& place, const Json& recorded, const Json& today) {
  for (const auto& [key, value] : recorded.items()) {
    const std::string inner = std::string(place).append("/").append(key);
    const Json tolerance = leeway_.value(key, Json(0));
    if (!today.contains(key)) {
      add(inner, "is missing");
    } else if (!tolerance.is_null()) {
      compare_values(inner, value, today[key], tolerance.get<double>());
    }
  }
}

void Differences::compare_scenes(const std::string& name, const std::string& recorded,
                                 const std::string& today, const Json& is_series) {
  Json before = Json::parse(recorded);
  const Json now = Json::parse(today);
  const auto let_change = [&](const std::string& place) {
    const Json::json_pointer pointer(place);
    if (now.contains(pointer)) before[pointer] = now[pointer];
  };
  let_change("/program");
  let_change("/renderer");
  for (size_t i = 0; i < is_series.size(); ++i) {
    const std::string hash = "/volumes/" + std::to_string(i) + "/hash";
    if (is_series[i] == true && !now.value(Json::json_pointer(hash), "").starts_with("xxh3:"))
      let_change(hash);
  }
  compare_json(name, before, now);
}

void Differences::compare_pixels(const std::string& name, const Picture& recorded, const Picture& today) {
  compare_json(name + "'s size", {recorded.width, recorded.height}, {today.width, today.height});
  if (recorded.pixels.size() != today.pixels.size()) return;
  size_t count = 0;
  size_t first = 0;
  for (size_t i = 0; i < today.pixels.size(); ++i) {
    if (recorded.pixels[i] != today.pixels[i] && count++ == 0) first = i;
  }
  if (count == 0) return;
  add(name, std::to_string(count) + " pixels differ, the first in column " +
                std::to_string(first % today.width) + " of row " + std::to_string(first / today.width));
}

void Differences::compare_pngs(const std::string& name, const Picture& recorded, const Picture& today,
                               const Json& written) {
  compare_pixels(name, recorded, today);
  if (recorded.resolution != today.resolution) add(name, "states another resolution");
  if (recorded.scene.empty() != today.scene.empty()) {
    add(name, today.scene.empty() ? "has lost its scene" : "has gained a scene");
  } else if (!recorded.scene.empty()) {
    compare_scenes(name, recorded.scene, today.scene, written.at("is_series"));
  }
}

void Differences::compare_tables(const std::string& name, const Json& rows, const std::string& today) {
  std::istringstream lines(today);
  std::string line;
  for (const std::string row : rows) {
    if (!std::getline(lines, line)) line.clear();
    // New columns may follow the old ones.
    if (line != row && !line.starts_with(row + ","))
      add(name, std::string("the row '").append(row).append("' is now '").append(line).append("'"));
  }
  if (std::getline(lines, line)) add(name, "has gained the row '" + line + "'");
}

void Differences::compare_file(const std::string& name, const Topic& topic, const Json& written,
                               const std::string& today) {
  if (written.contains("rows")) {
    compare_tables(name, written["rows"], today);
  } else if (written.contains("holds")) {
    for (const std::string part : written["holds"]) {
      if (today.find(part) == std::string::npos) add(name, "lacks " + part);
    }
  } else if (written.contains("members")) {
    compare_json(name, written["members"], zip_members(today));
  } else if (written.contains("crc32")) {
    const auto checksum = crc32_z(0, reinterpret_cast<const Bytef*>(today.data()), today.size());
    compare_json(name, written, {{"bytes", today.size()}, {"crc32", checksum}});
  } else if (name.ends_with(".json")) {
    compare_scenes(name, read_file(topic.copy_of(written)), today, written.at("is_series"));
  } else {
    compare_pngs(name, decode_png(read_file(topic.copy_of(written))), decode_png(today), written);
  }
}

}  // namespace isolens::test::release
