// Checks of the names that a command is told to write to.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace isolens::cli {

/// Throws UsageError unless `path` ends in one of `extensions`, which have spaces between them. This also
/// keeps a slip such as `-o scan.nii` from replacing a volume with a picture.
void check_extension(std::string_view flag, const std::string& path, std::string_view extensions);

/// Throws UsageError if `output` would replace an input that is no part of the scene, such as a reference.
void check_differs(std::string_view flag, const std::filesystem::path& output, const std::string& input,
                   std::string_view role);

}  // namespace isolens::cli
