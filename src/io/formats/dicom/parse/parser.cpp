// DCMTK decodes each element and sequence, and this file tells it which ones. DcmFileFormat is not used,
// because it has no limit on nesting and builds a tree of everything, most of which is never looked at.
#include "io/formats/dicom/parse/parser.h"

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcdict.h>
#include <dcmtk/dcmdata/dcitem.h>
#include <dcmtk/dcmdata/dcsequen.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <fmt/format.h>

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "base/os/environment.h"
#include "io/decode/byte_order.h"
#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/formats/dicom/parse/dcmtk_stream.h"
#include "io/formats/dicom/parse/dictionary.h"

namespace isolens {
namespace {

using namespace std::string_view_literals;
using enum DicomTag;
using Syntax = E_TransferSyntax;

// Real files stay far below these limits, which bound the stack, the time and the memory that a file can
// take.
constexpr int max_depth = 32;
constexpr uint64_t max_elements = 1 << 23;
constexpr size_t max_fragments = 4 * max_dicom_frames;
constexpr uint32_t max_value_size = 1 << 20;
constexpr uint64_t max_kept_size = 128 << 20;
constexpr uint64_t max_inflated_header = 256 << 20;
/// Each value that is kept takes about this many bytes beyond its text.
constexpr uint64_t kept_overhead = 100;

bool has_preamble(std::string_view head) {
  return head.size() >= dicom_preamble_size && head.substr(0, dicom_preamble_size).ends_with("DICM");
}

/// Makes DCMTK's protected functions public, so that a data set can be read one element at a time.
class ElementReader : public DcmItem {
 public:
  ElementReader() : DcmItem(DcmTag(DCM_Item, EVR_na), DCM_UndefinedLength) {}
  using DcmItem::checkTransferSyntax;
  using DcmItem::newDicomElement;
  using DcmItem::readTagAndLength;
};

/// A sequence that keeps no items. It calls a function at the start of each, which must read it.
class StreamedSequence final : public DcmSequenceOfItems {
 public:
  using ReadItem = std::function<void(uint32_t length)>;

  StreamedSequence(const DcmTag& tag, uint32_t length, ReadItem read_item)
      : DcmSequenceOfItems(tag, length), read_item_(std::move(read_item)) {}

 private:
  class Item final : public DcmItem {
   public:
    Item(const DcmTag& tag, uint32_t length, const ReadItem& read_item)
        : DcmItem(tag, length), read_item_(read_item) {}
    OFCondition read(DcmInputStream& /*stream*/, Syntax /*syntax*/, E_GrpLenEncoding /*group_lengths*/,
                     Uint32 /*max_length*/) override {
      read_item_(getLengthField());
      return EC_Normal;
    }

   private:
    const ReadItem& read_item_;
  };

  OFCondition makeSubObject(DcmObject*& item, const DcmTag& tag, Uint32 length) override {
    if (tag != DCM_Item) return DcmSequenceOfItems::makeSubObject(item, tag, length);
    itemList->deleteAllElements();
    item = new Item(tag, length, read_item_);
    return EC_Normal;
  }

  ReadItem read_item_;
};

template <class Number>
std::string numbers_as_text(DcmElement& element, OFCondition (DcmElement::*get)(Number&, unsigned long)) {
  std::string text;
  Number number{};
  for (unsigned long i = 0; i < element.getNumberOfValues() && (element.*get)(number, i).good(); ++i)
    text += fmt::format("{} ", number);
  return text;
}

std::string text_of(DcmElement& element) {
  switch (element.ident()) {
    case EVR_US:
      return numbers_as_text(element, &DcmElement::getUint16);
    case EVR_SS:
      return numbers_as_text(element, &DcmElement::getSint16);
    case EVR_UL:
      return numbers_as_text(element, &DcmElement::getUint32);
    case EVR_SL:
      return numbers_as_text(element, &DcmElement::getSint32);
    case EVR_FL:
      return numbers_as_text(element, &DcmElement::getFloat32);
    case EVR_FD:
      return numbers_as_text(element, &DcmElement::getFloat64);
    default:
      break;
  }
  char* text = nullptr;
  Uint32 length = 0;
  if (element.getString(text, length).good() && text != nullptr) return {text, length};
  Uint8* bytes = nullptr;
  if (element.getUint8Array(bytes).bad() || bytes == nullptr) return "";
  return {reinterpret_cast<const char*>(bytes), element.getLengthField()};
}

/// The header comes before an element's value, and gives its tag and its length.
struct Header {
  DcmTag tag;
  Uint32 length = 0;
  /// This is the syntax of the value, which is implicit in an element of unknown type.
  Syntax syntax = EXS_LittleEndianImplicit;

