#include "tests/io/dicom/images.h"

#include <random>

namespace isolens::test {
namespace {

std::string joined(const Elements& elements) {
  std::string bytes;
  for (const auto& [tag, value] : elements)
    bytes += dicom_element(static_cast<int>(tag >> 16), static_cast<int>(tag & 0xffff), value);
  return bytes;
}

}  // namespace

std::string dicom_element(int group, int number, std::string value) {
  if (value.size() % 2 == 1) value += ' ';
  return packed<uint16_t>({static_cast<double>(group), static_cast<double>(number)}) +
         packed<uint32_t>({static_cast<double>(value.size())}) + value;
}

std::string dicom_items(const std::vector<Elements>& items) {
  std::string bytes;
  for (const Elements& item : items) bytes += dicom_element(0xfffe, 0xe000, joined(item));
  return bytes;
}

std::string dicom_file(const std::string& data_set, const std::string& syntax) {
  return std::string(128, '\0') + "DICM" + dicom_element(2, 0x10, syntax) + data_set;
}

std::string series_uid_of(int series) {
  static const unsigned run = std::random_device()();
  return "1.2." + std::to_string(run) + "." + std::to_string(series);
}

std::string Image::data_set() const {
  const auto word = [](double content) { return packed<uint16_t>({content}); };
  Elements elements = more;
  elements.insert({{0x00080008, siemens_header.empty() ? type : "MOSAIC"},
                   {0x00080018, "1." + std::to_string(number)},
                   {0x00080022, date},
                   {0x00080032, time},
                   {0x00180088, "4"},
                   {0x00181060, trigger},
                   {0x0020000e, series_uid_of(series)},
                   {0x00200011, std::to_string(series)},
                   {0x00200012, std::to_string(acquisition)},
                   {0x00200013, std::to_string(number)},
                   {0x00200032, "10\\" + std::to_string(y) + "\\" + std::to_string(z)},
                   {0x00200037, orientation},
                   {0x00280010, word(size[1])},
                   {0x00280011, word(size[0])},
                   {0x00280030, R"(3\2)"},
                   {0x00280100, word(16)},
                   {0x00280101, word(bits_stored)},
                   {0x00280103, word(1)},
                   {0x00281052, intercept},
                   {0x00281053, slope},
                   {0x00291010, siemens_header},
                   {0x00409096, mappings},
                   {0x00541330, word(pet_index)},
                   {0x7fe00010, packed<int16_t>(pixels.empty() ? Numbers(6, value) : pixels)}});
  return joined(elements);
}

Series::Series(const std::vector<Image>& images) {
  for (size_t i = 0; i < images.size(); ++i) write("IM" + std::to_string(i), images[i].file());
}

Numbers profile_of(const Volume& volume) {
  const Numbers values = values_of(volume);
  Numbers profile;
  for (size_t i = 0; i < values.size(); i += 6) profile.push_back(values[i] + 100);
  return profile;
}

}  // namespace isolens::test
