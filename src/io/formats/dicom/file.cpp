#include "io/formats/dicom/file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "io/decode/byte_order.h"
#include "io/decode/message.h"
#include "io/decode/text.h"

namespace isolens {
namespace {

using namespace std::string_view_literals;
using enum DicomTag;

constexpr size_t preamble_size = 128;
constexpr uint32_t undefined_length = 0xffffffff;
constexpr uint32_t item_tag = 0xfffee000;
constexpr uint32_t item_end_tag = 0xfffee00d;
constexpr uint32_t sequence_end_tag = 0xfffee0dd;
constexpr uint32_t shared_groups_tag = 0x52009229;
constexpr uint32_t frame_groups_tag = 0x52009230;
constexpr uint32_t detectors_tag = 0x00540022;
constexpr uint32_t pixels_tag = 0x7fe00010;
constexpr std::array<uint32_t, 2> real_pixels_tags{0x7fe00008, 0x7fe00009};
constexpr auto mappings_tag = static_cast<uint32_t>(mappings);
constexpr std::array outer_sequence_tags{shared_groups_tag, frame_groups_tag, detectors_tag, mappings_tag};
/// Cardiac synchronization, frame content, plane position, plane orientation, pixel measures and pixel value
/// transformation.
constexpr std::array<uint32_t, 7> functional_group_tags{0x00189118, 0x00209111, 0x00209113,  0x00209116,
                                                        0x00289110, 0x00289145, mappings_tag};

constexpr std::array short_tags{samples_per_pixel, planar_configuration, rows,     columns,
                                bits_allocated,    bits_stored,          high_bit, pixel_representation,
                                slice_vector,      image_index};
constexpr std::array long_tags{temporal_index, dimension_indices};
constexpr std::array double_tags{trigger_delay, mapping_intercept, mapping_slope};
constexpr std::array text_tags{storage_class,   transfer_syntax,    image_type,       instance_uid,
                               modality,        series_description, slice_thickness,  echo_number,
                               slice_spacing,   series_uid,         series_number,    acquisition_number,
                               instance_number, position,           orientation,      temporal_position,
                               photometric,     frame_count,        pixel_spacing,    rescale_intercept,
                               rescale_slope,   frame_offsets,      dose_scaling,     frame_time,
                               trigger_time,    acquisition_date,   acquisition_time, mapping_label};

constexpr int max_depth = 32;
constexpr uint64_t max_elements = 1 << 23;
constexpr size_t max_items = 1 << 18;
constexpr uint64_t max_kept_size = 64 << 20;
constexpr uint32_t max_value_size = 1 << 20;
constexpr uint64_t max_inflated_header = 256 << 20;

template <class Tags, class Tag>
bool is_among(const Tags& tags, const Tag& tag) {
  return std::ranges::find(tags, tag) != tags.end();
}

bool has_preamble(std::string_view head) {
  return head.size() > preamble_size && head.substr(preamble_size, 4) == "DICM";
}

bool has_explicit_type(std::string_view element) {
  const auto is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  return element.size() >= 6 && is_capital(element[4]) && is_capital(element[5]);
}

std::string tag_text(uint32_t tag) { return fmt::format("({:04X},{:04X})", tag >> 16, tag & 0xffff); }

template <class Number>
std::string numbers_as_text(std::string_view bytes, std::endian order) {
  std::string text;
  for (; bytes.size() >= sizeof(Number); bytes.remove_prefix(sizeof(Number)))
    text += fmt::format("{} ", load_number<Number>(bytes, order));
  return text;
}

struct Syntax {
  bool is_explicit = true;
  std::endian order = std::endian::little;
};

struct Element {
  uint32_t tag = 0;
  /// Empty where it is implicit.
  std::string type;
  uint32_t length = 0;
};

class Parser {
 public:
  Parser(DicomFile& file, Progress& progress) : file_(file), source_(file.open(progress)) {}

  void parse() {
    if (has_preamble(source_.peek(preamble_size + 4))) source_.skip_up_to(preamble_size + 4);
    while (source_.peek(2) == "\2\0"sv) {
      const Syntax syntax{has_explicit_type(source_.peek(6))};
      read_value(read_element(syntax), syntax, &file_.attributes, 0);
    }
    const std::string_view uid = file_.text(transfer_syntax);
    if (uid == "1.2.840.10008.1.2.1.99") {
      file_.deflated_from = source_.position();
      source_.start_gzip(Wrapping::none);
    }
    if (uid == "1.2.840.10008.1.2.2" || (uid.empty() && source_.peek(2) == "\0\10"sv))
      file_.byte_order = std::endian::big;
    // Some writers name one syntax and use the other.
    const Syntax syntax{has_explicit_type(source_.peek(6)), file_.byte_order};
    do {
      const Element element = read_element(syntax);
      if (element.tag == pixels_tag || is_among(real_pixels_tags, element.tag))
        return read_pixels(element, syntax);
      read_value(element, syntax, &file_.attributes, 0);
    } while (!source_.peek(1).empty());
  }

