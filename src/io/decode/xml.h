// Reads XML through pugixml, which expands no entity and fetches nothing. Failures throw BadData.
#pragma once

#include <cstdint>
#include <pugixml.hpp>
#include <string_view>
#include <vector>

namespace isolens {

inline constexpr size_t max_xml_size = 64 << 20;

/// Refuses text that is too long, too deeply nested or malformed.
void parse_xml(std::string_view text, pugi::xml_document& document);

// Names are compared in any letter case, and without a namespace's prefix.
bool is_named(pugi::xml_node node, std::string_view name);
std::vector<pugi::xml_node> children_named(pugi::xml_node node, std::string_view name);
/// Returns a null node if there is none.
pugi::xml_node child_named(pugi::xml_node node, std::string_view name);
/// Returns empty text if there is none.
std::string_view attribute_text(pugi::xml_node node, std::string_view name);

/// Reads as many finite numbers as `usual` has, and returns `usual` if the attribute is not there.
std::vector<double> attribute_numbers(pugi::xml_node node, std::string_view name, std::vector<double> usual);
/// Reads a whole number from zero to `max`.
uint64_t attribute_count(pugi::xml_node node, std::string_view name, uint64_t usual, uint64_t max);

[[noreturn]] void reject_attribute(pugi::xml_node node, std::string_view name, std::string_view cause);

}  // namespace isolens