  uint32_t number() const { return uint32_t{tag.getGroup()} << 16 | tag.getElement(); }
  bool is_delimited() const { return length == DCM_UndefinedLength; }
};

/// A scope holds the parser's state for the data set, or for one item of a sequence.
struct Scope {
  /// Nothing is kept when this is null.
  DicomAttributes* kept = nullptr;
  int depth = 0;
  /// This maps the upper three bytes of a private element's tag to the name of its block.
  std::map<uint32_t, std::string> creators;
};

class Parser {
 public:
  Parser(DicomFile& file, Source& source) : file_(file), stream_(source) {}

  void parse() {
    if (has_preamble(source().peek(dicom_preamble_size))) source().skip_up_to(dicom_preamble_size);
    Scope scope{&file_.attributes};
    while (source().peek(2) == "\2\0"sv) read_element(read_header(detect_syntax()), scope);
    const Syntax syntax = start_data_set();
    do {
      const Header header = read_header(syntax);
      file_.last_tag = header.number();
      if (header.tag == DCM_PixelData || header.tag == DCM_FloatPixelData ||
          header.tag == DCM_DoubleFloatPixelData)
        return find_pixels(header, syntax);
      read_element(header, scope);
    } while (!stream_.eos());
  }

 private:
  Source& source() { return stream_.source(); }

  /// Some writers name one syntax and use the other, so the next element decides.
  Syntax detect_syntax() {
    return DcmXfer(reader_.checkTransferSyntax(stream_)).isExplicitVR() ? EXS_LittleEndianExplicit
                                                                        : EXS_LittleEndianImplicit;
  }

  Syntax start_data_set() {
    const std::string uid(file_.text(transfer_syntax));
    const DcmXfer named = uid.empty() ? DcmXfer(EXS_Unknown) : DcmXfer(uid.c_str());
    if (named.getStreamCompression() == ESC_zlib) {
      file_.deflated_from = source().position();
      source().start_gzip(Wrapping::none);
    }
    const bool is_big = uid.empty() ? source().peek(2) == "\0\10"sv : named.getByteOrder() == EBO_BigEndian;
    // GE has a private syntax in which only the pixels are big-endian.
    if (is_big || named.getPixelDataByteOrder() == EBO_BigEndian) file_.byte_order = std::endian::big;
    if (!is_big) return detect_syntax();
    return detect_syntax() == EXS_LittleEndianExplicit ? EXS_BigEndianExplicit : EXS_BigEndianImplicit;
  }

  void count_element() {
    if (++elements_ > max_elements) refuse("it is past the limit of {} elements", max_elements);
  }

  Header read_header(Syntax syntax) {
    count_element();
    const uint64_t start = source().position();
    if (source().peek(8) == "\0\0\0\0\0\0\0\0"sv)
      refuse("it is corrupt: there are zeros in place of an element at byte {}", start);
    Header header;
    Uint32 header_size = 0;
    if (reader_.readTagAndLength(stream_, syntax, header.tag, header.length, header_size).bad())
      refuse("the file is truncated: it ends in the element at byte {}", start);
    const DcmEVR type = header.tag.getEVR();
    if (is_explicit(syntax) && (type == EVR_invalid || type == EVR_UNKNOWN2B))
      refuse("it is corrupt: the element at byte {} has no type", start);
    header.syntax = is_explicit(syntax) && type == EVR_UN ? EXS_LittleEndianImplicit : syntax;
    return header;
  }

  static bool is_explicit(Syntax syntax) {
    return syntax == EXS_LittleEndianExplicit || syntax == EXS_BigEndianExplicit;
  }

  [[noreturn]] static void reject_truncated(const Header& header) {
    refuse("the file is truncated: it ends in element {}", dicom_tag_text(header.number()));
  }

  void read_element(const Header& header, Scope& scope) {
    if (scope.kept == nullptr || header.length == 0) return skip(header, scope.depth);
    const uint32_t tag = header.number();
    if (header.tag.isPrivateReservation() && header.length <= max_value_size) {
      const std::string name = read_value(header, EVR_LO);
      scope.creators[(tag >> 16) << 8 | (tag & 0xff)] =
          trimmed(std::string_view(name).substr(0, name.find('\0')));
      return;
    }
    const auto creator = scope.creators.find(tag >> 8);
    const DicomEntry* const entry =
        find_dicom_entry(tag, creator == scope.creators.end() ? ""sv : creator->second);
    if (entry == nullptr || !is_wanted(header, *entry, scope)) return skip(header, scope.depth);
    if (entry->type == EVR_SQ) return read_sequence(header, *entry, scope);
    (*scope.kept)[entry->tag] = read_value(header, entry->type);
  }

