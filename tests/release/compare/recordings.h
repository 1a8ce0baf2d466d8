// Finds and reads what the releases have recorded. record_commands.py writes these files.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace isolens::test::release {

using Json = nlohmann::json;

/// One file of cases, such as 0.1/recorded/slices.json.
struct Topic {
  std::filesystem::path release;
  std::string name;

  Json cases() const;
  /// Where a PNG or a scene file that the release wrote is kept. `written` is its entry in a step.
  std::filesystem::path copy_of(const Json& written) const;
};

std::vector<Topic> topics_of(const std::filesystem::path& release);

/// Throws when the file cannot be read.
std::string read_file(const std::filesystem::path& path);

}  // namespace isolens::test::release
