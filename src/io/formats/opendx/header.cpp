#include "io/formats/opendx/header.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "io/decode/message.h"
#include "io/decode/text.h"

namespace isolens {
namespace {

constexpr int max_words = 1 << 18;
constexpr int64_t max_count = int64_t{1} << 44;
constexpr int64_t max_components = 1024;
/// Items of a higher rank than a matrix are unheard of.
constexpr int64_t max_item_rank = 10;

/// Gives the header's words in lower case, wherever its lines end. A quoted string is one word, without its
/// quotes.
class Tokens {
 public:
  explicit Tokens(TextReader& text) : text_(text) {}

  bool is_at_line_end() const { return line_.empty(); }
  /// Returns an empty word at the end of the file.
  std::string peek() {
    if (line_.empty()) read_line();
    return line_.empty() ? "" : line_.front();
  }
  std::string next() {
    std::string word = peek();
    if (!line_.empty()) line_.pop_front();
    return word;
  }
  bool skip(std::string_view word) { return peek() == word && !next().empty(); }
  bool has_number() { return to_number<double>(peek()).has_value(); }
  uint64_t count(int64_t min, int64_t max) { return static_cast<uint64_t>(text_.integer(next(), min, max)); }
  glm::dvec3 vector() { return text_.vector({next(), next(), next()}, 0); }

 private:
  void read_line() {
    bool is_quoted = false;
    for (const std::string& word : text_.words()) {
      if (++words_ > max_words)
        text_.reject(fmt::format("its header is past the limit of {} words", max_words));
      std::string bare = lower_case(word);
      const size_t quotes = std::erase(bare, '"');
      if (is_quoted) {
        line_.back() += " " + bare;
      } else {
        line_.push_back(bare.empty() ? word : bare);
      }
      if (quotes % 2 == 1) is_quoted = !is_quoted;
    }
  }

  TextReader& text_;
  std::deque<std::string> line_;
  int words_ = 0;
};

/// Returns false if the word says nothing of the encoding.
bool set_encoding(std::string_view word, DxEncoding& encoding) {
  if (is_one_of(word, "msb lsb")) {
    encoding.byte_order = word == "msb" ? std::endian::big : std::endian::little;
  } else if (is_one_of(word, "binary ieee text ascii")) {
    encoding.is_binary = is_one_of(word, "binary ieee");
  } else {
    return false;
  }
  return true;
}

class Parser {
 public:
  Parser(Source& source, TextReader& text) : source_(source), text_(text), tokens_(text) {}

  DxHeader parse() {
    std::string word = tokens_.next();
    for (; !word.empty() && word != "end"; word = tokens_.next()) {
      if (word != "object") {
        read_clause(word);
      } else if (read_object()) {
        break;
      }
    }
    if (!has_array_) throw BadData("the file is truncated: it ends before the array");
    if (header_.counts.empty())
      throw BadData("it has no 'gridpositions': it is truncated, or its grid is not regular");
    if (deltas_ % 3 != 0) refuse("its grid has {} deltas, and needs three", deltas_);
    if (word.empty() && deltas_ == 0)
      throw BadData("the file is truncated: it ends before the deltas of its grid");
    if (header_.is_in_data_section) {
      if (word.empty()) throw BadData("the file is truncated: it ends before its data section");
      header_.array.offset += source_.position();
    }
    return header_;
  }

 private:
  void read_clause(const std::string& word) {
    if (word == "origin" && is_in_grid_) {
      header_.placement[3] = {tokens_.vector(), 1};
    } else if (word == "delta" && is_in_grid_) {
      if (deltas_ == 3) text_.reject("it has more than three deltas");
      header_.placement[deltas_++] = {tokens_.vector(), 0};
    } else if (word == "data" && tokens_.skip("mode")) {
      while (set_encoding(tokens_.peek(), mode_)) tokens_.next();
    } else if (is_one_of(word, "attribute component member string")) {
      // A name follows, and it may be any word.
      tokens_.next();
    }
  }

