#include "io/formats/zarr/node.h"

#include <algorithm>

#include "io/decode/message.h"
#include "io/decode/text.h"

namespace isolens::zarr {
namespace {

/// Python writes NaN and Infinity bare, which is no JSON. In quotes they are what Zarr's own fill values are.
std::string with_quoted_non_numbers(std::string_view text) {
  std::string json;
  for (bool is_in_string = false; !text.empty();) {
    size_t length = is_in_string && text.front() == '\\' ? 2 : 1;
    is_in_string ^= text.front() == '"';
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
      if (!is_in_string && text.starts_with(word)) length = word.size();
    }
    const std::string_view quote = !is_in_string && length > 1 ? "\"" : "";
    json.append(quote).append(text.substr(0, length)).append(quote);
    text.remove_prefix(std::min(length, text.size()));
  }
  return json;
}

std::optional<JsonNode::Json> read_json(const Store& store, const std::string& key,
                                        const Progress& progress) {
  // This has room for the properties of a few hundred thousand labels.
  constexpr uint64_t largest_size = 32 << 20;
  return within(in_quotes(key), [&]() -> std::optional<JsonNode::Json> {
    const auto bytes = store.get(key, {Wanted::Kind::all_if_known, largest_size}, progress);
    if (!bytes) return std::nullopt;
    JsonNode::Json json = JsonNode::parse(
        with_quoted_non_numbers({reinterpret_cast<const char*>(bytes->data()), bytes->size()}));
    if (!json.is_object()) throw BadData("it holds no JSON object");
    return json;
  });
}

}  // namespace

std::optional<Node> read_node(const Store& store, const std::string& key, const Progress& progress) {
  for (const std::string_view name : {"zarr.json", ".zarray", ".zgroup"}) {
    Node node{.key = key, .file = joined_key(key, name), .version = name == "zarr.json" ? 3 : 2};
    std::optional<JsonNode::Json> description = read_json(store, node.file, progress);
    if (!description) continue;
    node.description = std::move(*description);
    const JsonNode top(node.description, "");
    within(in_quotes(node.file), [&] {
      top.at("zarr_format").count(node.version, node.version);
      node.is_array = node.version == 3 ? top.at("node_type").text() == "array" : name == ".zarray";
    });
    if (const auto attributes = top.find("attributes"); node.version == 3 && attributes)
      node.attributes = attributes->find("ome").value_or(*attributes).json();
    if (node.version == 2)
      node.attributes = read_json(store, joined_key(key, ".zattrs"), progress).value_or(JsonNode::Json());
    return node;
  }
  return std::nullopt;
}

}  // namespace isolens::zarr
