#include "io/scene/json_node.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/bad_data.h"
#include "base/nearest_word.h"
#include "io/decode/text.h"

namespace isolens {

JsonNode::Json JsonNode::parse(const std::string& text) {
  // The library would recurse without a limit.
  constexpr int max_depth = 64;
  std::vector<std::set<std::string>> keys;
  const auto check = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > max_depth) throw BadData("its JSON is nested too deeply");
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key && !keys.back().insert(value.get<std::string>()).second)
      throw BadData(fmt::format("the key {} is given twice", in_quotes(value.get<std::string>())));
    // With a callback the library searches a list after each of its objects, so this pass keeps none.
    return event != Json::parse_event_t::object_end;
  };
  try {
    const Json emptied = Json::parse(text, check);
    return Json::parse(text);
  } catch (const Json::exception& error) {
    std::string_view message = error.what();
    message.remove_prefix(message.find("] ") + 2);
    throw BadData(fmt::format("its JSON is not valid: {}", message.substr(0, message.find("; last read"))));
  }
}

void JsonNode::reject(std::string_view expected) const {
  throw BadData(fmt::format("{}: expected {}, but got {}", place_, expected, printable(json_.dump())));
}

void JsonNode::check_keys(const std::vector<std::string>& known) const {
  if (!json_.is_object()) reject("an object");
  for (const auto& [key, value] : json_.items()) {
    if (std::ranges::find(known, key) != known.end()) continue;
    throw BadData(fmt::format("{}{} is no known key{}", place_.empty() ? "" : place_ + ": ", in_quotes(key),
                              known.empty() ? "" : "; the nearest is '" + nearest_word(key, known) + "'"));
  }
}

std::optional<JsonNode> JsonNode::find(const std::string& key) const {
  const auto found = json_.find(key);
  if (found == json_.end() || found->is_null()) return std::nullopt;
  return JsonNode(*found, place_.empty() ? key : place_ + "." + key);
}

JsonNode JsonNode::at(const std::string& key) const {
  if (const auto node = find(key)) return *node;
  throw BadData(fmt::format("{} lacks the key '{}'", place_.empty() ? "it" : place_, key));
}

std::vector<JsonNode> JsonNode::list() const {
  if (!json_.is_array()) reject("a list");
  std::vector<JsonNode> items;
  for (const Json& item : json_) items.emplace_back(item, fmt::format("{}[{}]", place_, items.size()));
  return items;
}

std::vector<JsonNode> JsonNode::filled_list() const {
  if (!json_.is_array() || json_.empty()) reject("a list that is not empty");
  return list();
}

double JsonNode::number() const {
  if (!json_.is_number()) reject("a number");
  return json_.get<double>();
}

uint64_t JsonNode::count(uint64_t least, uint64_t most) const {
  if (!json_.is_number_unsigned() || json_.get<uint64_t>() < least || json_.get<uint64_t>() > most)
    reject(fmt::format("a whole number from {} to {}", least, most));
  return json_.get<uint64_t>();
}

std::string JsonNode::text() const {
  std::string text;
  if (json_.is_string()) {
    text = json_.get<std::string>();
  } else if (json_.is_object()) {
    check_keys({"bytes"});
    for (const JsonNode& byte : at("bytes").filled_list())
      text += static_cast<char>(byte.count(1, UINT8_MAX));
  }
  if (text.empty() || text.find('\0') != std::string::npos) reject("text");
  return text;
}

FieldValue JsonNode::field_value() const {
  if (json_.is_boolean()) return json_.get<bool>();
  if (json_.is_number()) return number();
  if (!json_.is_array()) return text();
  if (!json_.empty() && (json_.front().is_string() || json_.front().is_object())) {
    std::vector<std::string> texts;
    for (const JsonNode& item : filled_list()) texts.push_back(item.text());
    return texts;
  }
  std::vector<double> numbers;
  for (const JsonNode& item : filled_list()) numbers.push_back(item.number());
  return numbers;
}

}  // namespace isolens
