#include "io/open/read_request.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/errors.h"
#include "io/decode/message.h"
#include "io/decode/text.h"

namespace isolens {
namespace {

/// Names come from files, so they may be empty, unprintable or the same.
void make_distinct(Alternatives& alternatives) {
  std::set<std::string> seen;
  constexpr size_t max_name_length = 1024;
  for (size_t i = 0; i < alternatives.size(); ++i) {
    std::string& value = alternatives[i].value;
    value = value.empty() ? std::to_string(i) : printable(value, max_name_length);
    while (!seen.insert(value).second) value += fmt::format(".{}", i);
  }
}

std::string listed(const Alternatives& alternatives) {
  constexpr size_t max_shown = 12;
  std::string list;
  for (size_t i = 0; i < std::min(alternatives.size(), max_shown); ++i) {
    list += fmt::format("{}'{}'", i == 0 ? "" : ", ", alternatives[i].value);
  }
  return alternatives.size() > max_shown ? list + " and more, which 'isolens info' lists" : list;
}

}  // namespace

ReadRequest::ReadRequest(std::string input, ReadOptions options, const Loading& loading)
    : input_(std::move(input)), options_(std::move(options)), loading_(loading) {}

std::shared_ptr<const StampedFile> ReadRequest::stamp(const std::filesystem::path& path) {
  std::shared_ptr<const StampedFile>& file = stamped_files_[path.string()];
  if (!file) file = std::make_shared<const StampedFile>(path);
  note_file(path);
  return file;
}

void ReadRequest::note_file(const std::filesystem::path& path) {
  std::error_code ignored;
  files_.insert(std::filesystem::absolute(path, ignored).string());
}

std::optional<std::string> ReadRequest::take(std::string_view flag) {
  taken_.emplace(flag);
  const auto option = options_.find(flag);
  return option == options_.end() ? std::nullopt : std::optional(option->second);
}

void ReadRequest::resolve(std::string_view flag, std::string value) {
  taken_.emplace(flag);
  options_[std::string(flag)] = std::move(value);
}

size_t ReadRequest::choose(std::string_view flag, Alternatives alternatives, size_t usual) {
  make_distinct(alternatives);
  size_t chosen = usual;
  if (const std::optional<std::string> wanted = take(flag)) {
    auto found = std::ranges::find(alternatives, *wanted, &ReadChoice::Alternative::value);
    if (found == alternatives.end()) {
      // The root of a path in HDF5 may be left out.
      found = std::ranges::find(alternatives, "/" + *wanted, &ReadChoice::Alternative::value);
    }
    if (found == alternatives.end()) reject(flag, fmt::format("{} offers {}", input_, listed(alternatives)));
    chosen = static_cast<size_t>(found - alternatives.begin());
  }
  // Quantum ESPRESSO calls every grid of an XSF file so.
  if (flag == "array" && alternatives[chosen].value != "UNKNOWN") array_name_ = alternatives[chosen].value;
  if (alternatives.size() > 1) {
    resolve(flag, alternatives[chosen].value);
    offer({std::string(flag), std::move(alternatives), chosen});
  }
  return chosen;
}

size_t ReadRequest::choose_or_warn(std::string_view flag, Alternatives alternatives, size_t usual,
                                   std::string_view plural, std::vector<std::string>& warnings) {
  const size_t count = alternatives.size();
  const bool is_open = count > 1 && !has(flag);
  const size_t chosen = choose(flag, std::move(alternatives), usual);
  if (is_open) {
    const ReadChoice::Alternative& used = choices_.back().alternatives[chosen];
    warnings.push_back(fmt::format("it holds {} {}; '{}' ({}) is used, and --{} picks another", count, plural,
                                   used.value, used.description, flag));
  }
  return chosen;
}

void ReadRequest::reject(std::string_view flag, std::string_view cause) const {
  const auto option = options_.find(flag);
  throw UsageError(
      fmt::format("--{} {}: {}", flag, in_quotes(option == options_.end() ? "" : option->second), cause));
}

void ReadRequest::reject_unused(std::string_view format) const {
  for (const auto& [flag, value] : options_) {
    if (!was_taken(flag)) reject(flag, fmt::format("it does not apply to {} ({})", input_, format));
  }
}

}  // namespace isolens
