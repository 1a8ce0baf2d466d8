#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace isolens::cli {

/// Returns the named files, and the PNGs in and beneath the named folders. It leaves out hidden ones, and the
/// pictures that a failed test wrote. Throws InputError for a folder that has none.
std::vector<std::filesystem::path> find_baselines(std::span<const std::string> paths);

/// Looks in `folder` for ever shorter ends of `source`, so for a/b.nii it tries folder/a/b.nii and then
/// folder/b.nii. It returns the first that exists, or else the last.
std::filesystem::path find_in_folder(const std::filesystem::path& source,
                                     const std::filesystem::path& folder);

/// Drops the root and any "." or "..", so that it can be put beneath a folder.
std::filesystem::path plain_parts(const std::filesystem::path& path);

}  // namespace isolens::cli
