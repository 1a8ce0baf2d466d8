// Splits the text of an NRRD header into fields. Failures throw BadData.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "io/streams/source.h"

namespace isolens {

/// Names are compared in this form: in lower case, with no spaces, hyphens or underscores.
std::string nrrd_keyword(std::string_view text);

/// Fields are named as the specification spells them, such as "space origin".
class NrrdHeader {
 public:
  /// Leaves the source at any attached data.
  NrrdHeader(Source& source, std::vector<std::string>& warnings);

  bool has(std::string_view field) const;
  /// The field must be there.
  const std::string& text(std::string_view field) const;
  /// Returns words, quoted strings without their quotes, or vectors in brackets. There are exactly `count`,
  /// or none if the field is not there.
  std::vector<std::string> items(std::string_view field, size_t count) const;
  /// Each is NaN if the field is not there.
  std::vector<double> numbers(std::string_view field, size_t count) const;
  /// Returns zero if the field is not there.
  int64_t whole_number(std::string_view field, int64_t min, int64_t max) const;
  /// Returns the lines after "data file: LIST".
  const std::vector<std::string>& listed_files() const { return listed_files_; }

  /// These are the lines of the form "key:=value", with which programs add what they like.
  const std::map<std::string, std::string>& pairs() const { return pairs_; }

  /// Names the field's line and its text.
  [[noreturn]] void reject(std::string_view field, std::string_view cause) const;

 private:
  struct Field {
    std::string text;
    int line = 0;
  };

  void add_line(std::string_view line, int number, std::vector<std::string>& warnings);
  bool lists_files() const;

  std::map<std::string, Field> fields_;
  std::vector<std::string> listed_files_;
  std::map<std::string, std::string> pairs_;
};

}  // namespace isolens
