#include "io/formats/tiff/tiff.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <numeric>
#include <utility>

#include "base/chunks.h"
#include "base/os/large_memory.h"
#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/formats/tiff/decoder.h"
#include "io/formats/tiff/pages_on_demand.h"
#include "io/formats/tiff/stack.h"
#include "io/open/arrays/components.h"
#include "io/open/arrays/data_files.h"
#include "io/open/arrays/large_volume.h"
#include "io/open/arrays/open_array.h"
#include "io/open/first_views.h"
#include "io/sources/file_array.h"

namespace isolens {
namespace {

using namespace std::string_view_literals;

/// A shape or a list of axes in tifffile's description is shorter than this.
constexpr size_t max_value_length = 1024;
/// A count of planes stops growing here, so that it cannot overflow.
constexpr uint64_t max_plane_count = uint64_t{1} << 40;
/// Each chunk of planes opens the file anew, and libtiff then walks all its pages, which costs about as much
/// as decoding this many bytes of each.
constexpr size_t page_walk_cost = 4096;
constexpr size_t max_chunks = 64;
/// Up to this many planes of one slice are surely the channels of a 2D image.
constexpr uint64_t most_2d_channels = 4;

/// Returns what follows `key` in tifffile's description, which is JSON, between `open` and `close`.
std::string_view tifffile_value(std::string_view description, std::string_view key, char open, char close) {
  const size_t start = description.find(key);
  if (!description.starts_with('{') || start == std::string_view::npos) return {};
  const std::string_view rest = description.substr(start + key.size(), max_value_length);
  const size_t first = rest.find(open);
  return first == std::string_view::npos ? ""sv
                                         : rest.substr(first + 1, rest.find(close, first + 1) - first - 1);
}

/// The slowest axis comes first. It is empty if the description has none.
std::vector<uint64_t> tifffile_shape(const TiffFile& file) {
  std::vector<uint64_t> shape;
  for (const std::string_view word :
       split_words(tifffile_value(file.description(), "\"shape\"", '[', ']'), ", ")) {
    shape.push_back(to_number<uint64_t>(word).value_or(0));
  }
  return shape;
}

/// Returns a letter in lower case for each axis of the shape, if the description has them.
std::string tifffile_axes(const TiffFile& file) {
  return lower_case(tifffile_value(file.description(), "\"axes\"", '"', '"'));
}

/// Splits a plain run of pages into the axes that tifffile noted, if they account for it.
void apply_tifffile_shape(const TiffFile& file, TiffStack& stack) {
  std::vector<uint64_t> shape = tifffile_shape(file);
  const SliceShape& slice = file.pages()[0].shape;
  const size_t page_rank = slice.channels > 1 ? 3 : 2;
  if (shape.size() <= page_rank) return;
  std::string axes = tifffile_axes(file);
  if (axes.size() != shape.size()) axes.assign(shape.size(), 'q');
  if (slice.channels == 1 && shape.back() == 1 && slice.width > 1) shape.pop_back();
  shape.resize(shape.size() - page_rank);
  axes.resize(shape.size());
  uint64_t count = 1;
  for (const uint64_t size : shape)
    count = std::min(count * std::min(size, max_volume_side + 1), max_plane_count);
  if (shape.empty() || count == 0) return;
  if (file.pages().size() == 1 && file.pages()[0].plain_offset &&
      file.description().find("\"truncated\": true") != std::string::npos) {
    stack.planes.clear();
  } else if (count != stack.planes.size()) {
    return;
  }
  stack.sizes.assign(shape.rbegin(), shape.rend());
  std::ranges::reverse(axes);
  const auto first_long = std::ranges::find_if(stack.sizes, [](uint64_t size) { return size > 1; });
  stack.z_axis =
      std::min(axes.find('z') != std::string::npos ? axes.find('z')
                                                   : static_cast<size_t>(first_long - stack.sizes.begin()),
               axes.size() - 1);
  if (axes.find('c') != std::string::npos) stack.channel_axis = axes.find('c');
}

/// With no description to go by, the pages of one size and type are the slices of one series.
TiffStack describe_plain_stack(const TiffFile& file, ReadRequest& request, Volume& volume) {
  std::map<std::string, size_t> series_of;
  std::vector<TiffStack> series;
  Alternatives alternatives;
  for (const TiffPage& page : file.pages()) {
    const auto [entry, is_new] = series_of.emplace(page.shape.text(), series.size());
    if (is_new) {
      alternatives.push_back({std::to_string(series.size()), entry->first});
      series.emplace_back();
    }
    series[entry->second].planes.push_back({0, page.number});
  }
  for (size_t i = 0; i < series.size(); ++i) {
    series[i].sizes = {series[i].planes.size()};
    alternatives[i].description += fmt::format(", {} page(s)", series[i].planes.size());
  }
  const auto longest = std::ranges::max_element(series, {}, &TiffStack::sizes);
  const size_t chosen =
      request.choose_or_warn("series", alternatives, static_cast<size_t>(longest - series.begin()),
                             "series of unlike pages", volume.warnings);
  if (chosen == 0) apply_tifffile_shape(file, series[0]);
  return series[chosen];
}

/// Holds the file that was opened, and any others that its description names.
class PlaneFiles {
 public:
  PlaneFiles(TiffFile& opened, const Source& source, const TiffStack& stack, ReadRequest& request)
      : opened_(opened), source_(source), stack_(stack), stamped_{request.stamp(source.path())} {
    for (const std::string& name : stack.other_files)
      stamped_.push_back(request.stamp(locate_data_file(source.path(), name)));
  }

