#pragma once

#include <fmt/format.h>

#include <map>
#include <string>

namespace isolens::test {

/// Returns the files of a Zarr store by their paths, which start with `folder`. It is a cube of bytes, of
/// which only one chunk in the middle is there. A second level has a voxel for each 8 along a side.
inline std::map<std::string, std::string> sparse_store(const std::string& folder, int side) {
  std::map<std::string, std::string> files{
      {folder + "/.zgroup", R"({"zarr_format": 2})"},
      {folder + "/.zattrs", R"({"multiscales": [{"datasets": [{"path": "0"}, {"path": "1"}]}]})"}};
  const auto add_level = [&](const std::string& level, int voxels) {
    const int chunk = voxels / 16;
    files[level + "/.zarray"] =
        fmt::format(R"({{"zarr_format": 2, "shape": [{0}, {0}, {0}], "chunks": [{1}, {1}, {1}],
            "dtype": "|u1", "fill_value": 0, "order": "C"}})",
                    voxels, chunk);
    files[level + "/8.8.8"] = std::string(static_cast<size_t>(chunk) * chunk * chunk, 'd');
  };
  add_level(folder + "/0", side);
  add_level(folder + "/1", side / 8);
  return files;
}

}  // namespace isolens::test
