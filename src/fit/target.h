// The picture to match, told apart into subject and background.
#pragma once

#include <string>

#include "fit/linear_image.h"

namespace isolens::fit {

struct Target {
  /// Throws InputError, which names `name`, when the picture shows nothing but its background.
  Target(const Image& picture, const std::string& name);

  /// Whether a pixel differs from the background enough to be the subject.
  bool is_subject(const Colour& pixel) const;

  Image image;
  /// The commonest colour on the border.
  Colour background;
  /// The same, unless that is transparent: then an opaque colour that sets the subject off.
  Colour backdrop;
  /// The picture as it looks over `backdrop`.
  LinearImage linear;
  std::vector<bool> subject;
  size_t subject_area = 0;
  glm::vec3 mean_colour{0};
};

}  // namespace isolens::fit
