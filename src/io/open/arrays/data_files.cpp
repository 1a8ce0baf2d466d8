#include "io/open/arrays/data_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <ranges>

#include "base/os/large_memory.h"
#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/decode/text_values.h"
#include "io/open/arrays/open_array.h"
#include "io/open/file_names.h"
#include "io/sources/file_array.h"
#include "io/streams/bzip2_stream.h"

namespace isolens {
namespace {

constexpr int64_t max_files = 1 << 20;
/// This much may come before voxels that are to be found at the end of a gzip stream.
constexpr uint64_t max_inflated_lead = 64 << 20;

uint64_t least_stored_size(const Packing& packing) {
  return packing.encoding == Encoding::decimal ? packing.size / packing.element.size : packing.size;
}

/// Opens a file afresh, where its data start.
using Opener = std::function<Source()>;

Source open_at_voxels(const Opener& open, const Packing& packing) {
  // Lines are skipped before inflating, and bytes after.
  const auto open_decoded = [&] {
    Source source = open();
    for (int64_t line = 0; line < packing.line_skip; ++line) {
      if (!source.read_line()) throw BadData("the file is truncated: it ends within the lines to skip");
    }
    source.skip(packing.packed_skip, "the header");
    if (packing.encoding == Encoding::gzip) source.start_gzip();
    if (packing.encoding == Encoding::bzip2) return through_bzip2(std::move(source));
    return source;
  };
  Source source = open_decoded();
  source.require(least_stored_size(packing), "the voxels");
  auto skip = static_cast<uint64_t>(packing.byte_skip);
  if (packing.byte_skip < 0) {
    uint64_t length = source.max_remaining();
    if (!source.is_plain_file()) {
      length = open_decoded().skip_up_to(packing.size + max_inflated_lead);
      if (length == packing.size + max_inflated_lead) throw BadData("it inflates far past its declared size");
    }
    skip = std::max<uint64_t>(length, packing.size) - packing.size;
  }
  source.skip(skip, "the byte skip");
  source.require(least_stored_size(packing), "the voxels");
  return source;
}

void decode(Source& source, const Packing& packing, std::byte* destination, ProgressSpan span,
            std::vector<std::string>& warnings) {
  const std::span voxels(destination, packing.size);
  if (packing.encoding == Encoding::decimal) {
    read_decimal_values(source, packing.element, voxels, span);
  } else if (packing.encoding == Encoding::hex) {
    read_hex_bytes(source, voxels, span);
  } else {
    source.read_voxels_into(voxels, span, warnings);
  }
}

void open_one_file(const StoredArray& array, const Opener& open, const Packing& packing, ReadRequest& request,
                   Volume& volume) {
  Source source = open_at_voxels(open, packing);
  if (!packing.is_text()) return open_array(array, source, request, volume);
  if (describe_only(array, request, volume)) return;
  require_memory(packing.size);
  auto voxels = os::allocate_large(packing.size);
  decode(source, packing, voxels.get(), {}, volume.warnings);
  adopt_array(array, std::move(voxels), volume, source.progress());
}

void open_detached(const StoredArray& array, const std::vector<std::filesystem::path>& paths, Packing packing,
                   ReadRequest& request, Volume& volume, Progress& progress) {
  const auto with_file = [&](size_t file, auto use) {
    request.stamp(paths[file]);
    const Opener open = [&] {
      Source source(paths[file], progress);
      // Raw voxels may start with gzip's signature by chance, so here the name must end in .gz or .bz2 too.
      const bool is_encoded = packing.encoding == Encoding::gzip ||
                              (packing.encoding == Encoding::bzip2 && source.peek(3) == "BZh");
      if (!is_encoded && has_gzip_extension(paths[file])) source.start_gzip_if_present();
      return source;
    };
    return in_data_file(in_quotes(paths[file].filename().string()), [&] { return use(open); });
  };
  if (paths.size() == 1)
    return with_file(0, [&](const Opener& open) { open_one_file(array, open, packing, request, volume); });

  packing.size /= paths.size();
  std::vector<FilePart> plain_parts;
  std::vector<std::string> file_warnings;
  for (size_t file = 0; file < paths.size(); ++file) {
    with_file(file, [&](const Opener& open) {
      Source source = open_at_voxels(open, packing);
      if (!source.is_plain_file() || packing.is_text()) return;
      plain_parts.push_back({request.stamp(paths[file]), source.position()});
      source.skip_voxels(packing.size, file_warnings);
    });
  }
  std::unique_ptr<std::byte[]> voxels;
  const bool stays_in_files = plain_parts.size() == paths.size() && should_stay_in_file(array, request);
  if (!stays_in_files && !describe_only(array, request, volume)) {
    require_memory(packing.size * paths.size());
    voxels = os::allocate_large(packing.size * paths.size());
    file_warnings.clear();
    for (size_t file = 0; file < paths.size(); ++file) {
      with_file(file, [&](const Opener& open) {
        Source source = open_at_voxels(open, packing);
        const ProgressSpan span{ProgressSpan().at(file, paths.size()),
                                ProgressSpan().at(file + 1, paths.size())};
        decode(source, packing, voxels.get() + file * packing.size, span, file_warnings);
      });
    }
  }
  if (!file_warnings.empty()) {
    volume.warnings.push_back(
        fmt::format("in {} of its data files: {}", file_warnings.size(), file_warnings.front()));
  }
  if (stays_in_files) attach_file_array(array, std::move(plain_parts), volume, progress);
  if (voxels) adopt_array(array, std::move(voxels), volume, progress);
}

/// Does what printf would for one %d, %4d or %04d, without handing it a format from a file.
std::string numbered_name(std::string_view pattern, int64_t number) {
  std::string name;
  int conversions = 0;
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] != '%' || pattern.substr(i).starts_with("%%")) {
      name += pattern[i];
      if (pattern[i] == '%') ++i;
      continue;
    }
    const size_t end = pattern.find_first_of("diu", i);
    std::string_view digits = pattern.substr(i + 1, end - i - 1);
    const bool pads_with_zeros = digits.starts_with('0') || digits.starts_with('.');
    if (digits.starts_with('.')) digits.remove_prefix(1);
    const uint64_t width = digits.empty() ? 1 : to_number<uint64_t>(digits).value_or(0);
    if (end == std::string_view::npos || width < 1 || width > 20 || ++conversions > 1) {
      refuse("the pattern {} must have one %d or %0Nd", in_quotes(pattern));
    }
    name += pads_with_zeros ? fmt::format("{:0{}}", number, width) : fmt::format("{:{}}", number, width);
    i = end;
  }
  return name;
}

