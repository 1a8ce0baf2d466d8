#include "io/open/open_volume.h"

#include <cmath>
#include <filesystem>
#include <new>
#include <optional>
#include <utility>

#include "base/bad_data.h"
#include "base/errors.h"
#include "io/open/many_files.h"
#include "io/open/overrides.h"
#include "io/samples/samples.h"
#include "volume/levels/first_level.h"
#include "volume/statistics.h"

namespace isolens {
namespace {

namespace fs = std::filesystem;

Volume load(const std::string& input, ReadRequest& request, Progress& progress) {
  // A file wins over a sample, but a folder that happens to be called "head" does not: "head/" opens that.
  std::error_code ignored;
  if (!fs::is_regular_file(input, ignored)) {
    if (std::optional<Volume> sample = make_sample(input, progress)) return std::move(*sample);
  }
  const bool is_folder = fs::is_directory(input, ignored);
  Volume volume =
      is_folder ? read_folder(input, request, progress) : read_file_or_sequence(input, request, progress);
  const fs::path path =
      is_folder ? (fs::absolute(input) / "").lexically_normal().parent_path() : fs::path(input);
  volume.name = path.filename().string();
  return volume;
}

void survey(Volume& volume, Progress& progress) {
  const std::vector<Statistics> frames = compute_all_statistics(volume, progress);
  volume.statistics = frames.front();
  volume.overall_statistics = combined(frames);
  if (!std::isfinite(volume.overall_statistics.min) || !std::isfinite(volume.overall_statistics.max)) {
    throw BadData("its slope and intercept take its values past the range of f64");
  }
  if (volume.statistics.finite_count == 0)
    volume.warnings.emplace_back("the first frame has no finite value");
  if (!volume.suggested_surfaces.empty()) return;
  // A simulation often starts from a constant field.
  size_t telling = 0;
  while (telling < frames.size() && frames[telling].min == frames[telling].max) ++telling;
  telling %= frames.size();
  volume.suggested_surfaces = suggest_surfaces(volume, static_cast<int>(telling), frames[telling]);
}

}  // namespace

std::shared_ptr<const Volume> open_volume(const std::string& input, Progress& progress,
                                          const ReadOptions& options) {
  try {
    progress.report(0);
    ReadRequest request(input, options);
    const GeometryOverrides overrides(request);
    auto volume = std::make_shared<Volume>(load(input, request, progress));
    request.reject_unused(volume->format);
    volume->source = input;
    volume->read_options = request.options();
    overrides.apply(*volume);
    volume->read_choices = request.choices();
    survey(*volume, progress);
    progress.report(1);
    return volume;
  } catch (const BadData& error) {
    throw InputError(input, error.what());
  } catch (const std::bad_alloc&) {
    throw InputError(input, "there is not enough free memory for its voxels");
  }
}

}  // namespace isolens
