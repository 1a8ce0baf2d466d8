#include "io/formats/dicom/dicom.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <numeric>
#include <tuple>

#include "base/chunks.h"
#include "base/os/large_memory.h"
#include "io/decode/real_values.h"
#include "io/decode/text.h"
#include "io/formats/dicom/neighbours.h"
#include "io/formats/dicom/pixels.h"
#include "io/formats/dicom/scale.h"
#include "io/formats/dicom/segmentation.h"
#include "io/formats/dicom/series/stack.h"
#include "io/open/arrays/components.h"

namespace isolens {
namespace {

using enum DicomTag;
using Paths = std::vector<std::filesystem::path>;

/// Reading the pixels fills the rest of the progress bar.
constexpr ProgressSpan pixels_span{dicom_headers_span.to, 1};

/// Reads the slices with these indices, which must all lie in one file.
void read_from_file(const DicomStack& stack, std::span<const size_t> indices, const SliceShape& shape,
                    std::byte* voxels, Progress& progress) {
  DicomFrameReader reader(*stack.slices[indices[0]].file, progress);
  if (reader.shape() == shape) {
    for (const size_t index : indices) reader.read(stack.slices[index].frame, voxels + index * shape.size());
    return;
  }
  const auto sheet = os::allocate_large(reader.shape().size());
  reader.read(0, sheet.get());
  const size_t pixel_size = shape.channels * shape.element.size;
  for (const size_t index : indices) {
    const DicomSlice& tile = stack.slices[index];
    for (size_t y = 0; y < shape.height; ++y) {
      std::memcpy(voxels + index * shape.size() + y * shape.width * pixel_size,
                  &sheet[((tile.top + y) * reader.shape().width + tile.left) * pixel_size],
                  shape.width * pixel_size);
    }
  }
}

void read_voxels(const DicomStack& stack, const SliceShape& shape, Volume& volume, Progress& progress) {
  const StoredArray array{
      .element = shape.element,
      .sizes = {shape.channels, shape.width, shape.height, stack.depth, stack.slices.size() / stack.depth},
      .spatial_axes = {1, 2, 3}};
  const size_t size = checked_size(array);
  require_memory(size);
  auto voxels = os::allocate_large(size);
  std::vector<size_t> order(stack.slices.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t index) {
    return std::tuple(stack.slices[index].file, stack.slices[index].frame);
  });
  const bool is_one_file = stack.slices[order.front()].file == stack.slices[order.back()].file;
  std::atomic<size_t> done = 0;
  // Each chunk of a gzipped file has to inflate it from the start, so one file is cut into few chunks.
  constexpr size_t chunks_of_one_file = 16;
  constexpr size_t chunks_of_many_files = 256;
  for_each_chunk(order.size(),
                 (order.size() - 1) / (is_one_file ? chunks_of_one_file : chunks_of_many_files) + 1,
                 [&](size_t first, size_t chunk_end) {
                   for (size_t end = first; first < chunk_end; first = end) {
                     const DicomFile& file = *stack.slices[order[first]].file;
                     while (end < chunk_end && stack.slices[order[end]].file == &file) ++end;
                     within(shown_name(file), [&] {
                       read_from_file(stack, std::span(order).subspan(first, end - first), shape,
                                      voxels.get(), progress);
                     });
                     progress.report(pixels_span.at(done += end - first, order.size()));
                   }
                 });
  adopt_array(array, std::move(voxels), volume, progress);
}

/// Returns the stored slice at or below a slice of the result, and the weight of the next one.
std::pair<size_t, double> find_neighbours(const std::vector<double>& places, size_t z) {
  if (places.empty()) return {z, 0};
  // A slice that lies within this share of a step from the new grid is copied exactly.
  constexpr double tolerance = 0.01;
  const auto place = static_cast<double>(z);
  const auto below =
      static_cast<size_t>(std::ranges::upper_bound(places, place + tolerance) - places.begin()) - 1;
  if (below + 1 == places.size() || place - places[below] < tolerance) return {below, 0};
  return {below, (place - places[below]) / (places[below + 1] - places[below])};
}

/// The stored values stay unless the slices differ in scale or must be resampled.
void apply_scales(const DicomStack& stack, size_t channels, Volume& volume, Progress& progress) {
  const std::vector<DicomScale> scales = find_dicom_scales(stack.slices, volume.warnings);
  if (stack.uneven_places.empty() && std::ranges::count(scales, scales[0]) == std::ssize(scales)) {
    volume.slope = scales[0].slope;
    volume.intercept = scales[0].intercept;
    return;
  }
  const size_t depth = stack.uneven_places.empty()
                           ? stack.depth
                           : static_cast<size_t>(std::round(stack.uneven_places.back())) + 1;
  const size_t area = volume.voxels_per_frame() / stack.depth;
  const auto frames = static_cast<size_t>(volume.frames);
  const ScalarType type = real_type_for(volume.type);
  const size_t size = checked_size(
      {.element = {ElementType::Kind::real, kernels::size_of(type)},
       .sizes = {static_cast<uint64_t>(volume.dims.x), static_cast<uint64_t>(volume.dims.y), depth, frames}});
  require_memory(size);
  auto voxels = os::allocate_large(size);
  for (size_t slice = 0; slice < depth * frames; ++slice) {
    progress.check();
    const size_t frame = slice / depth;
    const auto [below, weight] = find_neighbours(stack.uneven_places, slice % depth);
    fill_reals(&voxels[slice * area * kernels::size_of(type)], type, area,
               [&](size_t first, std::span<double> sums) {
                 std::vector<double> values(sums.size());
                 for (size_t z = below; z <= below + (weight > 0 ? 1 : 0); ++z) {
                   const DicomScale& scale = scales[frame / channels * stack.depth + z];
                   const double share = z == below ? 1 - weight : weight;
                   load_values(volume, (frame * stack.depth + z) * area + first, values);
                   for (size_t i = 0; i < sums.size(); ++i)
                     sums[i] += share * (values[i] * scale.slope + scale.intercept);
                 }
               });
  }
  volume.type = type;
  volume.dims.z = static_cast<int>(depth);
  volume.set_voxels(std::move(voxels));
}

/// `folder` is the folder that was searched for the files, if any, and `warnings` come from that search.
Volume read_series(const DicomFiles& files, const std::optional<std::filesystem::path>& folder,
                   std::vector<std::string> warnings, ReadRequest& request, Progress& progress) {
  Volume volume;
  volume.format = "DICOM";
  volume.warnings = std::move(warnings);
  if (files.all.size() == 1 && is_dicom_segmentation(files.all.front()) && files.all.front().damage.empty() &&
      !files.all.front().pixels.empty())
    return read_dicom_segmentation(files.all.front(), request, progress);
  DicomSeries series = choose_dicom_series(files, request, volume.warnings);
  if (const DicomFile& chosen = *series.slices.front().file; is_dicom_segmentation(chosen))
    return read_dicom_segmentation(chosen, request, progress);
  const std::list<DicomFiles> files_outside =
      folder ? follow_dicom_series(*folder, series, progress, volume.warnings) : std::list<DicomFiles>();
  const SliceShape shape = series.plane.shape;
  const DicomStack stack = stack_dicom_series(std::move(series), files.named_file(), request, volume);
  for (const DicomSlice& slice : stack.slices) request.note_file(slice.file->path);
  volume.is_time_series = true;
  // Each colour becomes a frame, so the names would no longer match.
  if (shape.channels > 1) volume.frame_names.clear();
  read_voxels(stack, shape, volume, progress);
  apply_scales(stack, shape.channels, volume, progress);
  choose_component(volume, {.count = shape.channels}, request);
  return volume;
}

/// A concatenation is one enhanced image that was cut into several files.
bool is_whole_volume(const DicomFile& file) {
  const bool has_frames = to_number<int64_t>(file.text(frame_count)).value_or(1) > 1;
  return (has_frames || is_tiled(file)) && file.text(concatenation_uid).empty();
}

}  // namespace

