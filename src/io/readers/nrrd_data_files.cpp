#include "io/readers/nrrd_data_files.h"

#include <algorithm>
#include <format>
#include <optional>
#include <ranges>

#include "io/file_names.h"
#include "io/text.h"

namespace isolens {
namespace {

constexpr std::string_view field = "data file";
constexpr int64_t max_files = 1 << 20;

/// Does what printf would for one %d, %4d or %04d, without handing it a format from a file.
std::string numbered_name(const NrrdHeader& header, std::string_view pattern, int64_t number) {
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
      header.reject(field, "the name must have one %d or %0Nd");
    }
    name += pads_with_zeros ? std::format("{:0{}}", number, width) : std::format("{:{}}", number, width);
    i = end;
  }
  return name;
}

/// For "pattern first last step [dimension]"; otherwise nothing.
std::optional<std::vector<std::string>> numbered_names(const NrrdHeader& header) {
  const std::string_view text = header.text(field);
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
    header.reject(field, "the step does not lead from the first number to the last");
  }
  if (distance / step >= max_files || pattern.size() > 4096 ||
      static_cast<uint64_t>(distance / step) * pattern.size() > (16 << 20)) {
    header.reject(field, "the names are past the limit of 1048576 files or 16 MiB");
  }
  std::vector<std::string> names;
  for (int64_t i = 0; i <= distance / step; ++i)
    names.push_back(numbered_name(header, pattern, numbers[0] + i * step));
  return names;
}

/// Each file holds the same number of whole rows, slices or slabs.
bool divides_evenly(const std::vector<uint64_t>& sizes, uint64_t files) {
  for (const uint64_t size : std::views::reverse(sizes)) {
    if (size % files == 0) return true;
    if (files % size != 0) return false;
    files /= size;
  }
  return false;
}

/// Allows for a header from Windows, and for a data file that was gzipped later.
std::filesystem::path locate(const std::filesystem::path& folder, std::string name) {
  std::filesystem::path as_written = folder / name;
  if (path_exists(as_written)) return as_written;
  std::ranges::replace(name, '\\', '/');
  for (const char* const suffix : {"", ".gz"}) {
    if (path_exists(folder / (name + suffix))) return folder / (name + suffix);
  }
  throw BadData(std::format("its data file {} is missing", in_quotes(name)));
}

}  // namespace

std::vector<std::filesystem::path> nrrd_data_files(const NrrdHeader& header,
                                                   const std::vector<uint64_t>& sizes,
                                                   const std::filesystem::path& header_path) {
  std::vector<std::string> names = header.listed_files();
  if (names.empty()) names = numbered_names(header).value_or(std::vector{header.text(field)});
  if (!divides_evenly(sizes, names.size())) {
    header.reject(field, std::format("{} files do not suit the sizes {}", names.size(),
                                     printable(header.text("sizes"))));
  }
  std::vector<std::filesystem::path> paths;
  for (const std::string& name : names) {
    if (name.empty() || name.find('\0') != std::string::npos) header.reject(field, "it is not a file's name");
    paths.push_back(locate(header_path.parent_path(), name));
  }
  return paths;
}

}  // namespace isolens
