// The names of an enum's values. Flags, scene files and the window all look them up here, so neither the
// order of the enumerators nor that of a table's rows carries any meaning.
#pragma once

#include <array>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace isolens {

template <class Enum>
struct EnumEntry {
  Enum value;
  /// What a flag and a scene file call it, in lower case.
  std::string_view name;
  /// What the window calls it.
  const char* label = "";
};

/// Each enum specialises this as an array of its entries, in the order in which they are offered.
template <class Enum>
inline constexpr auto enum_table = nullptr;

template <class Enum>
constexpr const EnumEntry<Enum>& enum_entry(Enum value) {
  for (const EnumEntry<Enum>& entry : enum_table<Enum>) {
    if (entry.value == value) return entry;
  }
  throw std::logic_error("an enum's table lacks one of its values");
}

template <class Enum>
constexpr std::optional<Enum> find_enum(std::string_view name) {
  for (const EnumEntry<Enum>& entry : enum_table<Enum>) {
    if (entry.name == name) return entry.value;
  }
  return std::nullopt;
}

/// The names as help shows them, such as "above|below|label".
template <class Enum>
std::string enum_form() {
  std::string form;
  for (const EnumEntry<Enum>& entry : enum_table<Enum>)
    form.append(form.empty() ? "" : "|").append(entry.name);
  return form;
}

}  // namespace isolens
