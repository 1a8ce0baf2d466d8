#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace isolens::cli {

/// Each file as it is, and the PNGs in and beneath each folder. Hidden ones are left out, and so are the
/// pictures that a failed test wrote. Throws InputError for a folder that has none.
std::vector<std::filesystem::path> find_baselines(std::span<const std::string> paths);

/// The longest end of `source` that is there in `folder`: for a/b.nii, folder/a/b.nii before folder/b.nii.
/// With none, its last part.
std::filesystem::path find_in_folder(const std::filesystem::path& source,
                                     const std::filesystem::path& folder);

/// Without its root and any "." or "..", so that it can be put beneath a folder.
std::filesystem::path plain_parts(const std::filesystem::path& path);

}  // namespace isolens::cli