bool divides_evenly(const std::vector<uint64_t>& sizes, uint64_t files) {
  for (const uint64_t size : std::views::reverse(sizes)) {
    if (size % files == 0) return true;
    if (files % size != 0) return false;
    files /= size;
  }
  return false;
}

}  // namespace

void open_attached_voxels(const StoredArray& array, Source& header, const Packing& packing,
                          ReadRequest& request, Volume& volume) {
  if (header.peek(1).empty())
    throw BadData("the file is truncated: it has no voxels, and names no data file");
  const Opener open = [&] {
    Source again = open_unpacked(header.path(), header.progress());
    again.skip(header.position(), "the header");
    return again;
  };
  open_one_file(array, open, packing, request, volume);
}

void open_data_files(const StoredArray& array, const std::vector<std::string>& names, const Source& header,
                     const Packing& packing, ReadRequest& request, Volume& volume) {
  if (names.empty() || !divides_evenly(array.sizes, names.size())) {
    refuse("{} files do not suit the sizes {}", names.size(), shape_text(array.sizes));
  }
  std::vector<std::filesystem::path> paths(names.size());
  std::ranges::transform(names, paths.begin(),
                         [&](const std::string& name) { return locate_data_file(header.path(), name); });
  open_detached(array, paths, packing, request, volume, header.progress());
}

std::optional<std::vector<std::string>> numbered_names(std::string_view text) {
  std::vector<std::string_view> words = split_words(text);
  std::vector<int64_t> numbers;
  while (words.size() > 1 && numbers.size() < 4) {
    const std::optional<int64_t> number = to_number<int64_t>(words.back());
    if (!number || *number < INT32_MIN || *number > INT32_MAX) break;
    numbers.insert(numbers.begin(), *number);
    words.pop_back();
  }
  if (numbers.size() < 3 || text.find('%') == std::string_view::npos) return std::nullopt;

  const std::string_view pattern(text.begin(), words.back().end());
  const int64_t distance = numbers[1] - numbers[0];
  const int64_t step = numbers[2];
  if (step == 0 || (distance != 0 && (distance < 0) != (step < 0))) {
    refuse("in {}, the step does not lead from the first number to the last", in_quotes(text));
  }
  if (distance / step >= max_files || pattern.size() > 4096 ||
      static_cast<uint64_t>(distance / step) * pattern.size() > (16 << 20)) {
    refuse("the names of its data files are past the limit of 1048576 files or 16 MiB");
  }
  std::vector<std::string> names;
  for (int64_t i = 0; i <= distance / step; ++i)
    names.push_back(numbered_name(pattern, numbers[0] + i * step));
  return names;
}

std::filesystem::path locate_data_file(const std::filesystem::path& header, std::string name) {
  if (name.empty() || name.find('\0') != std::string::npos)
    refuse("{} is not a file's name", in_quotes(name));
  const std::filesystem::path folder = header.parent_path();
  std::filesystem::path as_written = folder / name;
  if (path_exists(as_written)) return as_written;
  std::ranges::replace(name, '\\', '/');
  for (const char* const suffix : {"", ".gz", ".bz2"}) {
    if (path_exists(folder / (name + suffix))) return folder / (name + suffix);
  }
  refuse("its data file {} is missing", in_quotes(name));
}

}  // namespace isolens
