#include "io/file_order.h"

#include <algorithm>
#include <utility>

#include "core/bad_data.h"
#include "io/text.h"

namespace isolens {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view digits = "0123456789";

/// Removes the number that starts `text`, and returns it without leading zeros.
std::string_view take_number(std::string_view& text) {
  const std::string_view number = text.substr(0, text.find_first_not_of(digits));
  text.remove_prefix(number.size());
  return number.substr(std::min(number.size(), number.find_first_not_of('0')));
}

bool starts_with_digit(std::string_view text) { return !text.empty() && text[0] >= '0' && text[0] <= '9'; }

template <class Accept>
std::vector<fs::path> list_files(const fs::path& folder, Accept accept) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error); !error && entry != fs::end(entry);
       entry.increment(error)) {
    std::string name = entry->path().filename().string();
    std::error_code ignored;
    if (accept(name) && entry->is_regular_file(ignored)) names.push_back(std::move(name));
  }
  if (error) throw BadData(error.message());
  std::ranges::sort(names, is_naturally_before);
  std::vector<fs::path> files(names.size());
  std::ranges::transform(names, files.begin(), [&](const std::string& name) { return folder / name; });
  return files;
}

}  // namespace

bool is_naturally_before(std::string_view a, std::string_view b) {
  const std::string lower_a = lower_case(a);
  const std::string lower_b = lower_case(b);
  std::string_view left = lower_a;
  std::string_view right = lower_b;
  while (!left.empty() && !right.empty()) {
    if (starts_with_digit(left) && starts_with_digit(right)) {
      const std::string_view first = take_number(left);
      const std::string_view second = take_number(right);
      if (first != second) return std::pair(first.size(), first) < std::pair(second.size(), second);
    } else {
      if (left[0] != right[0]) return left < right;
      left.remove_prefix(1);
      right.remove_prefix(1);
    }
  }
  return left == right ? a < b : left.empty();
}

std::string without_numbers(std::string_view name) {
  std::string pattern;
  while (!name.empty()) {
    if (starts_with_digit(name)) {
      take_number(name);
      pattern += '#';
    } else {
      pattern += name[0];
      name.remove_prefix(1);
    }
  }
  return pattern;
}

std::vector<fs::path> files_in(const fs::path& folder) {
  return list_files(folder, [](const std::string& name) { return !name.starts_with('.'); });
}

std::vector<fs::path> files_numbered_like(const fs::path& file) {
  const std::string name = file.filename().string();
  const std::string pattern = without_numbers(name);
  if (pattern == name) return {file};
  const std::vector<fs::path> alike = list_files(
      file.parent_path(), [&](const std::string& other) { return without_numbers(other) == pattern; });
  std::string_view before = name;
  for (size_t last = 0; (last = before.find_last_of(digits)) != std::string_view::npos;) {
    const std::string_view after = std::string_view(name).substr(last + 1);
    before = before.substr(0, before.find_last_not_of(digits, last) + 1);
    std::vector<fs::path> files = alike;
    std::erase_if(files, [&](const fs::path& path) {
      const std::string other = path.filename().string();
      return !other.starts_with(before) || !other.ends_with(after);
    });
    if (files.size() > 1) return files;
  }
  return {file};
}

}  // namespace isolens