Volume read_dicom(Source& source, ReadRequest& request) {
  Progress& progress = source.progress();
  const std::filesystem::path folder = source.path().parent_path();
  DicomFile file = parse_dicom_file(source);
  if (stands_for_folder(file)) {
    if (std::optional<Volume> volume = read_dicom_folder(folder, request, progress))
      return std::move(*volume);
    throw BadData("it is an index of DICOM images, and there are none in its folder or below it");
  }
  if (!file.damage.empty()) throw BadData(file.damage);
  if (file.pixels.empty())
    throw BadData("it has no pixels: it is truncated, or is a DICOM object that is no image");
  if (is_dicom_segmentation(file)) return read_dicom_segmentation(file, request, progress);
  if (is_whole_volume(file)) {
    DicomFiles alone{.in_folder = 1, .named = 0};
    alone.all.push_back(std::move(file));
    return read_series(alone, {}, {}, request, progress);
  }
  std::vector<std::string> warnings;
  const DicomFiles files = find_dicom_around(std::move(file), progress, warnings);
  return read_series(files, folder, std::move(warnings), request, progress);
}

Volume read_dicom_files(const Paths& paths, ReadRequest& request, Progress& progress) {
  return read_series(find_dicom_among(paths, progress), {}, {}, request, progress);
}

std::optional<Volume> read_dicom_folder(const std::filesystem::path& folder, ReadRequest& request,
                                        Progress& progress) {
  std::vector<std::string> warnings;
  const DicomFiles files = find_dicom_below(folder, progress, warnings);
  const bool has_images =
      std::ranges::any_of(files.all, [](const DicomFile& file) { return !file.is_index(); });
  if (!has_images && warnings.empty()) return std::nullopt;
  if (!has_images) throw BadData(warnings[0]);
  return read_series(files, folder, std::move(warnings), request, progress);
}

}  // namespace isolens
