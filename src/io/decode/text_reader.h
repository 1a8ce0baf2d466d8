// Reads the lines and words of a text format. Failures throw BadData, and name the line.
#pragma once

#include <glm/vec3.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/decode/stored_array.h"
#include "io/streams/source.h"

namespace isolens {

using Words = std::vector<std::string>;

class TextReader {
 public:
  /// Skips a byte-order mark. Each of `comment_marks` starts a comment that runs to the end of its line.
  explicit TextReader(Source& source, std::string_view comment_marks = "#");

  /// Returns the next line as it stands, comments included, or nothing at the end.
  std::optional<std::string> line();
  /// Returns the words of the next line that has any, or none at the end.
  Words words();
  /// Does the same, but the line must be there with at least `count` words. `what` names it for the message.
  Words words(size_t count, std::string_view what);
  /// Returns the first word that `words` would give, which stays unread.
  std::string peek_word();

  /// Exactly fills `voxels`, and stops right after the last number.
  void values(ElementType element, std::span<std::byte> voxels, ProgressSpan span);
  void skip_values(uint64_t count);
  /// Reads a whole array into new memory, once the file is known to be long enough.
  std::unique_ptr<std::byte[]> values(ElementType element, uint64_t count, ProgressSpan span = {});
  /// Call this after the last values. It refuses a further number, and warns if the last one looks cut off.
  void check_values_end(std::vector<std::string>& warnings);

  double real(std::string_view word) const;
  int64_t integer(std::string_view word, int64_t min, int64_t max) const;
  /// Reads three words from `first` on.
  glm::dvec3 vector(const Words& words, size_t first) const;
  [[noreturn]] void reject(std::string_view cause) const;

 private:
  void advance(std::string_view text);
  bool is_comment(char letter) const { return comment_marks_.find(letter) != std::string_view::npos; }
  /// Moves to the next word, and returns false at the end.
  bool skip_filler();
  template <class Use>
  void for_each_value(uint64_t count, ProgressSpan span, Use use);

  Source* source_;
  std::string_view comment_marks_;
  /// Lines can be counted only while all bytes pass through here.
  uint64_t counted_bytes_ = 0;
  uint64_t line_feeds_ = 0;
  /// This is the number of the line that was last read from.
  uint64_t line_ = 1;
  bool last_value_is_short_ = false;
};

/// Tells whether the line starts with between `least` and `most` numbers, and has no more.
bool is_row_of_numbers(std::string_view line, size_t least, size_t most);

}  // namespace isolens