  /// Calls `use(file, first, end)` for each run of planes that lie in one file.
  template <class Use>
  void for_each_run(size_t first, size_t end, Use use) const {
    while (first < end) {
      const size_t file = stack_.planes[first].file;
      size_t run_end = first;
      while (run_end < end && stack_.planes[run_end].file == file) ++run_end;
      if (file == 0) {
        use(opened_, first, run_end);
      } else {
        const std::string& name = stack_.other_files[file - 1];
        const std::filesystem::path path = locate_data_file(source_.path(), name);
        in_data_file(in_quotes(name), [&] {
          TiffFile other(path, source_.progress());
          use(other, first, run_end);
        });
      }
      first = run_end;
    }
  }

  const TiffPage& page(const TiffFile& file, size_t plane) const {
    return file.page_numbered(stack_.planes[plane].page);
  }

  /// Leaves a stack in its files if it is large, or if the request names a level of its pyramid, and returns
  /// whether it has.
  bool attach_on_demand(const TiffPage& first, const StoredArray& array, ReadRequest& request,
                        Volume& volume) const {
    const bool has_pyramid = !first.reduced_offsets.empty();
    const bool is_plain = first.is_contiguous && !has_pyramid;
    if (stack_.planes.empty() || !opened_.is_plain_file() || is_plain ||
        (!has_pyramid && !is_large_frame(frame_bytes_of(array), Chunking::none, request)))
      return false;
    std::vector<std::filesystem::path> paths{source_.path()};
    for (const std::string& name : stack_.other_files)
      paths.push_back(locate_data_file(source_.path(), name));
    std::vector<ArrayLevel> levels = levels_of_pages(paths, stack_, request);
    // tifffile's shape leaves out a lone channel.
    const bool lacks_channel = array.sizes.size() + 1 == levels.front().sizes.size();
    StoredArray paged = array;
    if (lacks_channel) paged.sizes.insert(paged.sizes.begin(), 1);
    for (size_t& axis : paged.spatial_axes) axis += lacks_channel ? 1 : 0;
    const bool has_plain_axes =
        paged.sizes == levels.front().sizes &&
        std::ranges::count(paged.spatial_axes, 1) + std::ranges::count(paged.spatial_axes, 2) == 2;
    return has_plain_axes && keep_levels_in_file(paged, std::move(levels), request, volume);
  }

