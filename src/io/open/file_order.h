// Files that belong together by their names.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace isolens {

/// As people count: "slice2" comes before "Slice10".
bool is_naturally_before(std::string_view a, std::string_view b);

/// With one '#' for each run of digits.
std::string without_numbers(std::string_view name);

/// The regular files that are not hidden, in natural order. Throws BadData.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);

/// The same for the folder and all folders in it.
std::vector<std::filesystem::path> files_below(const std::filesystem::path& folder);

struct NumberedFiles {
  /// A name with '#' for each number that varies.
  std::string pattern;
  std::vector<std::filesystem::path> files;
};

/// Groups files whose names differ only in numbers. Where two numbers vary apart from each other, as in
/// "z12_c1", the one with more values runs through each group.
std::vector<NumberedFiles> split_into_runs(const std::vector<std::filesystem::path>& files);

/// The first file whose number is further from the one before than is usual among these.
std::optional<size_t> find_gap_in_numbers(const std::vector<std::filesystem::path>& files);

/// `file` and those beside it whose names differ from its own in one number: the last in which any do.
std::vector<std::filesystem::path> files_numbered_like(const std::filesystem::path& file);

}  // namespace isolens
