// The types of the attributes that are read. With these, DCMTK needs none of its dictionary files.
#pragma once

#include <dcmtk/dcmdata/dcvr.h>

#include <string_view>

#include "io/formats/dicom/parse/tags.h"

namespace isolens {

/// Says what the parser does with an element.
enum class DicomRole : uint8_t {
  value,
  /// Only the fact that the element is there is kept.
  presence,
  /// The attributes of the sequence's items count as those of the item or the file that holds it.
  flattened,
  /// The sequence is flattened only if it lies inside another sequence that is read.
  functional_group,
  /// Only the first item is flattened, and the others are counted.
  first_item,
  shared_groups,
  frame_groups,
  tiles,
  segments,
  /// The sequence is searched for a position, if there was none before it.
  spare_position,
};

struct DicomEntry {
  DicomTag tag;
  DcmEVR type = EVR_SQ;
  DicomRole role = DicomRole::value;
};

/// Returns null for an element that is not read. For a private one, `creator` is the name of its block, or is
/// empty if the file has lost that name.
const DicomEntry* find_dicom_entry(uint32_t tag, std::string_view creator);

}  // namespace isolens
