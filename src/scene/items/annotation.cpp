#include "scene/items/annotation.h"

#include "scene/fields/field_access.h"

namespace isolens {

std::vector<SceneField> Annotation::fields() {
  // clang-format off
  return {
      {.name = "text", .form = "TEXT", .help = "Write a text in the picture. Repeat it for more.",
       .access = member<&Annotation::text>, .is_required = true},
      {.name = "text-point", .form = "X,Y,Z", .help = "Pin it to this point of the world with a line; or none.",
       .access = member<&Annotation::point>, .storage = FieldStorage::if_changed, .is_position = true},
      {.name = "text-place", .form = "X,Y", .help = "Its middle, as shares of the picture from the top left, or from its point; or none, to keep clear of the subject.",
       .min = -1, .max = 1, .access = member<&Annotation::place>, .storage = FieldStorage::if_changed},
  };
  // clang-format on
}

}  // namespace isolens
