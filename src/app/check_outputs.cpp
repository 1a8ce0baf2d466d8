#include "app/check_outputs.h"

#include <fmt/format.h>

#include <map>

#include "base/errors.h"
#include "io/open/volume_files.h"

namespace isolens::app {

namespace fs = std::filesystem;

std::optional<fs::path> find_input_among(const Scene& scene, std::span<const fs::path> paths) {
  // Only files of one size can be the same, and most outputs are not there at all.
  std::multimap<uintmax_t, fs::path> by_size;
  std::error_code error;
  for (const fs::path& path : paths) {
    // A folder that is yet to be made hides nothing, since ".." leads out of it again.
    const uintmax_t size = fs::file_size(fs::weakly_canonical(path, error), error);
    if (!error) by_size.emplace(size, path);
  }
  if (by_size.empty()) return std::nullopt;
  for (const SceneSource& source : scene.sources) {
    for (const fs::path& input : files_read_by(*source.volume)) {
      for (auto [output, end] = by_size.equal_range(fs::file_size(input, error)); output != end; ++output) {
        if (fs::equivalent(input, fs::weakly_canonical(output->second, error), error)) return output->second;
      }
    }
  }
  return std::nullopt;
}

void check_outputs(const Scene& scene, std::span<const fs::path> paths) {
  if (const auto path = find_input_among(scene, paths))
    throw UsageError(fmt::format("'{}' is an input of the scene, and would be replaced", path->string()));
}

}  // namespace isolens::app
