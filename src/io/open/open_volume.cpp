#include "io/open/open_volume.h"

#include <filesystem>
#include <new>
#include <optional>
#include <utility>

#include "base/bad_data.h"
#include "base/errors.h"
#include "base/os/paths.h"
#include "base/url.h"
#include "io/derive/derived_volume.h"
#include "io/formats/zarr/zarr.h"
#include "io/labels/settle_labels.h"
#include "io/open/arrays/large_volume.h"
#include "io/open/arrays/large_volume_resolution.h"
#include "io/open/overrides.h"
#include "io/open/path_fault.h"
#include "io/open/sequences/many_files.h"
#include "io/samples/samples.h"
#include "io/sources/load_all.h"

namespace isolens {
namespace {

namespace fs = std::filesystem;

Volume load_from_server(const std::string& url, ReadRequest& request, const Progress& progress) {
  Volume volume = read_zarr(url, request, progress);
  if (url.find('?') != std::string::npos)
    volume.warnings.emplace_back("saved scenes and pictures keep the whole URL, and so any key in its query");
  volume.name = (fs::path(url.substr(0, url.find_first_of("?#"))) / "").parent_path().filename().string();
  return volume;
}

Volume load(const std::string& input, ReadRequest& request, Progress& progress) {
  if (os::names_a_share(input)) throw BadData(std::string(os::share_advice));
  // A file wins over a sample, but a folder that happens to be called "head" does not: "head/" opens that.
  std::error_code ignored;
  if (!fs::is_regular_file(input, ignored)) {
    if (std::optional<Volume> sample = make_sample(input, progress)) return std::move(*sample);
  }
  if (is_url(input)) return load_from_server(zarr_store_url(input), request, progress);
  const std::optional<fs::path> store = find_zarr_store(input);
  const bool is_folder = store || fs::is_directory(input, ignored);
  Volume volume;
  if (store) {
    volume = read_zarr(store->string(), request, progress);
  } else {
    volume =
        is_folder ? read_folder(input, request, progress) : read_file_or_sequence(input, request, progress);
  }
  const fs::path path = is_folder
                            ? (fs::absolute(store.value_or(input)) / "").lexically_normal().parent_path()
                            : fs::path(input);
  volume.name = path.filename().string();
  return volume;
}

/// Works out what the first picture needs, while the caller can still cancel.
void survey(Volume& volume, const Progress& progress) {
  const FrameVoxels first_frame = volume.for_guesses().load_frame(0, progress);
  const Statistics first = volume.statistics(0, progress);
  if (first.finite_count == 0 && !volume.is_large())
    volume.warnings.emplace_back("the first frame has no finite value");
  if (!volume.is_on_demand()) volume.overall_statistics(progress);
  // After a constant first frame, the search for levels may have to read any number of others.
  if (!volume.is_on_demand() || !first.is_constant()) volume.suggested_surfaces(progress);
}

}  // namespace

void finish_geometry(Volume& volume, ReadRequest& request, const GeometryOverrides& overrides,
                     const ReadOptions& given) {
  request.take("values");
  request.take("resolution");
  request.reject_unused(volume.format);
  volume.read_options = request.options();
  overrides.apply(volume);
  choose_resolution(volume, request);
  volume.array_name = request.array_name();
  volume.files.assign(request.files().begin(), request.files().end());
  volume.is_time_series |=
      given.contains("axes") && given.at("axes").find_first_of("tT") != std::string::npos;
}

void look_at_values(Volume& volume, ReadRequest& request, const Progress& progress) {
  settle_labels(volume, request, progress);
  survey(volume, progress);
  describe_labels(volume, request);
}

std::shared_ptr<const Volume> open_volume(const std::string& input, Progress& progress,
                                          const ReadOptions& options, const Loading& loading) {
  return open_with(input, progress, options, loading, [&](ReadRequest& request) {
    Volume volume = load(input, request, progress);
    volume.source = input;
    return volume;
  });
}

std::shared_ptr<const Volume> open_with(const std::string& name, Progress& progress,
                                        const ReadOptions& options, const Loading& loading,
                                        const std::function<Volume(ReadRequest&)>& read) {
  try {
    progress.report(0);
    ReadRequest request(name, options, loading);
    const GeometryOverrides overrides(request);
    const VolumeSteps steps(request);
    auto volume = std::make_shared<Volume>(read(request));
    finish_geometry(*volume, request, overrides, options);
    volume = steps.derive(std::move(volume), progress);
    if (!steps.derives()) settle_size(*volume, request, progress);
    // The choice of a component, or a narrower type, may have left too little to be worth reading on demand.
    const bool is_small =
        volume->frames == 1 || volume->bytes_per_frame() * volume->frames <= loading.most_loaded_bytes;
    if (volume->is_on_demand() && is_small && !volume->is_large()) load_all_frames(*volume, progress);
    look_at_values(*volume, request, progress);
    volume->read_choices = request.choices();
    progress.report(1);
    return steps.move(std::move(volume));
  } catch (const BadData& error) {
    throw InputError(name, error.what());
  } catch (const fs::filesystem_error& error) {
    throw InputError(name, path_fault(error));
  } catch (const std::bad_alloc&) {
    throw InputError(name, "there is not enough free memory for its voxels");
  }
}

}  // namespace isolens