  /// Says where the `size` bytes of all planes lie. The list is empty unless they need no decoding.
  std::vector<FilePart> plain_parts(const TiffPage& first_page, uint64_t size) const {
    if (stack_.planes.empty() && opened_.holds_plainly(first_page, size))
      return {{stamped_[0], first_page.plain_offset.value_or(0)}};
    std::vector<FilePart> parts;
    for_each_run(0, stack_.planes.size(), [&](const TiffFile& file, size_t first, size_t end) {
      for (size_t plane = first; plane < end; ++plane) {
        const TiffPage& found = page(file, plane);
        if (found.shape == first_page.shape && file.byte_order() == opened_.byte_order() &&
            file.holds_plainly(found, found.shape.size()))
          parts.push_back({stamped_[stack_.planes[plane].file], found.plain_offset.value_or(0)});
      }
    });
    return parts.size() == stack_.planes.size() ? parts : std::vector<FilePart>();
  }

 private:
  TiffFile& opened_;
  const Source& source_;
  const TiffStack& stack_;
  /// The opened file comes first, and then the others.
  std::vector<std::shared_ptr<const StampedFile>> stamped_;
};

StoredArray describe_array(const SliceShape& shape, const TiffStack& stack) {
  StoredArray array{.element = shape.element,
                    .sizes = {shape.channels, shape.width, shape.height},
                    .spatial_axes = {1, 2, 3 + stack.z_axis}};
  array.sizes.insert(array.sizes.end(), stack.sizes.begin(), stack.sizes.end());
  return array;
}

/// tifffile fills its pages from the last axes, whichever they are. Returns how many components then come
/// before x, or nothing unless it named x, y and z of this array.
std::optional<size_t> apply_tifffile_axes(const TiffFile& file, StoredArray& array, size_t& channel_axis) {
  std::vector<uint64_t> sizes = tifffile_shape(file);
  std::string axes = tifffile_axes(file);
  const auto is_named_once = [&](char axis) { return std::ranges::count(axes, axis) == 1; };
  if (axes.size() != sizes.size() || !std::ranges::all_of("xyz"sv, is_named_once)) return std::nullopt;
  const auto count = [](const std::vector<uint64_t>& sides) {
    return std::accumulate(sides.begin(), sides.end(), 1.0,
                           [](double product, uint64_t side) { return product * static_cast<double>(side); });
  };
  if (count(sizes) != count(array.sizes)) return std::nullopt;
  std::ranges::reverse(sizes);
  std::ranges::reverse(axes);
  array.sizes = sizes;
  array.spatial_axes = {axes.find('x'), axes.find('y'), axes.find('z')};
  // A first axis of channels is that of the components.
  channel_axis = axes.find('c', 1);
  return std::ranges::min(array.spatial_axes) > 0 ? sizes[0] : 1;
}

std::unique_ptr<std::byte[]> read_pages(const PlaneFiles& files, size_t count, const SliceShape& shape,
                                        Progress& progress) {
  require_memory(count * shape.size());
  auto bytes = os::allocate_large(count * shape.size());
  std::atomic<size_t> done = 0;
  const size_t chunks = std::clamp<size_t>(shape.size() / page_walk_cost, 2, max_chunks);
  for_each_chunk(count, (count + chunks - 1) / chunks, [&](size_t chunk_first, size_t chunk_end) {
    files.for_each_run(chunk_first, chunk_end, [&](TiffFile& file, size_t first, size_t end) {
      TiffDecoder decoder(file);
      for (size_t plane = first; plane < end; ++plane) {
        const TiffPage& page = files.page(file, plane);
        if (page.shape != shape)
          refuse("page {} is {}, and the first is {}", page.number + 1, page.shape.text(), shape.text());
        decoder.read(page, &bytes[plane * shape.size()]);
        progress.report(ProgressSpan().at(++done, count));
      }
    });
  });
  return bytes;
}

/// Reads planes that follow the first page's values, with no pages of their own.
std::unique_ptr<std::byte[]> read_run(TiffFile& file, const TiffPage& first, size_t size,
                                      Progress& progress) {
  auto bytes = os::allocate_large(size);
  const size_t step = first.shape.size();
  for (size_t done = 0; done < size; done += step) {
    file.read_plain(first.plain_offset.value_or(0) + done, {&bytes[done], step});
    progress.report(ProgressSpan().at(done, size));
  }
  return bytes;
}

}  // namespace

void TiffStack::ensure_depth(std::vector<std::string>& warnings) {
  const auto longest = std::ranges::max_element(sizes);
  if (sizes[z_axis] > 1 || *longest <= most_2d_channels) return;
  z_axis = static_cast<size_t>(longest - sizes.begin());
  warnings.push_back(
      fmt::format("it has one slice, so its {} channels or time points are taken as slices", *longest));
}

bool is_tiff(std::string_view head) {
  return std::ranges::count(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, head.substr(0, 4)) > 0;
}

Volume read_tiff(Source& source, ReadRequest& request) {
  TiffFile file(source.path(), source.progress());
  Volume volume;
  std::optional<TiffStack> stack;
  if (is_imagej(file.description())) stack = describe_imagej_stack(file, volume);
  if (is_ome(file.description())) stack = describe_ome_stack(file, request, volume);
  if (!stack) stack = describe_plain_stack(file, request, volume);

  const PlaneFiles files(file, source, *stack, request);
  TiffPage first = file.pages()[0];
  files.for_each_run(
      0, std::min<size_t>(stack->planes.size(), 1),
      [&](const TiffFile& holder, size_t plane, size_t /*end*/) { first = files.page(holder, plane); });
  StoredArray array = describe_array(first.shape, *stack);
  size_t components = first.shape.channels;
  size_t channel_axis = std::string::npos;
  if (stack->channel_axis) channel_axis = *stack->channel_axis + array.sizes.size() - stack->sizes.size();
  if (!first.is_planar) {
    components = apply_tifffile_axes(file, array, channel_axis).value_or(components);
  } else if (stack->planes.size() == 1 && tifffile_shape(file).size() == 3) {
    // tifffile stores an array of three or four slices as the colours of one page.
    array.spatial_axes[2] = 0;
    components = 1;
  }
  const size_t size = checked_size(array);
  std::vector<FilePart> parts;
  const bool is_attached = files.attach_on_demand(first, array, request, volume);
  if (!is_attached && first.is_contiguous && should_stay_in_file(array, request))
    parts = files.plain_parts(first, size);
  if (!parts.empty() || stack->planes.empty()) array.byte_order = file.byte_order();
  if (!parts.empty()) {
    attach_file_array(array, std::move(parts), volume, source.progress());
  } else if (!is_attached && !describe_only(array, request, volume)) {
    if (stack->other_files.empty()) file.require(size);
    auto bytes = stack->planes.empty()
                     ? read_run(file, first, size, source.progress())
                     : read_pages(files, stack->planes.size(), first.shape, source.progress());
    file.finish();
    adopt_array(array, std::move(bytes), volume, source.progress());
  }
  volume.is_time_series = is_ome(file.description()) || is_imagej(file.description());
  if (channel_axis != std::string::npos) set_channel_axis(array, channel_axis, stack->channels, volume);
  if (std::cmp_not_equal(volume.frame_names.size(), volume.frames)) volume.frame_names.clear();
  file.warn_if_turned(volume.warnings);
  warn_of_density(file.density(), request, volume);
  volume.suggested_view = image_stack_view;
  choose_component(volume,
                   {.count = components,
                    .are_channels = !tifffile_axes(file).ends_with('t'),
                    .channels = colour_channels(first.is_rgb ? components : 0)},
                   request);
  return volume;
}

}  // namespace isolens
