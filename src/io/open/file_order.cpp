#include "io/open/file_order.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/bad_data.h"
#include "io/decode/text.h"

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

std::vector<std::string> numbers_in(const fs::path& file) {
  const std::string name = file.filename().string();
  std::vector<std::string> numbers;
  for (size_t first = 0; (first = name.find_first_of(digits, first)) != std::string::npos;
       first += numbers.back().size()) {
    numbers.push_back(name.substr(first, name.find_first_not_of(digits, first) - first));
  }
  return numbers;
}

/// Returns which of the numbers in these names takes the most values, and how many it takes.
std::pair<size_t, size_t> find_counter(const std::vector<fs::path>& files) {
  std::map<size_t, std::set<std::string>> values;
  for (const fs::path& file : files) {
    const std::vector<std::string> numbers = numbers_in(file);
    for (size_t i = 0; i < numbers.size(); ++i) values[i].insert(numbers[i]);
  }
  std::pair<size_t, size_t> best{0, 0};
  for (const auto& [index, taken] : values) {
    if (taken.size() >= best.second) best = {index, taken.size()};
  }
  return best;
}

/// Returns the name with '#' for one of its numbers.
std::string without_counter(const fs::path& file, size_t counter) {
  std::string name = file.filename().string();
  size_t first = name.find_first_of(digits);
  for (size_t i = 0; i < counter; ++i)
    first = name.find_first_of(digits, name.find_first_not_of(digits, first));
  return first == std::string::npos ? name
                                    : name.replace(first, name.find_first_not_of(digits, first) - first, "#");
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

std::vector<fs::path> files_below(const fs::path& folder) {
  constexpr size_t max_entries = 200'000;
  std::vector<fs::path> files;
  size_t entries = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder.empty() ? "." : folder,
                                              fs::directory_options::skip_permission_denied, error);
       !error && entry != fs::end(entry); entry.increment(error)) {
    if (++entries > max_entries) throw BadData("it is a folder with more than 200,000 files below it");
    std::error_code ignored;
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file(ignored)) {
      files.push_back(entry->path());
    }
  }
  if (error) throw BadData(error.message());
  std::ranges::sort(files, is_naturally_before, [](const fs::path& file) { return file.string(); });
  return files;
}

std::vector<NumberedFiles> split_into_runs(const std::vector<fs::path>& files) {
  std::map<std::string, std::vector<fs::path>> alike;
  for (const fs::path& file : files)
    alike[lower_case(without_numbers(file.filename().string()))].push_back(file);
  std::vector<NumberedFiles> runs;
  for (const auto& [pattern, group] : alike) {
    const auto [counter, values] = find_counter(group);
    if (values == group.size()) {
      runs.push_back({without_numbers(group[0].filename().string()), group});
      continue;
    }
    std::map<std::string, std::vector<fs::path>> parts;
    for (const fs::path& file : group) parts[without_counter(file, counter)].push_back(file);
    for (const auto& [name, part] : parts) runs.push_back({name, part});
  }
  return runs;
}

std::optional<size_t> find_gap_in_numbers(const std::vector<fs::path>& files) {
  const size_t counter = find_counter(files).first;
  std::vector<int64_t> steps;
  int64_t previous = 0;
  for (const fs::path& file : files) {
    const std::vector<std::string> numbers = numbers_in(file);
    const std::optional<int64_t> number =
        counter < numbers.size() ? to_number<int64_t>(numbers[counter]) : std::nullopt;
    if (!number) return std::nullopt;
    steps.push_back(*number - std::exchange(previous, *number));
  }
  if (steps.size() < 3) return std::nullopt;
  const int64_t usual = *std::min_element(steps.begin() + 1, steps.end());
  const auto gap = std::find_if(steps.begin() + 1, steps.end(), [&](int64_t step) { return step > usual; });
  return gap == steps.end() || usual <= 0 ? std::nullopt : std::optional<size_t>(gap - steps.begin());
}

std::vector<fs::path> files_numbered_like(const fs::path& file) {
  const std::string name = file.filename().string();
  const std::string pattern = without_numbers(name);
  std::error_code unlistable;
  const fs::directory_iterator trial(file.has_parent_path() ? file.parent_path() : ".", unlistable);
  if (pattern == name || unlistable) return {file};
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
