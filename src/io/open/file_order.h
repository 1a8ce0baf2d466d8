// Finds the files that belong together by their names.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace isolens {

/// Compares names as people count, so that "slice2" comes before "Slice10".
bool is_naturally_before(std::string_view a, std::string_view b);

/// Returns the name with one '#' for each run of digits.
std::string without_numbers(std::string_view name);

/// Lists the regular files that are not hidden, in natural order. Throws BadData.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);

/// Does the same for the folder and all folders in it.
std::vector<std::filesystem::path> files_below(const std::filesystem::path& folder);

struct NumberedFiles {
  /// This is their name, with '#' for each number that varies.
  std::string pattern;
  std::vector<std::filesystem::path> files;
};

/// Groups files whose names differ only in numbers. Where two numbers vary apart from each other, as in
/// "z12_c1", the one with more values runs through each group.
std::vector<NumberedFiles> split_into_runs(const std::vector<std::filesystem::path>& files);

/// Finds the first file whose number is further from the one before than is usual among these.
std::optional<size_t> find_gap_in_numbers(const std::vector<std::filesystem::path>& files);

/// Lists `file` and those beside it whose names differ from its own in one number. If several numbers vary,
/// that is the last of them.
std::vector<std::filesystem::path> files_numbered_like(const std::filesystem::path& file);

}  // namespace isolens
