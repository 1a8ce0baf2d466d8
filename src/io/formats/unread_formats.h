// A format that people bring and isolens does not read is named, with a way to convert it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace isolens {

// Each returns the cause for a refusal, or nothing if the format is not known.

/// Goes by a signature in `head`, which is the start of the file, or by a header that lies beside it.
std::optional<std::string> unread_format_by_content(const std::filesystem::path& path, std::string_view head);

/// Goes by the extension alone, for a file that nothing has recognised.
std::optional<std::string> unread_format_by_name(const std::filesystem::path& path);

/// Knows formats that are folders, and folders whose files are of a known format.
std::optional<std::string> unread_format_of_folder(const std::filesystem::path& folder);

}  // namespace isolens
