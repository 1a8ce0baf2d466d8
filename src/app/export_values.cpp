#include "app/export_values.h"

#include "export/animation.h"
#include "export/png_options.h"
#include "io/writers/mesh_finish.h"
#include "io/writers/write_mesh.h"
#include "scene/fields/field_values.h"

namespace isolens::app {

int to_smoothing_passes(const FieldValue& value) {
  return to_whole_number({.name = "smooth-mesh", .min = 0, .max = MeshFinish::most_passes}, value);
}

double to_kept_share(const FieldValue& value) {
  return to_number({.name = "decimate", .min = MeshFinish::least_share, .max = 1}, value);
}

double to_mesh_scale(const FieldValue& value) {
  return to_number({.name = "scale", .min = MeshOptions::least_scale, .max = MeshOptions::most_scale}, value);
}

double to_dots_per_inch(const FieldValue& value) {
  return to_number(
      {.name = "dpi", .min = PngOptions::least_dots_per_inch, .max = PngOptions::most_dots_per_inch}, value);
}

double to_pictures_per_second(const FieldValue& value) {
  return to_number({.name = "fps", .min = Animation::lowest_rate, .max = Animation::highest_rate}, value);
}

int to_picture_count(std::string_view setting, const FieldValue& value) {
  return to_whole_number({.name = setting, .min = 2, .max = Animation::most_pictures}, value);
}

}  // namespace isolens::app
