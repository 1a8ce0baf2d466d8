// Files that belong together by their names.
#pragma once

#include <filesystem>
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

/// `file` and those beside it whose names differ from its own in one number: the last in which any do.
std::vector<std::filesystem::path> files_numbered_like(const std::filesystem::path& file);

}  // namespace isolens
