#include "io/open/slice_files.h"

#include <atomic>
#include <cstring>
#include <utility>

#include "base/chunks.h"
#include "base/os/large_memory.h"
#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/formats/png/png_slice.h"
#include "io/formats/tiff/stack.h"
#include "io/formats/tiff/tiff.h"
#include "io/open/components.h"
#include "io/open/first_views.h"

namespace isolens {
namespace {

std::string shown_name(const std::filesystem::path& path) { return in_quotes(path.filename().string()); }

Slice read_slice(const std::filesystem::path& path, Progress& progress) {
  return within(shown_name(path), [&] {
    Source source(path, progress);
    source.start_gzip_if_present();
    if (is_png(source.peek(4))) return read_png_slice(source);
    if (!is_tiff(source.peek(4))) throw BadData("it is neither a TIFF nor a PNG");
    TiffFile file(path, progress);
    if (file.pages().size() > 1) refuse("it has {} pages, and a slice has one", file.pages().size());
    const TiffPage& page = file.pages()[0];
    file.require(page.shape.size());
    Slice slice{page.shape, os::allocate_large(page.shape.size())};
    TiffDecoder(file).read(page, slice.values.get());
    file.finish();
    return slice;
  });
}

/// ImageJ gives each slice of an image sequence the stack's pixel size and scale.
void copy_calibration(const std::filesystem::path& path, const ReadRequest& request, Progress& progress,
                      Volume& volume) {
  Source source(path, progress);
  source.start_gzip_if_present();
  volume.format = is_png(source.peek(4)) ? "PNG slices" : "TIFF slices";
  if (is_png(source.peek(4))) return warn_of_density(read_png_density(source), request, volume);
  const TiffFile file(path, progress);
  file.warn_if_turned(volume.warnings);
  if (is_ome(file.description())) {
    volume.warnings.emplace_back(
        "the sizes and channels in its slices' OME-XML are not applied; if that lists all the files, open "
        "one of them");
  }
  if (!is_imagej(file.description())) return warn_of_density(file.density(), request, volume);
  within(shown_name(path), [&] { describe_imagej_stack(file, volume); });
  volume.format = "ImageJ TIFF slices";
  if (volume.index_to_world[0][0] != 1 && file.description().find("spacing=") == std::string::npos) {
    volume.warnings.emplace_back(
        "its slices do not say how far apart they are, so that is taken as 1; --spacing sets it");
  }
}

/// Grey images are often saved as three equal colours.
void merge_equal_colours(Volume& volume) {
  const size_t size = volume.bytes_per_frame();
  const auto colours = volume.owned_bytes();
  if (volume.frames != 3 || std::memcmp(colours.get(), colours.get() + size, 2 * size) != 0) return;
  volume.frames = 1;
  std::memcpy(volume.allocate_voxels(), colours.get(), size);
}

}  // namespace

bool is_slice_file(const std::filesystem::path& path, Progress& progress) {
  Source source(path, progress);
  source.start_gzip_if_present();
  if (!is_tiff(source.peek(4))) return is_png(source.peek(4));
  const TiffFile file(path, progress);
  if (file.pages().size() > 1) return false;
  Volume unused;
  return !is_imagej(file.description()) || !describe_imagej_stack(file, unused).planes.empty();
}

Volume read_slice_files(const std::vector<std::filesystem::path>& files, ReadRequest& request,
                        Progress& progress) {
  const SliceShape shape = read_slice(files[0], progress).shape;
  const StoredArray array{.element = shape.element,
                          .sizes = {shape.channels, shape.width, shape.height, files.size()},
                          .spatial_axes = {1, 2, 3}};
  const size_t size = checked_size(array);
  require_memory(size);
  auto bytes = os::allocate_large(size);
  std::atomic<size_t> done = 0;
  for_each_chunk(files.size(), 1, [&](size_t z, size_t /*end*/) {
    const Slice slice = read_slice(files[z], progress);
    if (slice.shape != shape) {
      refuse("{} is {}, and {} is {}", shown_name(files[z]), slice.shape.text(), shown_name(files[0]),
             shape.text());
    }
    std::memcpy(&bytes[z * shape.size()], slice.values.get(), shape.size());
    progress.report(ProgressSpan().at(++done, files.size()));
  });
  Volume volume;
  adopt_array(array, std::move(bytes), volume, progress);
  merge_equal_colours(volume);
  copy_calibration(files[0], request, progress, volume);
  volume.suggested_view = image_stack_view;
  const auto colours = static_cast<size_t>(volume.frames);
  choose_component(volume, {.count = colours, .channels = colour_channels(colours)}, request);
  return volume;
}

}  // namespace isolens
