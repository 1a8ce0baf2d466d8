// Reads Zarr 2 and 3, and OME-Zarr up to 0.5, from a folder or a web server.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "io/open/read_request.h"
#include "volume/volume.h"

namespace isolens {

/// Returns the store's folder, if the input is that or a file of metadata in it.
std::optional<std::filesystem::path> find_zarr_store(const std::filesystem::path& input);

/// Returns the URL of the store, where `url` is that or the URL of a file of metadata in it.
std::string zarr_store_url(std::string url);

/// `location` is a folder or a URL.
Volume read_zarr(const std::string& location, ReadRequest& request, const Progress& progress);

}  // namespace isolens
