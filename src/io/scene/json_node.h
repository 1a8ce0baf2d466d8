#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scene/fields/field.h"

namespace isolens {

/// A part of a scene's or a store's JSON, which knows its place for the sake of messages. Failures throw
/// BadData.
class JsonNode {
 public:
  using Json = nlohmann::ordered_json;

  /// Unlike the library by itself, this refuses a key that is given twice.
  static Json parse(const std::string& text);

  JsonNode(const Json& json, std::string place) : json_(json), place_(std::move(place)) {}

  const Json& json() const { return json_; }
  /// The path from the top, such as "surfaces[0].level".
  const std::string& place() const { return place_; }

  [[noreturn]] void reject(std::string_view expected) const;
  void check_keys(const std::vector<std::string>& known) const;

  /// A null counts as missing.
  std::optional<JsonNode> find(const std::string& key) const;
  JsonNode at(const std::string& key) const;

  std::vector<JsonNode> list() const;
  std::vector<JsonNode> filled_list() const;
  double number() const;
  uint64_t count(uint64_t least = 0, uint64_t most = INT64_MAX) const;
  /// The text is not empty. Bytes that are not UTF-8 are stored as {"bytes": [...]}.
  std::string text() const;
  FieldValue field_value() const;

 private:
  const Json& json_;
  std::string place_;
};

}  // namespace isolens
