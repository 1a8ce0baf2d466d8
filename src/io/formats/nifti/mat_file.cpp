#include "io/formats/nifti/mat_file.h"

#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <memory>
#include <new>
#include <string>
#include <utility>

#include "io/decode/byte_order.h"
#include "io/decode/element_types.h"
#include "io/decode/message.h"
#include "io/streams/decompressor.h"

namespace isolens {
namespace {

/// This holds 8,192 matrices of 4 x 4 doubles. A compressed variable that is larger is passed over.
constexpr size_t max_inflated_size = 1 << 20;
/// It bounds the time that inflating takes. SPM writes two variables.
constexpr int max_variables = 256;

/// These are the types of level 5's elements, under the specification's names.
enum MiType : uint8_t {
  mi_int8 = 1,
  mi_uint8 = 2,
  mi_int16 = 3,
  mi_uint16 = 4,
  mi_int32 = 5,
  mi_uint32 = 6,
  mi_single = 7,
  mi_double = 9,
  mi_matrix = 14,
  mi_compressed = 15,
};

struct Element {
  uint32_t type;
  std::string_view bytes;
};

class Cursor {
 public:
  Cursor(std::string_view bytes, std::endian order) : rest_(bytes), order_(order) {}

  bool is_at_end() const { return rest_.empty(); }

  std::string_view take(uint64_t size) {
    if (size > rest_.size()) throw BadData("it is truncated or corrupt");
    const std::string_view bytes = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return bytes;
  }
  uint32_t word() { return load_number<uint32_t>(take(sizeof(uint32_t)), order_); }

  /// An element of up to four bytes may share its tag's eight. All but compressed ones are padded to eight.
  Element element() {
    constexpr size_t alignment = 8;
    const uint32_t first = word();
    if (const uint32_t size = first >> 16)
      return {first & UINT16_MAX, take(sizeof(uint32_t)).substr(0, size)};
    const Element whole{first, take(word())};
    if (first != mi_compressed)
      take(std::min(rest_.size(), (alignment - whole.bytes.size() % alignment) % alignment));
    return whole;
  }

 private:
  std::string_view rest_;
  std::endian order_;
};

/// MATLAB stores doubles in the narrowest type that holds them all.
std::vector<double> numbers_in(const Element& element, std::endian order) {
  static constexpr auto names = std::to_array<std::pair<MiType, std::string_view>>({{mi_int8, "int8"},
                                                                                    {mi_uint8, "uint8"},
                                                                                    {mi_int16, "int16"},
                                                                                    {mi_uint16, "uint16"},
                                                                                    {mi_int32, "int32"},
                                                                                    {mi_uint32, "uint32"},
                                                                                    {mi_single, "float32"},
                                                                                    {mi_double, "float64"}});
  for (const auto& [type, name] : names) {
    if (type == element.type)
      return to_doubles(std::as_bytes(std::span(element.bytes)), *find_element_type(name), order);
  }
  refuse("its numbers are of type {}, which is not supported", element.type);
}

std::optional<MatArray> find_in_level_4(std::string_view file, std::string_view name) {
  struct Precision {
    MiType type;
    size_t size;
  };
  constexpr auto precisions = std::to_array<Precision>(
      {{mi_double, 8}, {mi_single, 4}, {mi_int32, 4}, {mi_int16, 2}, {mi_uint16, 2}, {mi_uint8, 1}});
  // The decimal digits of a variable's first word are its byte order, a zero, its precision and its kind.
  constexpr uint32_t big_endian_code = 1000;
  const std::endian order = load_number<uint32_t>(file, std::endian::little) < big_endian_code
                                ? std::endian::little
                                : std::endian::big;
  for (Cursor cursor(file, order); !cursor.is_at_end();) {
    const uint32_t code = cursor.word() - (order == std::endian::big ? big_endian_code : 0);
    if (code / 10 >= precisions.size()) throw BadData("it is not a binary MATLAB file");
    const Precision precision = precisions[code / 10];
    MatArray array{.rows = cursor.word(), .columns = cursor.word()};
    const bool is_complex = cursor.word() != 0;
    const std::string_view own_name = cursor.take(cursor.word());
    const size_t size = std::min<uint64_t>(array.rows * array.columns, file.size()) * precision.size;
    const std::string_view bytes = cursor.take(is_complex ? 2 * size : size);
    if (own_name.substr(0, own_name.find('\0')) != name || is_complex || code % 10 != 0) continue;
    array.values = numbers_in({precision.type, bytes}, order);
    return array;
  }
  return std::nullopt;
}

/// Returns nothing if the variable is too large to be of use.
std::string inflate_variable(std::string_view packed) {
  std::string bytes(max_inflated_size, '\0');
  size_t size = 0;
  const libdeflate_result result = libdeflate_zlib_decompress(
      new_decompressor().get(), packed.data(), packed.size(), bytes.data(), bytes.size(), &size);
  if (result == LIBDEFLATE_INSUFFICIENT_SPACE) return "";
  if (result != LIBDEFLATE_SUCCESS) throw BadData("one of its compressed variables is corrupt");
  bytes.resize(size);
  return bytes;
}

std::optional<MatArray> read_matrix(std::string_view bytes, std::endian order, std::string_view name) {
  constexpr uint32_t double_class = 6;
  constexpr uint32_t uint32_class = 13;
  constexpr uint32_t complex_flag = 0x800;
  Cursor cursor(bytes, order);
  const uint32_t flags = Cursor(cursor.element().bytes, order).word();
  const uint32_t array_class = flags & UINT8_MAX;
  if (array_class < double_class || array_class > uint32_class || (flags & complex_flag) != 0)
    return std::nullopt;
  Cursor sizes(cursor.element().bytes, order);
  if (cursor.element().bytes != name) return std::nullopt;
  return MatArray{sizes.word(), sizes.word(), numbers_in(cursor.element(), order)};
}

std::optional<MatArray> find_in_level_5(std::string_view file, std::string_view name) {
  constexpr size_t header_size = 128;
  constexpr uint16_t level_5_version = 0x100;
  // The header ends with a version, and two letters that show the byte order.
  const std::string_view ending = file.size() < header_size ? "" : file.substr(header_size - 4, 4);
  if (!ending.ends_with("IM") && !ending.ends_with("MI")) throw BadData("it is not a binary MATLAB file");
  const std::endian order = ending.ends_with("IM") ? std::endian::little : std::endian::big;
  if (load_number<uint16_t>(ending, order) != level_5_version)
    throw BadData("it is of MATLAB's version 7.3; save it again with -v7");
  Cursor cursor(file.substr(header_size), order);
  for (int count = 0; !cursor.is_at_end(); ++count) {
    if (count == max_variables) refuse("it is past the limit of {} variables", max_variables);
    Element variable = cursor.element();
    const std::string inflated = variable.type == mi_compressed ? inflate_variable(variable.bytes) : "";
    if (!inflated.empty()) variable = Cursor(inflated, order).element();
    if (variable.type != mi_matrix || variable.bytes.empty()) continue;
    if (std::optional<MatArray> array = read_matrix(variable.bytes, order, name)) return array;
  }
  return std::nullopt;
}

}  // namespace

std::optional<MatArray> find_mat_array(std::string_view file, std::string_view name) {
  // Level 5 starts with text, and level 4 with a small number.
  const bool is_level_4 = file.substr(0, sizeof(uint32_t)).find('\0') != std::string_view::npos;
  return is_level_4 ? find_in_level_4(file, name) : find_in_level_5(file, name);
}

}  // namespace isolens
