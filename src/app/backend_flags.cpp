#include "app/backend_flags.h"

#include <array>
#include <climits>
#include <cmath>

#include "io/decode/text.h"
#include "scene/fields/field_values.h"

namespace isolens::app {
namespace {

constexpr int max_threads = 4096;

size_t parse_memory_size(const std::string& text) {
  constexpr std::string_view units = "KkMmGg";
  constexpr double largest = 0x1p62;
  const size_t unit = text.empty() ? std::string_view::npos : units.find(text.back());
  const bool has_unit = unit != std::string_view::npos;
  const double count = to_number<double>(text.substr(0, text.size() - (has_unit ? 1 : 0))).value_or(0);
  const double bytes = has_unit ? std::ldexp(count, 10 * static_cast<int>(unit / 2 + 1)) : count;
  if (bytes >= 1 && bytes <= largest) return static_cast<size_t>(bytes);
  reject_value({.name = "memory-limit"}, text, "a number of bytes, or one with K, M or G, as in 512M");
}

}  // namespace

std::span<const Flag> backend_flags() {
  static const std::string kinds = enum_form<BackendChoice::Kind>();
  static const auto flags = std::to_array<Flag>({
      {"backend", kinds, "Where the kernels run. cuda fails rather than falls back."},
      {"device", "N", "Which GPU, counted from 0 as CUDA does. It fails rather than falls back."},
      {"threads", "N", "The most threads that work at once; by default one for each core."},
      {"memory-limit", "SIZE", "The most memory that the back end allocates: bytes, or with K, M or G."},
  });
  return flags;
}

void set_backend_flag(BackendChoice& choice, std::string_view name, const std::string& text) {
  if (name == "backend") choice.kind = to_enum<BackendChoice::Kind>({.name = name}, text);
  if (name == "device") choice.device = to_whole_number({.name = name, .min = 0, .max = INT_MAX}, text);
  if (name == "threads") choice.threads = to_whole_number({.name = name, .min = 1, .max = max_threads}, text);
  if (name == "memory-limit") choice.memory_limit = parse_memory_size(text);
}

}  // namespace isolens::app