 private:
  Element read_element(Syntax syntax) {
    if (++elements_ > max_elements) refuse("it is past the limit of {} elements", max_elements);
    const std::string_view bytes = source_.peek(12);
    if (bytes.size() < 8)
      refuse("the file is truncated: it ends in the element at byte {}", source_.position());
    const auto word = [&](size_t offset) -> uint32_t {
      return load_number<uint16_t>(bytes.substr(offset), syntax.order);
    };
    Element element{.tag = word(0) << 16 | word(2),
                    .length = load_number<uint32_t>(bytes.substr(4), syntax.order)};
    if (bytes.starts_with("\0\0\0\0\0\0\0\0"sv))
      refuse("it is corrupt: there are zeros in place of an element at byte {}", source_.position());
    size_t size = 8;
    if (syntax.is_explicit && word(0) != item_tag >> 16) {
      if (!has_explicit_type(bytes))
        refuse("it is corrupt: the element at byte {} has no type", source_.position());
      element.type = bytes.substr(4, 2);
      const bool is_long =
          element.type[0] == 'O' ||
          is_among(std::array{"SQ"sv, "SV"sv, "UC"sv, "UN"sv, "UR"sv, "UT"sv, "UV"sv}, element.type);
      element.length = is_long ? load_number<uint32_t>(bytes.substr(8), syntax.order) : word(6);
      if (is_long) size = 12;
    }
    source_.skip(size, "an element's header");
    return element;
  }

  bool is_wanted(DicomTag tag, const DicomAttributes& attributes) const {
    if (attributes.contains(tag)) return false;
    if (tag == siemens_image_header) return file_.text(image_type).find("MOSAIC") != std::string_view::npos;
    return is_among(text_tags, tag) || is_among(short_tags, tag) || is_among(long_tags, tag) ||
           is_among(double_tags, tag);
  }

  /// Nothing is kept when `kept` is null.
  void read_value(const Element& element, Syntax syntax, DicomAttributes* kept, int depth) {
    const auto tag = static_cast<DicomTag>(element.tag);
    if (kept != nullptr && tag == modality_table && element.length > 0) (*kept)[tag] = "present";
    const bool is_wanted_sequence =
        kept != nullptr && (depth == 0 ? is_among(outer_sequence_tags, element.tag)
                                       : is_among(functional_group_tags, element.tag));
    if (is_wanted_sequence || element.length == undefined_length) {
      read_items(element, element.type == "UN" ? Syntax{.is_explicit = false} : syntax,
                 is_wanted_sequence ? kept : nullptr, depth + 1);
    } else if (kept != nullptr && element.length > 0 && element.length <= max_value_size &&
               is_wanted(tag, *kept)) {
      kept_size_ += element.length + 100;
      if (kept_size_ > max_kept_size) throw BadData("its attributes are past the limit of 64 MiB");
      std::string value = source_.read_text(element.length, "element " + tag_text(element.tag));
      if (is_among(short_tags, tag)) value = numbers_as_text<uint16_t>(value, syntax.order);
      if (is_among(long_tags, tag)) value = numbers_as_text<uint32_t>(value, syntax.order);
      if (is_among(double_tags, tag)) value = numbers_as_text<double>(value, syntax.order);
      (*kept)[tag] = std::move(value);
    } else {
      if (!source_.is_plain_file() && source_.position() + element.length > max_inflated_header) {
        throw BadData("its header inflates past the limit of 256 MiB");
      }
      if (source_.skip_up_to(element.length) < element.length)
        refuse("the file is truncated: it ends in element {}", tag_text(element.tag));
    }
  }

  /// Calls `use` with each element of a value, which has a length or else ends with `end_tag`.
  template <class Use>
  void for_each_element(uint32_t length, uint32_t end_tag, Syntax syntax, Use use) {
    const uint64_t end = length == undefined_length ? UINT64_MAX : source_.position() + length;
    while (source_.position() < end) {
      const Element element = read_element(syntax);
      if (element.tag == end_tag) return;
      use(element);
    }
  }

  void require_item(const Element& element) const {
    if (element.tag != item_tag)
      refuse("it is corrupt: a sequence holds {} before byte {}, and not an item", tag_text(element.tag),
             source_.position());
  }

