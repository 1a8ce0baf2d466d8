#include "io/readers/opendx.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/os/large_memory.h"
#include "io/components.h"
#include "io/first_views.h"
#include "io/geometry.h"
#include "io/message.h"
#include "io/text.h"
#include "io/text_reader.h"

namespace isolens {
namespace {

constexpr int max_header_lines = 1000;

/// One line of the header, in lower case and without quotes.
class Clause {
 public:
  explicit Clause(Words words) : words_(std::move(words)) {
    for (std::string& word : words_) {
      word = lower_case(word);
      std::erase(word, '"');
    }
  }

  const Words& words() const { return words_; }
  bool has(std::string_view keyword) const { return std::ranges::find(words_, keyword) != words_.end(); }
  /// The words after the keyword.
  Words after(std::string_view keyword) const {
    return has(keyword) ? Words(std::ranges::find(words_, keyword) + 1, words_.end()) : Words();
  }
  std::string value(std::string_view keyword, const std::string& usual) const {
    const Words rest = after(keyword);
    return rest.empty() ? usual : rest.front();
  }

 private:
  Words words_;
};

struct Grid {
  std::vector<uint64_t> counts;
  glm::dmat4 placement{1};
  int deltas = 0;

  void add(const Clause& clause, const TextReader& text) {
    if (clause.has("gridpositions")) {
      counts.clear();
      for (const std::string& word : clause.after("counts")) counts.push_back(text.integer(word, 0, 1e15));
      if (counts.size() < 3) reject_flat_array(counts);
      if (counts.size() > 3) text.reject("a grid of more than three dimensions is not supported");
    } else if (clause.words()[0] == "origin") {
      placement[3] = {text.vector(clause.words(), 1), 1};
    } else if (clause.words()[0] == "delta") {
      if (deltas == 3) text.reject("it has more than three deltas");
      placement[deltas++] = {text.vector(clause.words(), 1), 0};
    }
  }
};

ElementType parse_type(const Clause& clause, const TextReader& text) {
  using enum ElementType::Kind;
  std::string name = clause.value("type", "float");
  const bool is_signed = name == "signed";
  const bool is_unsigned = name == "unsigned";
  if (is_signed || is_unsigned) name = clause.value(name, "");
  if (name == "float") return {real, 4};
  if (name == "double") return {real, 8};
  if (name == "byte") return {is_signed ? signed_integer : unsigned_integer, 1};
  if (is_one_of(name, "short int"))
    return {is_unsigned ? unsigned_integer : signed_integer, name == "int" ? 4U : 2U};
  text.reject(fmt::format("the type {} is not supported", in_quotes(name)));
}

StoredArray describe_array(const Grid& grid, const Clause& clause, const TextReader& text) {
  if (grid.counts.empty())
    text.reject("an array comes before any 'gridpositions'; only regular grids are read");
  if (grid.deltas % 3 != 0) text.reject(fmt::format("the grid has {} deltas, and needs three", grid.deltas));
  if (!clause.has("follows")) text.reject("only an array whose data follow it is read");
  if (clause.has("complex")) text.reject("complex values are not supported");
  const bool is_vector = text.integer(clause.value("rank", "0"), 0, 1) == 1;
  const auto components =
      static_cast<uint64_t>(is_vector ? text.integer(clause.value("shape", "1"), 1, 1024) : 1);
  // z varies fastest.
  StoredArray array{.element = parse_type(clause, text),
                    .sizes = {components, grid.counts[2], grid.counts[1], grid.counts[0]},
                    .spatial_axes = {3, 2, 1}};
  const uint64_t points = checked_size(array) / array.element.size / components;
  const int64_t items = text.integer(clause.value("items", std::to_string(points)), 0, 1e15);
  if (std::cmp_not_equal(items, points))
    text.reject(fmt::format("the array has {} items, and the grid {} points", items, points));
  return array;
}

}  // namespace

bool is_opendx(std::string_view head) {
  return lower_case(head.substr(0, head.find('\0'))).find("gridpositions") != std::string::npos;
}

Volume read_opendx(Source& source, ReadRequest& request) {
  TextReader text(source);
  Grid grid;
  Clause clause({});
  for (int line = 0; clause.value("class", "") != "array"; ++line) {
    if (line == max_header_lines) text.reject("no array has begun in 1000 lines of header");
    clause = Clause(text.words(1, "the array"));
    grid.add(clause, text);
  }
  StoredArray array = describe_array(grid, clause, text);

  Volume volume;
  std::unique_ptr<std::byte[]> bytes;
  if (clause.has("binary") || clause.has("ieee")) {
    array.byte_order = clause.has("msb") ? std::endian::big : std::endian::little;
    const size_t size = checked_size(array);
    source.require(size, "the voxels");
    require_memory(size);
    bytes = os::allocate_large(size);
    source.read_into({bytes.get(), size}, "the voxels", ProgressSpan());
  } else {
    bytes = text.values(array.element, checked_size(array) / array.element.size);
    text.check_values_end(volume.warnings);
  }
  const std::string trailer = lower_case(source.peek(1024));
  if (trailer.find("class array") != std::string::npos) {
    volume.warnings.emplace_back("it holds more than one array, and only the first is read");
  } else {
    source.finish();
  }
  adopt_array(array, std::move(bytes), volume, source.progress());
  place_volume(volume, grid.placement);
  volume.suggested_view = molecular_view;
  choose_component(volume, {.count = array.sizes[0], .prefers_magnitude = true}, request);
  return volume;
}

}  // namespace isolens
