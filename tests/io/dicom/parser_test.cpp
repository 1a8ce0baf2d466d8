// Limits, syntaxes and character sets.
#include <catch2/catch_test_macros.hpp>

#include "tests/io/dicom/images.h"

namespace isolens::test {
namespace {

using namespace std::string_literals;

const std::string open_sequence =
    packed<uint16_t>({8, 0x1140, 0xffff, 0xffff, 0xfffe, 0xe000, 0xffff, 0xffff});
const std::string close_sequence = packed<uint16_t>({0xfffe, 0xe00d, 0, 0, 0xfffe, 0xe0dd, 0, 0});
const Image two_frames{.pixels = ramp(12), .intercept = "0", .more = {{0x00280008, "2"}}};

std::string repeated(const std::string& bytes, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += bytes;
  return all;
}

std::string nested(int levels) { return repeated(open_sequence, levels) + repeated(close_sequence, levels); }

TEST_CASE("DICOM that nests without end or claims too much is refused", "[io][dicom]") {
  CHECK(values_of(*open_bytes(dicom_file(nested(32) + two_frames.data_set()))) == ramp(12));
  CHECK_THAT(refusal_of_bytes(dicom_file(nested(33) + two_frames.data_set())),
             ContainsSubstring("32 levels"));
  CHECK_THAT(refusal_of_bytes(dicom_file(repeated(open_sequence, 100000))), ContainsSubstring("nested"));
  const std::string in_header = replaced(open_sequence, "\x08\0"s, "\2\0"s);
  CHECK_THAT(refusal_of_bytes(dicom_file(repeated(in_header, 100000))), ContainsSubstring("nested"));
  CHECK_THAT(refusal_of_bytes(Image{.size = {60000, 50000}}.file()),
             ContainsSubstring("12 of the 6000000000 bytes"));
  const std::string frames = dicom_element(0x5200, 0x9230, repeated(dicom_items({{}}), (1 << 18) + 1));
  CHECK_THAT(refusal_of_bytes(dicom_file(frames)), ContainsSubstring("limit of 262144 frames"));
  const std::string huge = packed<uint16_t>({8, 0x103e, 0xfffe, 0xffff}) + "text";
  CHECK_THAT(refusal_of_bytes(dicom_file(huge)), ContainsSubstring("it ends in element (0008,103E)"));
  CHECK_THAT(refusal_of_bytes(gzipped(dicom_file(huge))), ContainsSubstring("inflates past the limit"));
}

TEST_CASE("Damage to the structure of a DICOM file is named", "[io][dicom]") {
  CHECK_THAT(refusal_of_bytes(dicom_file(std::string(64, '\0'))),
             ContainsSubstring("zeros in place of an element"));
  const std::string no_item = open_sequence.substr(0, 8) + two_frames.data_set();
  CHECK_THAT(refusal_of_bytes(dicom_file(no_item)),
             ContainsSubstring("(0008,1140) holds something other than an item"));
  const std::string whole = dicom_file(nested(2) + two_frames.data_set());
  for (size_t length = dicom_file("").size(); length < whole.size(); ++length) {
    CAPTURE(length);
    REQUIRE_THAT(refusal_of_bytes(whole.substr(0, length)), ContainsSubstring("truncated"));
  }
}

TEST_CASE("DICOM opens with no preamble, with the wrong syntax named, and in GE's private syntax",
          "[io][dicom]") {
  CHECK(values_of(*open_bytes(two_frames.data_set())) == ramp(12));
  CHECK(values_of(*open_bytes(dicom_file(two_frames.data_set(), "1.2.840.10008.1.2.1"))) == ramp(12));
  Image swapped = two_frames;
  swapped.more[0x7fe00010] = packed<int16_t>(ramp(12), std::endian::big);
  CHECK(values_of(*open_bytes(dicom_file(swapped.data_set(), "1.2.840.113619.5.2"))) == ramp(12));
}

TEST_CASE("Elements whose type a PACS has made unknown are read", "[io][dicom]") {
  const auto unknown = [](int group, int number, const std::string& value) {
    return dicom_element(group, number, value).insert(4, "UN\0\0"s);
  };
  const auto at = [](const std::string& z) {
    return Elements{{0x00209113, dicom_items({{{0x00200032, R"(0\0\)" + z}}})}};
  };
  const std::string data_set = unknown(0x28, 8, "2") + unknown(0x28, 0x10, packed<uint16_t>({2})) +
                               unknown(0x28, 0x11, packed<uint16_t>({3})) +
                               unknown(0x28, 0x100, packed<uint16_t>({8})) +
                               unknown(0x5200, 0x9230, dicom_items({at("2"), at("9")})) +
                               unknown(0x7fe0, 0x10, packed<uint8_t>(ramp(12)));
  const auto volume = open_bytes(dicom_file(data_set, "1.2.840.10008.1.2.1"));
  CHECK(values_of(*volume) == ramp(12));
  CHECK(placement_of(*volume) == Numbers{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 7, 2});
}

std::vector<std::string> series_titles(const Volume& volume) {
  std::vector<std::string> titles;
  for (const auto& [value, description] : volume.read_choices.at(0).alternatives)
    titles.push_back(description.substr(0, description.find(',')));
  return titles;
}

TEST_CASE("The names of series are shown in their own scripts", "[io][dicom]") {
  CHECK(series_titles(*open(kept_file("faults/charsets"))) ==
        std::vector<std::string>{"CT Schädel nativ", "CT Голова", "CT 头部平扫"});

  struct Case {
    std::string character_set;
    std::string bytes;
    std::string text;
  };
  for (const auto& [character_set, bytes, text] : std::vector<Case>{
           {"ISO_IR 101", "G\263owa", "Głowa"},
           {"ISO_IR 109", "\241\365", "Ħġ"},
           {"ISO_IR 110", "\323ermenis", "Ķermenis"},
           {"ISO_IR 126", "\312\345\366\334\353\351", "Κεφάλι"},
           {"ISO_IR 127", "\321\303\323", "رأس"},
           {"ISO_IR 138", "\370\340\371", "ראש"},
           {"ISO_IR 148", "Ba\376", "Baş"},
           {"ISO_IR 203", "C\275ur", "Cœur"},
           {"ISO_IR 166", "\313\321\307", "หัว"},
           {"ISO_IR 13", "\261\300\317", "ｱﾀﾏ"},
           {"ISO_IR 192", "\320\223\320\276\320\273\320\276\320\262\320\260", "Голова"},
           {"GBK", "\315\267\262\277", "头部"},
           {"\\ISO 2022 IR 87", "\033$BF,It\033(B CT", "頭部 CT"},
           {"ISO 2022 IR 6\\ISO 2022 IR 87", "\033$BF,It\033(B", "頭部"},
           {"ISO 2022 IR 87", "\033$BF,It\033(B", "頭部"},
           {"ISO 2022 IR 13\\ISO 2022 IR 87", "\261\300\317\033$BF,It\033(J", "ｱﾀﾏ頭部"},
           {"\\ISO 2022 IR 159", "\033$(D0!\033(B", "丂"},
           {"\\ISO 2022 IR 149", "\033$)C\270\323\270\256", "머리"},
           {"\\ISO 2022 IR 149", "\270\323\270\256", "머리"},
           {"ISO_IR 149", "\270\323\270\256", "머리"},
           {"\\ISO 2022 IR 58", "\033$)A\315\267\262\277", "头部"},
           {"ISO 2022 IR 100\\ISO 2022 IR 144", "\344\033-L\263", "äГ"},
           {"ISO 2022 IR 144", "\263\336\333\336\322\320", "Голова"},
           {"ISO IR 144", "\263\336\333\336\322\320", "Голова"},
           {"", "Sch\344del", "Schädel"},
           {"", "Sch\303\244del", "Schädel"},
           {"ISO_IR 100", "Sch\303\244del", "Schädel"},
           {"ISO_IR 192", "Sch\344del", "Schädel"},
           {"nonsense", "Sch\344del", "Schädel"},
       }) {
    const Elements more{{0x00080005, character_set}, {0x0008103e, bytes}};
    const Series folder({{.z = 0, .more = more}, {.z = 1, .more = more}, {.series = 2}});
    CAPTURE(character_set, text);
    CHECK(series_titles(*open(folder.path())).at(0) == text);
  }
}

}  // namespace
}  // namespace isolens::test