  void read_items(const Element& sequence, Syntax syntax, DicomAttributes* kept, int depth) {
    if (depth > max_depth) refuse("its sequences are nested past the limit of {} levels", max_depth);
    for_each_element(sequence.length, sequence_end_tag, syntax, [&](const Element& item) {
      require_item(item);
      // The items of an icon's compressed pixels are bytes.
      if (sequence.tag == pixels_tag) return read_value(item, syntax, nullptr, depth);
      DicomAttributes* target = kept;
      if (kept != nullptr && sequence.tag == shared_groups_tag) target = &file_.shared;
      if (kept != nullptr && sequence.tag == frame_groups_tag) target = &file_.frames.emplace_back();
      if (kept != nullptr && sequence.tag == mappings_tag) {
        if (kept->contains(mappings)) target = nullptr;
        (*kept)[mappings] += '+';
      }
      if (file_.frames.size() > max_items) refuse("it is past the limit of {} frames", max_items);
      for_each_element(item.length, item_end_tag, syntax,
                       [&](const Element& element) { read_value(element, syntax, target, depth); });
    });
  }

  /// A gzipped file is inflated only when its pixels are read.
  void read_pixels(const Element& element, Syntax syntax) {
    file_.has_real_pixels = element.tag != pixels_tag;
    file_.has_swapped_words = syntax.order == std::endian::big && element.type == "OW";
    file_.is_compressed = element.length == undefined_length;
    if (!file_.is_compressed) {
      source_.require(element.length, "the pixels");
      file_.pixels.push_back({source_.position(), element.length});
      return;
    }
    // The first item is a table of offsets.
    bool is_table = true;
    for_each_element(undefined_length, sequence_end_tag, syntax, [&](const Element& item) {
      require_item(item);
      if (!std::exchange(is_table, false)) file_.pixels.push_back({source_.position(), item.length});
      if (file_.pixels.size() > 4 * max_items) refuse("it is past the limit of {} fragments", 4 * max_items);
      source_.skip(item.length, "a fragment of the pixels");
    });
    if (file_.pixels.empty()) throw BadData("its compressed pixels have no fragment");
  }

  DicomFile& file_;
  Source source_;
  uint64_t elements_ = 0;
  uint64_t kept_size_ = 0;
};

}  // namespace

std::string_view DicomFile::raw_value(DicomTag tag, size_t frame) const {
  for (const DicomAttributes* const set :
       {frame < frames.size() ? &frames[frame] : &shared, &shared, &attributes}) {
    if (const auto value = set->find(tag); value != set->end()) return value->second;
  }
  return {};
}

std::string_view DicomFile::text(DicomTag tag, size_t frame) const {
  const std::string_view value = raw_value(tag, frame);
  return trimmed(value.substr(0, value.find('\0')));
}

std::vector<double> DicomFile::numbers(DicomTag tag, size_t frame) const {
  const std::string_view value = text(tag, frame);
  if (value.size() > 512 && tag != frame_offsets && tag != slice_vector)
    refuse("its element {} is too long", tag_text(static_cast<uint32_t>(tag)));
  std::vector<double> values;
  for (const std::string_view word : split_words(value, "\\ ")) {
    values.push_back(to_number<double>(word).value_or(NAN));
    if (!std::isfinite(values.back()))
      refuse("its element {} holds {}, which is not a number", tag_text(static_cast<uint32_t>(tag)),
             in_quotes(word));
  }
  return values;
}

double DicomFile::number(DicomTag tag, double usual, size_t frame) const {
  const std::vector<double> values = numbers(tag, frame);
  return values.empty() ? usual : values.front();
}

Source DicomFile::open(Progress& progress) const {
  Source source(path, progress);
  source.start_gzip_if_present();
  if (deflated_from) {
    source.skip(*deflated_from, "the header");
    source.start_gzip(Wrapping::none);
  }
  return source;
}

bool is_dicom(std::string_view head) {
  if (has_preamble(head)) return true;
  // Old files start with a short element of group 2 or 8, and another follows it.
  const std::endian order = head.starts_with('\0') ? std::endian::big : std::endian::little;
  const auto word = [&](size_t offset) {
    return offset + 2 <= head.size() ? load_number<uint16_t>(head.substr(offset), order) : 0;
  };
  const size_t length = word(has_explicit_type(head) ? 6 : 4);
  return (word(0) == 2 || word(0) == 8) && word(2) < 0x20 && length > 0 && length < 128 &&
         word(8 + length) == word(0) && word(10 + length) > word(2);
}

DicomFile read_dicom_file(const std::filesystem::path& path, Progress& progress) {
  DicomFile file{.path = path};
  try {
    Parser(file, progress).parse();
  } catch (const BadData& error) {
    file.damage = error.what();
  }
  return file;
}

}  // namespace isolens
