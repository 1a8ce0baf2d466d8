#include "io/decode/text_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/os/large_memory.h"
#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/decode/text_values.h"

namespace isolens {
namespace {

constexpr size_t block_size = 1 << 16;
/// No real file has more white space and comments than this in one run.
constexpr uint64_t max_filler = 4 << 20;
constexpr size_t max_words = 1 << 16;
/// No number takes more text than this, with the space around it.
constexpr size_t max_word_length = 256;
/// The start of a line is enough to tell whether it is a row of numbers.
constexpr size_t examined_line_length = 1024;

bool is_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

/// Fixed columns can leave no space before a minus sign, as in "1.0E-01-2.0E-01". In "1.0-100", which has no
/// second point, the minus belongs to an exponent.
size_t length_of_first_number(std::string_view word) {
  for (size_t i = 1; (i = word.find('-', i)) != std::string_view::npos; ++i) {
    const bool follows_digit = word[i - 1] >= '0' && word[i - 1] <= '9';
    if (follows_digit && word.substr(i, word.find('-', i + 1) - i).find('.') != std::string_view::npos)
      return i;
  }
  return word.size();
}

size_t unsigned_length(std::string_view number) { return number.size() - (number.starts_with('-') ? 1 : 0); }

}  // namespace

TextReader::TextReader(Source& source, std::string_view comment_marks)
    : source_(&source), comment_marks_(comment_marks) {
  counted_bytes_ = source.skip_byte_order_mark();
}

void TextReader::advance(std::string_view text) {
  line_feeds_ += static_cast<uint64_t>(std::ranges::count(text, '\n'));
  line_ = line_feeds_ + 1;
  counted_bytes_ += source_->skip_up_to(text.size());
}

std::optional<std::string> TextReader::line() {
  const uint64_t start = source_->position();
  std::optional<std::string> text = source_->read_line();
  counted_bytes_ += source_->position() - start;
  if (text) line_ = ++line_feeds_;
  if (text && std::ranges::count(*text, '\r') > 2 && source_->peek(1).empty()) {
    throw BadData("its lines end in CR alone; save it with LF or CRLF");
  }
  return text;
}

bool TextReader::skip_filler() {
  for (const uint64_t start = source_->position(); source_->position() - start < max_filler;) {
    const std::string_view text = source_->peek(max_word_length);
    if (text.empty()) return false;
    if (is_comment(text[0])) {
      line();
    } else if (is_space(text[0])) {
      advance(text.substr(0, text.find_first_not_of(white_space)));
    } else {
      return true;
    }
  }
  reject("blank lines and comments are past the limit of 4 MiB in a row");
}

Words TextReader::words() {
  if (!skip_filler()) return {};
  const std::string text = line().value_or("");
  Words found;
  for (const std::string_view word : split_words(std::string_view(text).substr(0, max_words))) {
    if (is_comment(word[0])) break;
    found.emplace_back(word);
  }
  return found;
}

Words TextReader::words(size_t count, std::string_view what) {
  Words found = words();
  if (found.empty()) refuse("the file is truncated: it ends before {}", what);
  if (found.size() < count) reject(fmt::format("{} needs {} words, and has {}", what, count, found.size()));
  return found;
}

std::string TextReader::peek_word() {
  if (!skip_filler()) return "";
  const std::string_view text = source_->peek(max_word_length);
  return std::string(text.substr(0, text.find_first_of(white_space)));
}

template <class Use>
void TextReader::for_each_value(uint64_t count, ProgressSpan span, Use use) {
  const uint64_t start = source_->position();
  size_t previous_length = 0;
  for (uint64_t done = 0; done < count;) {
    if (!skip_filler()) refuse("the file is truncated: it has {} of the {} values", done, count);
    // Without a limit, a small gzip file of spaces would take minutes.
    if (source_->position() - start > max_filler + max_word_length * done)
      reject("there is far more text than values");
    const std::string_view text = source_->peek(block_size);
    size_t place = 0;
    while (done < count && place < text.size() && !is_comment(text[place])) {
      const std::string_view rest = text.substr(place);
      std::string_view word(rest.begin(), std::ranges::find_if(rest, is_space));
      // A full block may end in the middle of a word.
      if (word.size() == rest.size() && text.size() == block_size && place > 0) break;
      // XML's next tag may follow the last value at once.
      if (done + 1 == count) word = word.substr(0, word.find('<'));
      if (!use(word, done)) {
        word = word.substr(0, length_of_first_number(word));
        if (!use(word, done)) {
          const std::string shown = in_quotes(word);
          advance(text.substr(0, place));
          reject(fmt::format("value {} of {}, {}, is not a number of the header's type", done + 1, count,
                             shown));
        }
      }
      last_value_is_short_ = word.size() == rest.size() && unsigned_length(word) < previous_length;
      previous_length = unsigned_length(word);
      place += word.size();
      ++done;
      while (done < count && place < text.size() && is_space(text[place])) ++place;
    }
    advance(text.substr(0, place));
    source_->progress().report(span.at(done, count));
  }
}

void TextReader::values(ElementType element, std::span<std::byte> voxels, ProgressSpan span) {
  const StoreWord store = word_storer(element);
  for_each_value(voxels.size() / element.size, span, [&](std::string_view word, uint64_t index) {
    return store(word, &voxels[index * element.size]);
  });
}

void TextReader::skip_values(uint64_t count) {
  const double fraction = source_->progress().fraction();
  for_each_value(count, {fraction, fraction},
                 [](std::string_view /*word*/, uint64_t /*index*/) { return true; });
}

std::unique_ptr<std::byte[]> TextReader::values(ElementType element, uint64_t count, ProgressSpan span) {
  if (count > source_->max_remaining())
    refuse("the file is truncated: it is too short to hold {} values", count);
  require_memory(count * element.size);
  auto voxels = os::allocate_large(count * element.size);
  values(element, {voxels.get(), count * element.size}, span);
  return voxels;
}

void TextReader::check_values_end(std::vector<std::string>& warnings) {
  if (last_value_is_short_)
    warnings.emplace_back("it ends within a line, so its last value may be cut short");
  const std::string word = peek_word();
  if (to_number<double>(word))
    reject(fmt::format("{} follows the values that its header declares", in_quotes(word)));
}

double TextReader::real(std::string_view word) const {
  const std::optional<double> value = to_number<double>(word);
  if (!value || !std::isfinite(*value)) reject(in_quotes(word) + " is not a number");
  return *value;
}

int64_t TextReader::integer(std::string_view word, int64_t min, int64_t max) const {
  const double value = to_number<double>(word).value_or(0.5);
  if (value != std::floor(value) || value < static_cast<double>(min) || value > static_cast<double>(max)) {
    reject(fmt::format("{} is not a whole number from {} to {}", in_quotes(word), min, max));
  }
  return static_cast<int64_t>(value);
}

glm::dvec3 TextReader::vector(const Words& words, size_t first) const {
  if (words.size() < first + 3) reject("three numbers are needed");
  return {real(words[first]), real(words[first + 1]), real(words[first + 2])};
}

void TextReader::reject(std::string_view cause) const {
  if (counted_bytes_ == source_->position()) refuse("line {}: {}", line_, cause);
  refuse("near byte {}: {}", source_->position(), cause);
}

bool is_row_of_numbers(std::string_view line, size_t least, size_t most) {
  const std::vector<std::string_view> words = split_words(line.substr(0, examined_line_length));
  const auto numbers = static_cast<size_t>(
      std::ranges::find_if(words, [](std::string_view word) { return !to_number<double>(word); }) -
      words.begin());
  return numbers >= least && numbers <= most;
}

}  // namespace isolens
