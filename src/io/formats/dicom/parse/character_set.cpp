#include "io/formats/dicom/parse/character_set.h"

#include <dcmtk/dcmdata/dcspchrs.h>

#include <algorithm>
#include <mutex>
#include <optional>

#include "io/decode/text.h"
#include "io/decode/utf8.h"

namespace isolens {
namespace {

constexpr std::string_view latin_1 = "ISO_IR 100";

bool is_utf8(std::string_view text) {
  while (const size_t length = printable_length(text)) text.remove_prefix(length);
  return text.empty();
}

std::optional<std::string> converted(std::string_view text, std::string_view character_set) {
  // DCMTK 3.7.0 looks for its tables in a way that is not safe for threads.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  DcmSpecificCharacterSet converter;
  OFString result;
  if (converter.selectCharacterSet(OFString(std::string(character_set).c_str())).bad() ||
      converter.convertString(std::to_address(text.begin()), text.size(), result).bad()) {
    return std::nullopt;
  }
  return std::string(result.c_str(), result.size());
}

/// Writers misspell the name, as in "ISO IR 144", and name a code extension alone or leave out its escape
/// sequence. The number at the end of the name still says which set they mean.
std::optional<std::string> converted_by_number(std::string_view text, std::string_view character_set) {
  const std::string number(character_set.substr(character_set.find_last_not_of("0123456789") + 1));
  if (auto result = converted(text, "ISO_IR " + number)) return result;
  std::string escaped;
  if (number == "149") escaped = "\x1b$)C";
  if (number == "58") escaped = "\x1b$)A";
  return converted(escaped.append(text), "\\ISO 2022 IR " + number);
}

}  // namespace

std::string dicom_text_as_utf8(std::string_view text, std::string_view character_set) {
  constexpr char escape = '\x1b';
  const auto is_plain = [](char letter) { return letter != escape && static_cast<uint8_t>(letter) < 0x80; };
  if (std::ranges::all_of(text, is_plain)) return std::string(text);
  // Programs that edit files often write UTF-8 but still declare Latin-1. Accented words in Latin-1 are not
  // valid UTF-8, so the two can be told apart.
  if (character_set == latin_1 && is_utf8(text)) return std::string(text);
  if (!character_set.empty()) {
    if (auto result = converted(text, character_set)) return *result;
    if (auto result = converted_by_number(text, character_set)) return *result;
  }
  return is_utf8(text) ? std::string(text) : converted(text, latin_1).value_or(std::string(text));
}

}  // namespace isolens
