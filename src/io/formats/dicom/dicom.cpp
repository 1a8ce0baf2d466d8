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
#include "io/formats/dicom/pixels.h"
#include "io/formats/dicom/scale.h"
#include "io/formats/dicom/stack.h"
#include "io/open/components.h"
#include "io/open/file_names.h"
#include "io/open/file_order.h"

namespace isolens {
namespace {

using enum DicomTag;
using Paths = std::vector<std::filesystem::path>;

/// Of the progress bar.
constexpr ProgressSpan headers_span{0, 0.2};
constexpr ProgressSpan pixels_span{0.2, 1};

/// A file that is named like DICOM may be one that was cut off within its preamble.
bool may_be_dicom(const std::filesystem::path& path, Progress& progress) {
  try {
    Source source(path, progress);
    source.start_gzip_if_present();
    const std::string_view head = source.peek(256);
    return is_dicom(head) || (head.size() < 132 && is_one_of(format_extension(path), ".dcm .ima"));
  } catch (const BadData&) {
    return is_one_of(format_extension(path), ".dcm .ima");
  }
}

std::vector<DicomFile> read_headers(const Paths& paths, Progress& progress) {
  std::vector<DicomFile> files(paths.size());
  std::atomic<size_t> done = 0;
  for_each_chunk(paths.size(), 1, [&](size_t i, size_t /*end*/) {
    if (may_be_dicom(paths[i], progress)) files[i] = read_dicom_file(paths[i], progress);
    progress.report(headers_span.at(++done, paths.size()));
  });
  std::erase_if(files, [](const DicomFile& file) { return file.path.empty(); });
  return files;
}

/// Reads slices, given by their indices, which lie in one file.
void read_from_file(const DicomStack& stack, std::span<const size_t> indices, const SliceShape& shape,
                    std::byte* voxels, Progress& progress) {
  DicomFrameReader reader(*stack.slices[indices[0]].file, progress);
  if (reader.shape() == shape) {
    for (const size_t index : indices) reader.read(stack.slices[index].frame, voxels + index * shape.size());
    return;
  }
  const auto mosaic = os::allocate_large(reader.shape().size());
  reader.read(0, mosaic.get());
  const size_t pixel_size = shape.channels * shape.element.size;
  for (const size_t index : indices) {
    const DicomSlice& tile = stack.slices[index];
    for (size_t y = 0; y < shape.height; ++y) {
      std::memcpy(voxels + index * shape.size() + y * shape.width * pixel_size,
                  &mosaic[((tile.top + y) * reader.shape().width + tile.left) * pixel_size],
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
  // Each chunk of one gzipped file inflates it from the start, so there are few.
  for_each_chunk(order.size(), (order.size() - 1) / (is_one_file ? 16 : 256) + 1,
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

/// The stored slice at or below a slice of the result, and the weight of the next one.
std::pair<size_t, double> find_neighbours(const std::vector<double>& places, size_t z) {
  if (places.empty()) return {z, 0};
  // A slice that lies on the new grid is copied exactly.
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

Volume read_series(const std::vector<DicomFile>& files, const DicomFile* named, ReadRequest& request,
                   Progress& progress) {
  Volume volume;
  volume.format = "DICOM";
  DicomSeries series = choose_dicom_series(files, named, request, volume.warnings);
  const SliceShape shape = series.plane.shape;
  const DicomStack stack = stack_dicom_series(std::move(series), volume);
  read_voxels(stack, shape, volume, progress);
  apply_scales(stack, shape.channels, volume, progress);
  choose_component(volume, {.count = shape.channels}, request);
  return volume;
}

bool is_whole_volume(const DicomFile& file) {
  return to_number<int64_t>(file.text(frame_count)).value_or(1) > 1 ||
         !file.raw_value(siemens_image_header).empty();
}

}  // namespace

bool is_dicom_directory(const std::filesystem::path& path) {
  return lower_case(path.filename().string()).starts_with("dicomdir");
}

Volume read_dicom(Source& source, ReadRequest& request) {
  Progress& progress = source.progress();
  std::vector<DicomFile> files{read_dicom_file(source.path(), progress)};
  if (!files[0].damage.empty()) throw BadData(files[0].damage);
  if (files[0].pixels.empty()) {
    if (is_dicom_directory(source.path()))
      return read_dicom_files(files_below(source.path().parent_path()), request, progress);
    throw BadData("it has no pixels: it is truncated, or is a DICOM object that is no image");
  }
  if (!is_whole_volume(files[0])) {
    Paths others = files_in(source.path().parent_path());
    std::erase_if(others, [&](const std::filesystem::path& path) {
      return path.filename() == source.path().filename();
    });
    std::ranges::move(read_headers(others, progress), std::back_inserter(files));
    std::ranges::stable_sort(files, is_naturally_before,
                             [](const DicomFile& file) { return file.path.filename().string(); });
  }
  return read_series(files, &*std::ranges::find(files, source.path(), &DicomFile::path), request, progress);
}

Volume read_dicom_files(const Paths& paths, ReadRequest& request, Progress& progress) {
  return read_series(read_headers(paths, progress), nullptr, request, progress);
}

}  // namespace isolens
