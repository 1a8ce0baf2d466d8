// The values in one of VTK's XML files stay there until they are asked for, since they may be gigabytes, and
// raw ones are not valid XML. Failures throw BadData.
#pragma once

#include <memory>
#include <optional>

#include "io/decode/stored_array.h"
#include "io/decode/xml.h"
#include "io/streams/source.h"

namespace isolens {

class VtkXmlFile {
 public:
  explicit VtkXmlFile(Source& source);

  /// Returns the VTKFile element.
  pugi::xml_node root() const { return root_; }

  /// Returns the values of a DataArray, which must be `size` bytes, in this machine's byte order.
  std::unique_ptr<std::byte[]> read_values(pugi::xml_node array, ElementType element, size_t size,
                                           ProgressSpan span);

 private:
  void read_outline();
  /// Returns the last characters that are not spaces.
  std::string skip_text(bool stops_at_tag);
  void check_length();

  Source& source_;
  /// These are the file's tags, with the offset of each run of text in place of the text.
  std::string outline_;
  uint64_t explained_length_ = 0;
  std::optional<uint64_t> appended_offset_;
  pugi::xml_document document_;
  pugi::xml_node root_;
};

}  // namespace isolens