  bool is_wanted(const Header& header, const DicomEntry& entry, const Scope& scope) const {
    const bool is_sequence =
        is_explicit(header.syntax) ? header.tag.getEVR() == EVR_SQ : entry.type == EVR_SQ;
    if (entry.type == EVR_SQ) {
      if (entry.role == DicomRole::functional_group) return is_sequence && scope.depth > 0;
      if (entry.role == DicomRole::spare_position) return is_sequence && !scope.kept->contains(position);
      return is_sequence && (list_for(entry) == nullptr || scope.depth == 0);
    }
    if (entry.tag == siemens_image_header && !file_.is_mosaic()) return false;
    return !is_sequence && header.length <= max_value_size && !scope.kept->contains(entry.tag);
  }

  /// Reads the value as the type that the file states. If it states none, or only bytes or a sequence,
  /// `usual_type` is used.
  std::string read_value(const Header& header, DcmEVR usual_type) {
    kept_size_ += header.length + kept_overhead;
    if (kept_size_ > max_kept_size)
      refuse("its attributes are past the limit of {} MiB", max_kept_size >> 20);
    const DcmVR stated = header.tag.getVR();
    const bool is_typed =
        is_explicit(header.syntax) && stated.getEVR() != EVR_OB && stated.getEVR() != EVR_SQ;
    DcmTag tag(header.tag.getTagKey(), is_typed ? stated : DcmVR(usual_type));
    DcmElement* made = nullptr;
    OFBool was_unknown = OFFalse;
    const OFCondition result = ElementReader::newDicomElement(made, tag, header.length, nullptr, was_unknown);
    const std::unique_ptr<DcmElement> element(made);
    if (result.bad()) refuse("it is corrupt: element {}: {}", dicom_tag_text(header.number()), result.text());
    element->transferInit();
    if (element->read(stream_, header.syntax, EGL_noChange, max_value_size).bad()) reject_truncated(header);
    return text_of(*element);
  }

  void read_sequence(const Header& header, const DicomEntry& entry, const Scope& scope) {
    DicomAttributes& kept = *scope.kept;
    if (entry.role == DicomRole::presence) {
      kept[entry.tag] = "present";
      return skip(header, scope.depth);
    }
    DicomAttributes spare;
    for_each_item(header, scope.depth, [&](uint32_t length) {
      DicomAttributes* const target =
          entry.role == DicomRole::spare_position ? &spare : target_of_item(entry, kept);
      read_item(length, header.syntax, {target, scope.depth + 1});
    });
    if (!spare.contains(position)) return;
    kept[entry.tag] = "present";
    for (const DicomTag tag : {position, orientation}) kept.insert(spare.extract(tag));
  }

  /// Returns the list that gets an entry for each item of the sequence, or null if its items are not kept
  /// apart.
  std::vector<DicomAttributes>* list_for(const DicomEntry& entry) const {
    if (entry.role == DicomRole::frame_groups) return &file_.frames;
    if (entry.role == DicomRole::tiles) return &file_.tiles;
    return entry.role == DicomRole::segments ? &file_.segments : nullptr;
  }

  /// Returns where the attributes of the sequence's next item go, or null.
  DicomAttributes* target_of_item(const DicomEntry& entry, DicomAttributes& outer) {
    if (entry.role == DicomRole::shared_groups) return &file_.shared;
    if (entry.role == DicomRole::first_item) return (outer[entry.tag] += '+').size() == 1 ? &outer : nullptr;
    if (list_for(entry) == nullptr) return &outer;
    std::vector<DicomAttributes>& list = *list_for(entry);
    if (list.size() == max_dicom_frames) refuse("it is past the limit of {} frames", max_dicom_frames);
    return &list.emplace_back();
  }

  void for_each_item(const Header& header, int depth, const StreamedSequence::ReadItem& read) {
    if (depth == max_depth) refuse("its sequences are nested past the limit of {} levels", max_depth);
    StreamedSequence sequence(header.tag, header.length, [&](uint32_t length) {
      count_element();
      read(length);
    });
    sequence.transferInit();
    const OFCondition result = sequence.read(stream_, header.syntax);
    if (result.good()) return;
    if (result == EC_StreamNotifyClient || stream_.eos()) reject_truncated(header);
    refuse("it is corrupt: sequence {} holds something other than an item before byte {}",
           dicom_tag_text(header.number()), source().position());
  }

