#include "io/open/sequences/slice_files.h"

#include <atomic>
#include <cstring>
#include <utility>

#include "base/chunks.h"
#include "base/os/large_memory.h"
#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/formats/png/png_slice.h"
#include "io/formats/tiff/decoder.h"
#include "io/formats/tiff/stack.h"
#include "io/formats/tiff/tiff.h"
#include "io/open/arrays/components.h"
#include "io/open/arrays/large_volume.h"
#include "io/open/first_views.h"
#include "io/sources/plane_array.h"

namespace isolens {
namespace {

std::string shown_name(const std::filesystem::path& path) { return in_quotes(path.filename().string()); }

/// `tile` gets the size of a TIFF's tiles or strips.
Slice read_slice(const std::filesystem::path& path, Progress& progress, glm::u64vec2* tile = nullptr) {
  return within(shown_name(path), [&] {
    Source source = open_unpacked(path, progress);
    if (is_png(source.peek(4))) return read_png_slice(source);
    if (!is_tiff(source.peek(4))) throw BadData("it is neither a TIFF nor a PNG");
    TiffFile file(path, progress);
    if (file.pages().size() > 1) refuse("it has {} pages, and a slice has one", file.pages().size());
    const TiffPage& page = file.pages()[0];
    if (tile != nullptr) *tile = page.tile;
    file.require(page.shape.size());
    Slice slice{page.shape, os::allocate_large(page.shape.size())};
    TiffDecoder(file).read(page, slice.values.get());
    file.finish();
    return slice;
  });
}

Slice read_slice_like(const std::filesystem::path& path, const std::filesystem::path& first,
                      const SliceShape& shape, Progress& progress) {
  Slice slice = read_slice(path, progress);
  if (slice.shape != shape)
    refuse("{} is {}, and {} is {}", shown_name(path), slice.shape.text(), shown_name(first), shape.text());
  return slice;
}

/// Returns false unless the file is a sound TIFF of that shape, whose tiles or strips can be read apart.
bool read_part_of_tiff(const std::filesystem::path& path, const SliceShape& shape, const SliceRect& rect,
                       std::byte* values, Progress& progress) {
  return within(shown_name(path), [&] {
    if (!is_tiff(Source(path, progress).peek(4))) return false;
    TiffFile file(path, progress);
    if (file.pages().size() > 1 || file.pages()[0].shape != shape) return false;
    TiffDecoder(file).read(file.pages()[0], rect, values);
    return true;
  });
}

ArrayLevel slices_on_demand(const std::vector<std::filesystem::path>& files, const SliceShape& shape,
                            const glm::u64vec2& tile, ReadRequest& request) {
  std::vector<std::pair<std::filesystem::path, std::shared_ptr<const StampedFile>>> stamped;
  stamped.reserve(files.size());
  for (const std::filesystem::path& file : files)
    stamped.emplace_back(std::filesystem::absolute(file), request.stamp(file));
  return plane_level(shape, {files.size()}, tile,
                     [stamped, shape](size_t plane, const SliceRect& rect, std::byte* values) {
                       const auto& [path, stamp] = stamped[plane];
                       Progress unwatched;
                       stamp->require_unchanged();
                       if (read_part_of_tiff(path, shape, rect, values, unwatched)) return;
                       const Slice slice = read_slice_like(path, stamped.front().first, shape, unwatched);
                       copy_overlap(slice.values.get(), {.dims = {shape.width, shape.height, 1}}, values,
                                    {{rect.x, rect.y, 0}, {rect.width, rect.height, 1}},
                                    shape.channels * shape.element.size);
                     });
}

/// ImageJ gives each slice of an image sequence the stack's pixel size and scale.
void copy_calibration(const std::filesystem::path& path, const ReadRequest& request, Progress& progress,
                      Volume& volume) {
  Source source = open_unpacked(path, progress);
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
  Source source = open_unpacked(path, progress);
  if (!is_tiff(source.peek(4))) return is_png(source.peek(4));
  const TiffFile file(path, progress);
  if (file.pages().size() > 1) return false;
  Volume unused;
  return !is_imagej(file.description()) || !describe_imagej_stack(file, unused).planes.empty();
}

Volume read_slice_files(const std::vector<std::filesystem::path>& files, ReadRequest& request,
                        Progress& progress) {
  glm::u64vec2 tile(max_volume_side);
  const SliceShape shape = read_slice(files[0], progress, &tile).shape;
  const StoredArray array{.element = shape.element,
                          .sizes = {shape.channels, shape.width, shape.height, files.size()},
                          .spatial_axes = {1, 2, 3}};
  Volume volume;
  if (is_large_frame(frame_bytes_of(array), Chunking::none, request)) {
    attach_region_array(
        array, {slices_on_demand(files, shape, glm::min(tile, {shape.width, shape.height}), request)},
        volume);
    if (shape.channels == 3 && !request.has("component"))
      volume.warnings.emplace_back(
          "its slices are read as three colours; if they are grey, give --component 0");
  } else {
    const size_t size = checked_size(array);
    require_memory(size);
    auto bytes = os::allocate_large(size);
    std::atomic<size_t> done = 0;
    for_each_chunk(files.size(), 1, [&](size_t z, size_t /*end*/) {
      std::memcpy(&bytes[z * shape.size()], read_slice_like(files[z], files[0], shape, progress).values.get(),
                  shape.size());
      progress.report(ProgressSpan().at(++done, files.size()));
    });
    adopt_array(array, std::move(bytes), volume, progress);
    merge_equal_colours(volume);
  }
  copy_calibration(files[0], request, progress, volume);
  volume.suggested_view = image_stack_view;
  const auto colours = static_cast<size_t>(volume.frames);
  choose_component(volume, {.count = colours, .channels = colour_channels(colours)}, request);
  return volume;
}

}  // namespace isolens
