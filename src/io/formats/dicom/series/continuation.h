// Tells the rest of a series in another folder from a copy of it.
#pragma once

#include <set>
#include <vector>

#include "io/formats/dicom/series/places.h"

namespace isolens {

/// Remembers the slices of a stack so far. Their files must outlive it.
class KnownSlices {
 public:
  explicit KnownSlices(const DicomSeries& stack);

  void add(const DicomSlices& slices);
  /// Whether the very same image is known, by its instance UID.
  bool has(const DicomSlice& slice) const;
  /// Whether the slice has neither a new place nor a new instance number. A copy keeps both, even if it was
  /// given a new UID, while a later frame has a number of its own.
  bool is_repeated_by(const DicomSlice& slice) const;

 private:
  DicomAxis axis_;
  std::set<DicomIdentity> identities_;
  std::set<std::string_view> numbers_;
  std::set<double> heights_;
};

/// The first `in_folder` slices of the stack lie in the folder that was opened. Of the folders below it, the
/// stack keeps those that go on with it, and the others are returned as stacks of their own.
std::vector<DicomSeries> set_apart_subfolders(DicomSeries& stack, size_t in_folder);

/// Whether the further slices lie beyond the ends of the stack, and make an evenly spaced one with it.
bool extends_evenly(const DicomSeries& stack, const DicomSlices& further);

}  // namespace isolens
