#include "scene/figure/figure.h"

#include <algorithm>

#include "scene/fields/field_access.h"
#include "scene/fields/field_table.h"

namespace isolens {
namespace {

bool needs_type(const Colouring& colouring) {
  return colouring.is_logarithmic || colouring.threshold || colouring.bar_place || !colouring.title.empty() ||
         !colouring.unit.empty() || colouring.map >= ColourMap::viridis;
}

}  // namespace

std::vector<SceneField> Figure::fields() {
  // clang-format off
  std::vector<SceneField> all{
      {.name = "title", .form = "TEXT", .help = "A title above the picture. In any text, _{...} is a subscript and ^{...} a superscript.",
       .access = member<&Scene::figure, &Figure::title>},
      {.name = "title-place", .form = "X,Y", .help = "Its middle, as shares of the picture from the top left; or none, for the margin.",
       .min = 0, .max = 1, .access = member<&Scene::figure, &Figure::title_place>},
      {.name = "legend", .help = "List the surfaces, labels and channels with their colours.",
       .access = member<&Scene::figure, &Figure::has_legend>},
      {.name = "legend-place", .form = "X,Y", .help = "Its middle, as shares of the picture; or none, for the margin.",
       .min = 0, .max = 1, .access = member<&Scene::figure, &Figure::legend_place>},
      {.name = "letters", .help = "Mark the views a, b, c and so on.",
       .access = member<&Scene::figure, &Figure::has_letters>},
      {.name = "time-stamp", .help = "State the time, or the frame, of a series.",
       .access = member<&Scene::figure, &Figure::has_time_stamp>},
      {.name = "time-place", .form = "X,Y", .help = "Its middle, as shares of the picture; or none, for the margin.",
       .min = 0, .max = 1, .access = member<&Scene::figure, &Figure::time_place>},
      {.name = "times", .form = "FIRST,STEP", .help = "The time of the first frame, and the time between frames; or none.",
       .min = -1e30, .max = 1e30, .access = member<&Scene::figure, &Figure::times>},
      {.name = "time-unit", .form = "TEXT", .help = "The unit of those times.",
       .access = member<&Scene::figure, &Figure::time_unit>},
      {.name = "lettering", .help = "Write with pen strokes, or in type. A title, a legend and the like always bring type.",
       .access = member<&Scene::figure, &Figure::lettering>},
      {.name = "text-size", .form = "POINTS", .help = "The size of type in print.",
       .min = 3, .max = 72, .access = member<&Scene::figure, &Figure::text_size>},
      {.name = "print-width", .form = "MM", .help = "How wide the picture is in print, which decides how many pixels a point has.",
       .min = 1, .max = 100000, .access = member<&Scene::figure, &Figure::print_width>},
  };
  // clang-format on
  for (SceneField& field : all) field.storage = FieldStorage::if_changed;
  return all;
}

bool uses_type(const Scene& scene) {
  const Figure& figure = scene.figure;
  return figure.lettering == Lettering::type || !figure.title.empty() || figure.has_legend ||
         figure.has_letters || figure.has_time_stamp || figure.text_size != Figure().text_size ||
         !scene.annotations().empty() || needs_type(scene.colouring) ||
         std::ranges::any_of(scene.views,
                             [](const View& view) { return view.box || !view.caption.empty(); }) ||
         std::ranges::any_of(scene.surfaces(),
                             [](const Surface& surface) { return surface.colouring.by != ColourBy::none; });
}

double text_pixels(const Scene& scene) {
  constexpr double points_per_inch = 72;
  const double wanted = scene.figure.text_size / points_per_inch * millimetres_per_inch /
                        scene.figure.print_width * scene.width;
  return std::min(wanted, std::min(scene.width, scene.height) / 4.0);
}

double fine_pen(const Scene& scene) {
  // With type of 9 points, a line is half a point wide.
  return std::max(text_pixels(scene) / 36, 0.5);
}

void size_type_for(Scene& scene, double dots_per_inch) {
  const SceneField& field = scene_field("print-width");
  if (uses_type(scene))
    scene.figure.print_width =
        std::clamp(scene.width / dots_per_inch * millimetres_per_inch, field.min, field.max);
}

}  // namespace isolens