  /// Returns true when the grid is known and the values come next.
  bool read_object() {
    tokens_.next();
    tokens_.skip("class");
    const std::string kind = tokens_.next();
    if (kind != "gridconnections") is_in_grid_ = false;
    if (kind == "gridpositions") read_grid();
    if (kind != "array") return false;
    DxArray array{.encoding = mode_};
    const bool follows = read_array(array);
    header_.has_more_arrays = has_array_;
    if (!std::exchange(has_array_, true)) {
      header_.array = array;
      header_.is_in_data_section = !follows;
      if (follows && !header_.counts.empty()) return true;
    }
    if (follows) skip_values(array);
    return false;
  }

  void read_grid() {
    if (!header_.counts.empty()) {
      if (!has_array_) text_.reject("two grids come before any array, and only one is supported");
      return;
    }
    is_in_grid_ = true;
    tokens_.skip("counts");
    while (tokens_.has_number()) header_.counts.push_back(tokens_.count(0, max_count));
    if (tokens_.peek().empty()) throw BadData("the file is truncated: it ends in its grid");
    if (header_.counts.size() < 3) reject_flat_array(header_.counts);
    if (header_.counts.size() > 3) text_.reject("a grid of more than three dimensions is not supported");
  }

  ElementType read_type() {
    using enum ElementType::Kind;
    std::string name = tokens_.next();
    if (is_one_of(name, "signed unsigned")) name += " " + tokens_.next();
    const bool is_signed = name.starts_with("signed ");
    const bool is_unsigned = name.starts_with("unsigned ");
    if (is_signed || is_unsigned) name.erase(0, name.find(' ') + 1);
    const ElementType::Kind kind = is_unsigned ? unsigned_integer : signed_integer;
    if (name == "float") return {real, 4};
    if (name == "double") return {real, 8};
    if (is_one_of(name, "byte char")) return {is_signed ? signed_integer : unsigned_integer, 1};
    if (name == "short") return {kind, 2};
    if (name == "int") return {kind, 4};
    if (name == "hyper") return {kind, 8};
    text_.reject(fmt::format("the type {} is not supported", in_quotes(name)));
  }

  /// Returns whether its values follow the line, and do not lie in the data section.
  bool read_array(DxArray& array) {
    bool is_scalar = false;
    bool sets_mode = false;
    std::string word = tokens_.next();
    for (; word != "follows" && !to_number<double>(word); word = tokens_.next()) {
      if (word.empty()) throw BadData("the file is truncated: it ends before the array's values");
      if (word == "file") text_.reject("values in another file are not supported");
      if (word == "complex") text_.reject("complex values are not supported");
      if (word == "type") array.element = read_type();
      if (word == "items") array.items = tokens_.count(0, max_count);
      if (word == "rank") is_scalar = tokens_.count(0, max_item_rank) == 0;
      if (word == "shape") array.components = read_shape();
      sets_mode = sets_mode || word == "mode";
      set_encoding(word, array.encoding);
    }
    const bool follows = word == "follows";
    while (follows && !tokens_.is_at_line_end()) set_encoding(tokens_.next(), array.encoding);
    array.offset = follows ? source_.position() : static_cast<uint64_t>(text_.integer(word, 0, max_count));
    if (is_scalar) array.components = 1;
    if (sets_mode) mode_ = array.encoding;
    return follows;
  }

  uint64_t read_shape() {
    uint64_t components = 1;
    while (tokens_.has_number())
      components *= tokens_.count(1, max_components / static_cast<int64_t>(components));
    return components;
  }

  void skip_values(const DxArray& array) {
    if (!array.items) text_.reject("the array does not count its items");
    if (array.encoding.is_binary)
      return source_.skip(*array.items * array.components * array.element.size, "an array");
    text_.skip_values(*array.items * array.components);
    std::vector<std::string> unused;
    text_.check_values_end(unused);
  }

  Source& source_;
  TextReader& text_;
  Tokens tokens_;
  DxHeader header_;
  DxEncoding mode_;
  bool has_array_ = false;
  bool is_in_grid_ = false;
  int deltas_ = 0;
};

}  // namespace

DxHeader read_opendx_header(Source& source, TextReader& text) { return Parser(source, text).parse(); }

}  // namespace isolens
