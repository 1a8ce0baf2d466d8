#include "io/formats/vtk/xml_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/decode/text_reader.h"
#include "io/formats/vtk/binary.h"

namespace isolens {
namespace {

constexpr size_t block_size = 1 << 16;
constexpr size_t max_tag_size = 1 << 20;
constexpr uint64_t max_offset = uint64_t{1} << 60;
/// Most tags, and most runs of text between them, are shorter than this.
constexpr size_t first_window = 256;
constexpr size_t max_outline_size = max_xml_size / 4;
/// A double as text, with the spaces around it, is shorter than this.
constexpr double max_value_length = 32;
constexpr std::string_view appended_tag = "<appendeddata";

/// Measures the tag or comment that starts `text`. Returns zero if its end is not there.
size_t tag_length(std::string_view text) {
  if (text.starts_with("<!--")) {
    const size_t end = text.find("-->");
    return end == std::string_view::npos ? 0 : end + 3;
  }
  char quote = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (quote == 0 && text[i] == '>') return i + 1;
    if (text[i] == quote) {
      quote = 0;
    } else if (quote == 0 && (text[i] == '"' || text[i] == '\'')) {
      quote = text[i];
    }
  }
  return 0;
}

std::string read_tag(Source& source) {
  for (size_t window = first_window; window <= max_tag_size; window *= 4) {
    const std::string_view text = source.peek(window);
    if (const size_t length = tag_length(text)) return source.read_text(length, "a tag");
    if (text.size() < window)
      refuse("the file is truncated: it ends in the tag at byte {}", source.position());
  }
  refuse("the tag at byte {} is past the limit of 1 MiB", source.position());
}

void skip_spaces(Source& source) {
  const std::string_view text = source.peek(block_size);
  source.skip_up_to(std::min(text.size(), text.find_first_not_of(white_space)));
}

/// Adds up the values that the tags so far declare.
struct ValueCount final : pugi::xml_tree_walker {
  double points = 0;
  double values = 0;

  bool for_each(pugi::xml_node& node) override {
    if (is_named(node, "Piece")) {
      const std::vector<double> extent = attribute_numbers(node, "Extent", std::vector<double>(6));
      points =
          std::abs((extent[1] - extent[0] + 1) * (extent[3] - extent[2] + 1) * (extent[5] - extent[4] + 1));
    } else if (is_named(node, "DataArray") || is_named(node, "Array")) {
      values += attribute_numbers(node, "NumberOfTuples", {points})[0] *
                attribute_numbers(node, "NumberOfComponents", {1})[0];
    }
    return true;
  }
};

}  // namespace

VtkXmlFile::VtkXmlFile(Source& source) : source_(source) {
  read_outline();
  parse_xml(outline_, document_);
  outline_ = {};
  root_ = child_named(document_, "VTKFile");
  if (!root_) throw BadData("its XML has no VTKFile element");
}

void VtkXmlFile::read_outline() {
  source_.skip_byte_order_mark();
  while (outline_.size() <= max_outline_size) {
    skip_spaces(source_);
    const uint64_t start = source_.position();
    if (!skip_text(true).empty()) outline_ += fmt::format("{} ", start);
    if (source_.peek(1).empty()) return;
    const std::string tag = read_tag(source_);
    if (tag.starts_with("<!--")) continue;
    if (tag.starts_with("<!")) refuse("{} is not part of VTK's XML", in_quotes(tag.substr(0, 9)));
    outline_ += tag;
    const std::string lowered = lower_case(tag.substr(0, appended_tag.size()));
    if (lowered != appended_tag || tag.ends_with("/>")) continue;

    skip_spaces(source_);
    if (source_.peek(1) == "_") appended_offset_ = source_.position() + 1;
    const std::string ending = skip_text(false);
    const size_t last_tag = ending.rfind("</");
    if (last_tag == std::string::npos || lower_case(ending).find("</vtkfile>") == std::string::npos) {
      throw BadData("the file is truncated: it ends within its appended data");
    }
    outline_ += fmt::format("</{}>{}", tag.substr(1, appended_tag.size() - 1), ending.substr(last_tag));
    return;
  }
  refuse("its XML is past the limit of {} MiB of tags", max_outline_size >> 20);
}

std::string VtkXmlFile::skip_text(bool stops_at_tag) {
  constexpr size_t kept = 64;
  if (!stops_at_tag && source_.is_plain_file()) {
    source_.skip_up_to(source_.max_remaining() - std::min<uint64_t>(source_.max_remaining(), block_size));
  }
  std::string ending;
  for (size_t window = first_window;; window = block_size) {
    check_length();
    const std::string_view block = source_.peek(window);
    const std::string_view text = stops_at_tag ? block.substr(0, block.find('<')) : block;
    const std::string_view filled = trimmed(text);
    ending += filled.substr(filled.size() - std::min(filled.size(), kept));
    ending.erase(0, ending.size() - std::min(ending.size(), kept));
    if (source_.skip_up_to(text.size()) < window) return ending;
  }
}

/// Without this, a small compressed file could keep us inflating for minutes.
void VtkXmlFile::check_length() {
  constexpr uint64_t slack = max_xml_size / 2;
  if (source_.is_plain_file() || source_.position() <= explained_length_ + slack) return;
  // pugixml keeps the part of the tree that comes before an error.
  pugi::xml_document so_far;
  so_far.load_buffer(outline_.data(), outline_.size());
  ValueCount count;
  so_far.traverse(count);
  const double length = max_value_length * count.values;
  const bool is_explained = length >= static_cast<double>(source_.position() - slack);
  if (!is_explained) throw BadData("it inflates far past its declared size");
  explained_length_ = static_cast<uint64_t>(std::min(2 * length, static_cast<double>(max_offset)));
}

std::unique_ptr<std::byte[]> VtkXmlFile::read_values(pugi::xml_node array, ElementType element, size_t size,
                                                     ProgressSpan span) {
  const std::string format = lower_case(attribute_text(array, "format"));
  if (!is_one_of(format, "ascii binary appended"))
    reject_attribute(array, "format", "it must be ascii, binary or appended");
  VtkBinary binary{.is_base64 = true};
  if (format == "appended") {
    if (!appended_offset_) throw BadData("its values are appended, but no AppendedData starts with '_'");
    source_.seek(*appended_offset_ + attribute_count(array, "offset", 0, max_offset));
    binary.is_base64 = lower_case(attribute_text(child_named(root_, "AppendedData"), "encoding")) != "raw";
  } else {
    const std::vector<std::string_view> runs = split_words(array.child_value());
    if (runs.empty()) throw BadData("it has no values");
    source_.seek(to_number<uint64_t>(runs[0]).value_or(0));
  }
  if (format == "ascii") {
    TextReader text(source_);
    auto values = text.values(element, size / element.size, span);
    if (!text.peek_word().starts_with('<')) text.reject("it has more values than the grid needs");
    return values;
  }
  binary.byte_order =
      lower_case(attribute_text(root_, "byte_order")) == "bigendian" ? std::endian::big : std::endian::little;
  binary.has_wide_header = lower_case(attribute_text(root_, "header_type")) == "uint64";
  binary.compressor = attribute_text(root_, "compressor");
  auto values = read_vtk_binary(source_, binary, size, span);
  to_native_order({values.get(), size}, element, binary.byte_order, source_.progress());
  return values;
}

}  // namespace isolens
