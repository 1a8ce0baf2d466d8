#include "io/decode/text_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "io/decode/element_types.h"
#include "io/decode/message.h"
#include "io/decode/text.h"

namespace isolens {
namespace {

constexpr size_t values_block_size = 1 << 16;
/// No real file takes more text than this for each value, beyond some white space around them all.
constexpr uint64_t max_text_per_value = 256;
constexpr uint64_t max_values_filler = 1 << 20;
constexpr std::string_view separators = " \t\r\n\v\f,";

template <class Number>
bool store(std::string_view word, std::byte* destination) {
  Number value{};
  if constexpr (std::is_floating_point_v<Number>) {
    const std::optional<double> real = to_number<double>(word);
    if (!real) return false;
    value = static_cast<Number>(*real);
    if (std::isinf(value) && !std::isinf(*real)) return false;
  } else if (const auto whole = to_number<int64_t>(word); whole && std::in_range<Number>(*whole)) {
    value = static_cast<Number>(*whole);
  } else {
    // Whole numbers also come as 12.0 or 1.2e+01.
    const std::optional<double> real = to_number<double>(word);
    using Limits = std::numeric_limits<Number>;
    if (!real || *real != std::floor(*real) || *real < static_cast<double>(Limits::min()) ||
        *real >= std::ldexp(1.0, Limits::digits)) {
      return false;
    }
    value = static_cast<Number>(*real);
  }
  std::memcpy(destination, &value, sizeof(value));
  return true;
}

/// Calls `use` with the rest of the source, block by block, once a byte-order mark is skipped. It returns how
/// much of the block it used.
template <class Use>
void for_each_block(Source& source, uint64_t values, Use use) {
  source.skip_byte_order_mark();
  // Without a limit, a small gzip file of spaces would take minutes.
  const uint64_t limit = source.position() + max_values_filler + max_text_per_value * values;
  while (!source.peek(1).empty()) {
    if (source.position() > limit) throw BadData("its text is far longer than its header's sizes explain");
    source.skip_up_to(use(source.peek(values_block_size)));
  }
}

}  // namespace

StoreWord word_storer(ElementType element) {
  if (element.kind == ElementType::Kind::real && element.size == 2)
    throw BadData("f16 is not read from text");
  return with_element_type(element, []<class Number>(Number) -> StoreWord { return store<Number>; });
}

void read_decimal_values(Source& source, ElementType element, std::span<std::byte> voxels,
                         ProgressSpan span) {
  const StoreWord store_word = word_storer(element);
  const size_t count = voxels.size() / element.size;
  size_t done = 0;
  for_each_block(source, count, [&](std::string_view text) {
    // A full block may end in the middle of a word.
    const size_t last_separator = text.find_last_of(separators);
    if (text.size() == values_block_size && last_separator != std::string_view::npos) {
      text = text.substr(0, last_separator + 1);
    }
    for (const std::string_view word : split_words(text, separators)) {
      if (done == count) {
        refuse("{} follows the {} values that its header declares{}", in_quotes(word), count,
               text.find(',') != std::string_view::npos ? "; decimals need a point" : "");
      }
      if (!store_word(word, &voxels[done++ * element.size])) {
        throw BadData(
            fmt::format("value {}, {}, is not a number of the header's type", done, in_quotes(word)));
      }
    }
    source.progress().report(span.at(done, count));
    return text.size();
  });
  if (done < count) refuse("the file is truncated: it has {} of the {} values", done, count);
}

void read_hex_bytes(Source& source, std::span<std::byte> voxels, ProgressSpan span) {
  const size_t count = 2 * voxels.size();
  size_t done = 0;
  unsigned byte = 0;
  for_each_block(source, count, [&](std::string_view text) {
    for (const char letter : lower_case(text)) {
      const size_t digit = std::string_view("0123456789abcdef").find(letter);
      if (digit == std::string_view::npos) {
        if (white_space.find(letter) != std::string_view::npos) continue;
        refuse("{} after {} digits is not hexadecimal", in_quotes({&letter, 1}), done);
      }
      if (done == count) refuse("it has more than the {} digits that its header declares", count);
      byte = byte << 4 | static_cast<unsigned>(digit);
      voxels[done++ / 2] = static_cast<std::byte>(byte & 0xff);
    }
    source.progress().report(span.at(done, count));
    return text.size();
  });
  if (done < count) refuse("the file is truncated: it has {} of the {} digits", done, count);
}

}  // namespace isolens
