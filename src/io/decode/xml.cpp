#include "io/decode/xml.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/decode/message.h"
#include "io/decode/text.h"

namespace isolens {
namespace {

/// These are far beyond real files, and bound the stack and the memory that a document can take.
constexpr int max_depth = 64;
constexpr int64_t max_tags = 900'000;
/// A message quotes this much text, of which some comes before the fault.
constexpr size_t quoted_length = 50;
constexpr size_t quoted_before_fault = 30;
/// No list of numbers that is read from an attribute is longer than this.
constexpr size_t max_numbers_length = 4096;

bool is_same_name(std::string_view stored, std::string_view name) {
  stored.remove_prefix(stored.find(':') + 1);
  return stored.size() == name.size() && lower_case(stored) == lower_case(name);
}

struct DepthCheck final : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& /*node*/) override { return depth() < max_depth; }
};

}  // namespace

void parse_xml(std::string_view text, pugi::xml_document& document) {
  if (text.size() > max_xml_size || std::ranges::count(text, '<') > max_tags) {
    throw BadData("its XML is past the limit of 64 MiB or 900,000 tags");
  }
  const pugi::xml_parse_result result = document.load_buffer(text.data(), text.size());
  DepthCheck check;
  if (!document.traverse(check)) refuse("its XML is nested past the limit of {} levels", max_depth);
  if (result) return;
  const size_t place = std::min(static_cast<size_t>(result.offset), text.size());
  refuse("its XML is truncated or malformed near {}: {}",
         in_quotes(trimmed(text.substr(place - std::min<size_t>(place, quoted_before_fault), quoted_length))),
         lower_case(result.description()));
}

bool is_named(pugi::xml_node node, std::string_view name) { return is_same_name(node.name(), name); }

std::vector<pugi::xml_node> children_named(pugi::xml_node node, std::string_view name) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node child : node.children()) {
    if (is_named(child, name)) found.push_back(child);
  }
  return found;
}

pugi::xml_node child_named(pugi::xml_node node, std::string_view name) {
  return node.find_child([&](pugi::xml_node child) { return is_named(child, name); });
}

std::string_view attribute_text(pugi::xml_node node, std::string_view name) {
  return trimmed(
      node.find_attribute([&](pugi::xml_attribute other) { return is_same_name(other.name(), name); })
          .value());
}

std::vector<double> attribute_numbers(pugi::xml_node node, std::string_view name, std::vector<double> usual) {
  const std::vector<std::string_view> words =
      split_words(attribute_text(node, name).substr(0, max_numbers_length));
  if (words.empty()) return usual;
  if (words.size() != usual.size())
    reject_attribute(node, name, fmt::format("it must have {} number(s)", usual.size()));
  for (size_t i = 0; i < words.size(); ++i) {
    usual[i] = to_number<double>(words[i]).value_or(NAN);
    if (!std::isfinite(usual[i])) reject_attribute(node, name, in_quotes(words[i]) + " is not a number");
  }
  return usual;
}

uint64_t attribute_count(pugi::xml_node node, std::string_view name, uint64_t usual, uint64_t max) {
  const std::string_view text = attribute_text(node, name);
  if (text.empty()) return usual;
  const std::optional<uint64_t> count = to_number<uint64_t>(text);
  if (!count || *count > max)
    reject_attribute(node, name, fmt::format("it must be a whole number up to {}", max));
  return *count;
}

void reject_attribute(pugi::xml_node node, std::string_view name, std::string_view cause) {
  refuse("in <{}>, {} is {}: {}", printable(node.name()), name, in_quotes(attribute_text(node, name)), cause);
}

}  // namespace isolens
