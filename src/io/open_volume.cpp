#include "io/open_volume.h"

#include <cmath>
#include <filesystem>
#include <new>
#include <optional>
#include <utility>

#include "core/errors.h"
#include "core/first_level.h"
#include "core/statistics.h"
#include "io/file_names.h"
#include "io/formats.h"
#include "io/readers/nifti.h"
#include "io/samples.h"
#include "io/streams/source.h"

namespace isolens {
namespace {

Volume read_file(const std::filesystem::path& path, Progress& progress) {
  Source source(header_of_pair(path).value_or(path), progress);
  source.start_gzip_if_present();
  const Format& format = choose_format(source);
  Volume volume = format.read(source);
  if (volume.format.empty()) volume.format = format.name;
  volume.name = path.filename().string();
  return volume;
}

Volume load(const std::string& input, Progress& progress) {
  // A file wins over a sample, but a folder that happens to be called "head" does not.
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(input, ignored)) {
    if (std::optional<Volume> sample = make_sample(input, progress)) return std::move(*sample);
  }
  return read_file(input, progress);
}

}  // namespace

std::shared_ptr<const Volume> open_volume(const std::string& input, Progress& progress,
                                          const ReadOptions& options) {
  try {
    progress.report(0);
    auto volume = std::make_shared<Volume>(load(input, progress));
    volume->source = input;
    volume->read_options = options;
    volume->statistics = compute_statistics(*volume, progress);
    volume->overall_statistics = volume->statistics;
    if (!std::isfinite(volume->statistics.min) || !std::isfinite(volume->statistics.max)) {
      throw BadData("its slope and intercept take its values past the range of f64");
    }
    if (volume->statistics.finite_count == 0)
      volume->warnings.emplace_back("the first frame has no finite value");
    if (volume->suggested_surfaces.empty()) volume->suggested_surfaces = suggest_surfaces(*volume);
    progress.report(1);
    return volume;
  } catch (const BadData& error) {
    throw InputError(input, error.what());
  } catch (const std::bad_alloc&) {
    throw InputError(input, "there is not enough free memory for its voxels");
  }
}

}  // namespace isolens
