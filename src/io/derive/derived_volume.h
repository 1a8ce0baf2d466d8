// The options that make another volume of what was read: expand, supercell, derive, turn and move, in that
// order.
#pragma once

#include <optional>

#include "io/derive/differences.h"
#include "io/open/read_request.h"

namespace isolens {

class VolumeSteps {
 public:
  /// Takes the options before the input is read, so that a slip costs no time. Throws UsageError.
  explicit VolumeSteps(ReadRequest& request);

  bool derives() const { return expansion_ || repeats_ || derivation_; }
  /// Throws UsageError for a step that does not suit the volume, and BadData.
  std::shared_ptr<Volume> derive(std::shared_ptr<Volume> volume, const Progress& progress) const;
  /// This comes last, since the result keeps the volume as it is now.
  std::shared_ptr<const Volume> move(std::shared_ptr<const Volume> volume) const;

 private:
  const ReadRequest& request_;
  /// It is empty for the whole cell, and otherwise the least and the greatest corner.
  std::optional<std::vector<double>> expansion_;
  std::optional<glm::ivec3> repeats_;
  std::optional<Derivation> derivation_;
  glm::dvec3 turn_{0};
  glm::dvec3 shift_{0};
};

/// Whether the options ask for a field that is made of all three components of vectors.
bool derives_from_vectors(const ReadOptions& options);

// These give what opening the file again with that option would, but read nothing.

/// `turn` is in degrees about x, then y, then z, through the middle of the grid. It replaces any earlier
/// move.
std::shared_ptr<const Volume> moved_volume(std::shared_ptr<const Volume> volume, const glm::dvec3& turn,
                                           const glm::dvec3& shift);
/// `expansion` is the text of the option. Throws InputError.
std::shared_ptr<const Volume> expanded_volume(const Volume& volume, const std::string& expansion,
                                              const Progress& progress);

}  // namespace isolens