  void read_item(uint32_t length, Syntax syntax, Scope scope) {
    const uint64_t end = length == DCM_UndefinedLength ? UINT64_MAX : source().position() + length;
    while (source().position() < end) {
      const Header header = read_header(syntax);
      if (header.tag == DCM_ItemDelimitationItem) return;
      read_element(header, scope);
    }
  }

  void skip(const Header& header, int depth) {
    if (!header.is_delimited()) return skip_bytes(header, header.length);
    // The items of compressed pixels, such as an icon's, are bytes.
    const bool has_fragments = header.tag == DCM_PixelData;
    for_each_item(header, depth, [&](uint32_t length) {
      if (has_fragments) return skip_bytes(header, length);
      read_item(length, header.syntax, {nullptr, depth + 1});
    });
  }

  void skip_bytes(const Header& header, uint32_t length) {
    if (!source().is_plain_file() && source().position() + length > max_inflated_header)
      refuse("its header inflates past the limit of {} MiB", max_inflated_header >> 20);
    if (source().skip_up_to(length) < length) reject_truncated(header);
  }

  /// Pixels that are not compressed are left unread, so that a gzipped file is not inflated twice.
  void find_pixels(const Header& header, Syntax syntax) {
    file_.has_real_pixels = header.tag != DCM_PixelData;
    file_.has_swapped_words = syntax == EXS_BigEndianExplicit && header.tag.getEVR() == EVR_OW;
    file_.is_compressed = header.is_delimited();
    if (!file_.is_compressed) {
      source().require(header.length, "the pixels");
      file_.pixels.push_back({source().position(), header.length});
      return;
    }
    // The first item is a table of offsets.
    bool is_table = true;
    for_each_item(header, 0, [&](uint32_t length) {
      if (!std::exchange(is_table, false)) file_.pixels.push_back({source().position(), length});
      if (file_.pixels.size() > max_fragments) refuse("it is past the limit of {} fragments", max_fragments);
      source().skip(length, "a fragment of the pixels");
    });
    if (file_.pixels.empty()) throw BadData("its compressed pixels have no fragment");
  }

  DicomFile& file_;
  DcmtkStream stream_;
  ElementReader reader_;
  uint64_t elements_ = 0;
  uint64_t kept_size_ = 0;
};

}  // namespace

bool is_dicom(std::string_view head) {
  if (has_preamble(head)) return true;
  // An old file has no preamble. It starts with one of the first elements of group 2 or 8, which is short,
  // and a later element of that group follows.
  constexpr int first_elements = 0x20;
  constexpr size_t short_length = 128;
  const std::endian order = head.starts_with('\0') ? std::endian::big : std::endian::little;
  const auto word = [&](size_t offset) {
    return offset + 2 <= head.size() ? load_number<uint16_t>(head.substr(offset), order) : 0;
  };
  const auto is_capital = [&](size_t i) { return i < head.size() && head[i] >= 'A' && head[i] <= 'Z'; };
  const size_t length = word(is_capital(4) && is_capital(5) ? 6 : 4);
  return (word(0) == 2 || word(0) == 8) && word(2) < first_elements && length > 0 && length < short_length &&
         word(8 + length) == word(0) && word(10 + length) > word(2);
}

DicomFile parse_dicom_file(Source& source) {
  // DCMTK's log is turned off, because we report failures in messages of our own.
  static std::once_flag silenced;
  std::call_once(silenced, [] { OFLog::getLogger("dcmtk.dcmdata").setLogLevel(OFLogger::OFF_LOG_LEVEL); });
  DicomFile file{.path = source.path()};
  try {
    Parser(file, source).parse();
  } catch (const BadData& error) {
    file.damage = error.what();
  }
  return file;
}

bool is_dicom_image_class(std::string_view uid) {
  return dcmIsImageStorageSOPClassUID(std::string(uid).c_str());
}

void skip_dcmtk_dictionary_files() {
  // An empty value would select the usual files, so this is a list of two empty names.
  os::set_environment(DCM_DICT_ENVIRONMENT_VARIABLE, std::string(1, ENVIRONMENT_PATH_SEPARATOR));
}

}  // namespace isolens
