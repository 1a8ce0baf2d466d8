// Writes small DICOM files by hand, so that no test depends on the library that reads them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tests/io/fixtures.h"

namespace isolens::test {

using Numbers = std::vector<double>;
/// Values by their tags.
using Elements = std::map<uint32_t, std::string>;

/// Returns an element with an implicit type.
std::string dicom_element(int group, int number, std::string value);
/// Returns the value of a sequence of these items.
std::string dicom_items(const std::vector<Elements>& items);
/// Returns a preamble, a header that names the syntax, and then the data set.
std::string dicom_file(const std::string& data_set, const std::string& syntax = "1.2.840.10008.1.2");

/// It differs from run to run, since a series is followed into the scratch folders of tests that run beside
/// it.
std::string series_uid_of(int series);

/// A slice of 3x2 pixels, which all hold `value` unless they are given.
struct Image {
  double z = 0;
  double value = 0;
  double y = 20;
  int series = 1;
  int number = 1;
  int acquisition = 1;
  std::string slope = "1";
  std::string orientation = R"(1\0\0\0\1\0)";
  double bits_stored = 16;
  Numbers size{3, 2};
  Numbers pixels;
  std::string siemens_header;
  double pet_index = 0;
  std::string type = "AXIAL";
  std::string trigger;
  std::string date;
  std::string time;
  std::string intercept = "-100";
  std::string mappings;
  /// These are added to the others, or replace them.
  Elements more;

  std::string data_set() const;
  std::string file() const { return dicom_file(data_set()); }
};

/// A folder of these images, named IM0, IM1 and so on.
struct Series : ScratchFolder {
  explicit Series(const std::vector<Image>& images);
};

/// Returns the first value of each slice of 3x2 pixels, without the usual intercept.
Numbers profile_of(const Volume& volume);

}  // namespace isolens::test
