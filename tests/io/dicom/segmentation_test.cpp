#include <catch2/catch_test_macros.hpp>

#include "tests/io/dicom/images.h"

namespace isolens::test {
namespace {

/// One segment fills four planes of 3x3 pixels. They are of two times if `last_time` is 2.
std::vector<std::string> warnings_of_segmentation(const Elements& more, double last_time = 1) {
  const auto word = [](double value) { return packed<uint16_t>({value}); };
  std::vector<Elements> frames;
  for (const int z : {0, 1, 2, 3}) {
    frames.push_back({{0x00209111, dicom_items({{{0x00209128, packed<uint32_t>({z < 3 ? 1 : last_time})}}})},
                      {0x00209113, dicom_items({{{0x00200032, R"(0\0\)" + std::to_string(z)}}})}});
  }
  Elements elements = more;
  elements.insert({{0x00180088, "1"},
                   {0x00200037, R"(1\0\0\0\1\0)"},
                   {0x00280002, word(1)},
                   {0x00280008, "4"},
                   {0x00280010, word(3)},
                   {0x00280011, word(3)},
                   {0x00280030, R"(1\1)"},
                   {0x00280100, word(1)},
                   {0x00620001, "BINARY"},
                   {0x00620002, dicom_items({{{0x00620004, word(1)}}})},
                   {0x52009230, dicom_items(frames)},
                   {0x7fe00010, std::string(6, '\xff')}});
  std::string data_set;
  for (const auto& [tag, value] : elements)
    data_set += dicom_element(static_cast<int>(tag >> 16), static_cast<int>(tag & UINT16_MAX), value);
  return open_bytes(dicom_file(data_set), "a.dcm")->warnings;
}

TEST_CASE("A segmentation whose frames may be misread says so", "[io][dicom]") {
  CHECK(warnings_of_segmentation({}).empty());
  CHECK_THAT(warnings_of_segmentation({}, 2).at(0), ContainsSubstring("several times"));
  CHECK_THAT(warnings_of_segmentation({{0x00209161, "1.2.34"}}).at(0), ContainsSubstring("concatenation"));
  CHECK_THAT(warnings_of_segmentation({{0x7fe00010, std::string(8, '\xff')}}).at(0),
             ContainsSubstring("padded"));
}

}  // namespace
}  // namespace isolens::test
