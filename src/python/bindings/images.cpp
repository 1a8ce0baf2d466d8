// Saves and compares pictures.
#include "app/check_outputs.h"
#include "app/comparison.h"
#include "app/export_values.h"
#include "io/formats/png/read_image.h"
#include "io/scene/scene_file.h"
#include "io/writers/png.h"
#include "python/bindings/bindings.h"
#include "python/bindings/conversions.h"
#include "python/bindings/long_calls.h"
#include "python/bindings/scene_edits.h"

namespace isolens::python {
namespace {

namespace fs = std::filesystem;

void save_png(const fs::path& path, const ConstPixels& pixels, const std::optional<Scene>& scene,
              bool embeds_scene, std::optional<double> dpi) {
  const double dots_per_inch = dpi ? app::to_dots_per_inch(*dpi) : 0;
  long_call([&](Progress&) {
    if (scene) app::check_output(*scene, path);
    std::string text;
    if (scene && embeds_scene && is_in_files(*scene))
      text = scene_json(*scene, record_without_hashes(*scene), path.parent_path());
    write_png(path, to_image(pixels), text, dots_per_inch);
  });
}

nb::bytes png_bytes(const ConstPixels& pixels) {
  const std::string file = long_call([&](Progress&) { return encode_png(to_image(pixels)); });
  return nb::bytes(file.data(), file.size());
}

/// Returns the problem and the picture of the differences, or nothing if the two match.
std::optional<std::pair<std::string, Pixels>> find_difference(const fs::path& baseline,
                                                              const ConstPixels& pixels,
                                                              const std::string& steps,
                                                              const std::string& allowed_pixels) {
  const app::Tolerances tolerances{app::parse_steps(steps),
                                   app::parse_allowance("pixels-tolerance", allowed_pixels)};
  app::Verdict verdict;
  Image difference = long_call([&](Progress&) {
    const Image expected = read_png(baseline);
    const Image actual = to_image(pixels);
    app::compare_pixels(expected, actual, tolerances, verdict);
    return verdict.problems.empty() ? Image() : app::difference_image(expected, actual, tolerances.steps);
  });
  if (verdict.problems.empty()) return std::nullopt;
  return std::pair(verdict.problems.front(), to_pixels(std::move(difference)));
}

}  // namespace

void bind_images(nb::module_& module) {
  module.def("save_png", save_png, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg().none());
  module.def("png_bytes", png_bytes);
  module.def("find_difference", find_difference);
}

}  // namespace isolens::python
