#include "io/open/other_fields.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ranges>

#include <algorithm>

#include "base/setting_error.h"
#include "io/open/read_flags.h"

namespace isolens {
namespace {

std::vector<ReadChoice::Alternative> arrays_of(const VolumeInfo& volume) {
  const auto choice = std::ranges::find(volume.read_choices, "array", &ReadChoice::flag);
  return choice == volume.read_choices.end() ? std::vector<ReadChoice::Alternative>() : choice->alternatives;
}

}  // namespace

std::vector<ReadChoice::Alternative> fields_beside(const VolumeInfo& volume) {
  std::vector<ReadChoice::Alternative> fields = arrays_of(volume);
  const auto components = std::ranges::find(volume.read_choices, "component", &ReadChoice::flag);
  // The alternatives are all of them, their length, and each alone.
  const bool has_vectors = (volume.derivation && needs_vectors(*volume.derivation)) ||
                           (components != volume.read_choices.end() && components->alternatives.size() == 5);
  if (has_vectors) fields.push_back({"magnitude", "the length of the vectors"});
  for (const auto& entry : enum_table<Derivation>) {
    if (needs_vectors(entry.value) == has_vectors && !volume.structure)
      fields.push_back({std::string(entry.name), "computed"});
  }
  return fields;
}

bool is_read_as_magnitude(const VolumeInfo& volume) {
  const auto choice = std::ranges::find(volume.read_choices, "component", &ReadChoice::flag);
  return choice != volume.read_choices.end() && !volume.derivation &&
         choice->alternatives[choice->chosen].value == "magnitude";
}

ReadOptions options_for_field(const VolumeInfo& volume, const std::string& name) {
  using Alternative = ReadChoice::Alternative;
  const std::vector<Alternative> fields = fields_beside(volume);
  if (std::ranges::count(fields, name, &Alternative::value) == 0) {
    throw SettingError("colour-array",
                       fmt::format("{} has no '{}', but has: {}", volume.name, name,
                                   fmt::join(fields | std::views::transform(&Alternative::value), ", ")));
  }
  if (std::ranges::count(arrays_of(volume), name, &Alternative::value) > 0)
    return with_read_option(volume.read_options, "array", name);
  return with_read_option(volume.read_options, name == "magnitude" ? "component" : "derive", name);
}

}  // namespace isolens
