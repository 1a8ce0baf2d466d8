#pragma once

#include <string>

#include "scene/fields/field.h"
#include "scene/scene.h"
#include "tests/support/repeatable.h"

namespace isolens::testing {

/// Makes up values for the fields of a scene, as the text that a person would type.
class RandomValues {
 public:
  explicit RandomValues(int seed) : random_(seed) {}

  int below(size_t count) { return random_.between(0, static_cast<int>(count) - 1); }
  bool one_in(size_t count) { return below(count) == 0; }
  double between(double low, double high) { return low + (high - low) * below(1001) / 1000; }

  /// The value is likely to suit the scene, but need not.
  std::string value_for(const SceneField& field, const Scene& scene);

 private:
  /// These two return an empty text for a field that is not theirs.
  std::string by_name(const SceneField& field, const Scene& scene);
  std::string by_form(const SceneField& field, const Scene& scene);

  /// Joins `count` numbers with commas.
  std::string numbers(int count, double low, double high);
  std::string whole_numbers(int count, int low, int high);
  std::string points(int count, const BoundingSphere& around);
  std::string voxel_values(int count, const Volume& volume);
  std::string colour();
  std::string transfer(const Scene& scene);
  std::string keyframe(const Scene& scene);

  Random random_;
};

}  // namespace isolens::testing
