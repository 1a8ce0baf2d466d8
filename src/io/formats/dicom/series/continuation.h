// Decides whether slices in another folder continue a series or are a copy of it.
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
  /// Tells whether an image with the same instance UID is already known.
  bool has(const DicomSlice& slice) const;
  /// Tells whether the slice has neither a new place nor a new instance number. A copy keeps both, even if it
  /// was given a new UID, while a later frame has a number of its own.
  bool is_repeated_by(const DicomSlice& slice) const;

 private:
  DicomAxis axis_;
  std::set<DicomIdentity> identities_;
  std::set<std::string_view> numbers_;
  std::set<double> heights_;
};

/// The first `in_folder` slices of the stack lie in the folder that was opened. The stack keeps the
/// subfolders that continue it, and the others are returned as stacks of their own.
std::vector<DicomSeries> set_apart_subfolders(DicomSeries& stack, size_t in_folder);

/// Tells whether the further slices lie beyond the ends of the stack, and continue it at an even spacing.
bool extends_evenly(const DicomSeries& stack, const DicomSlices& further);

}  // namespace isolens
