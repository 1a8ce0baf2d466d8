// The flags of volume rendering, and its place in scenes.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "io/formats/png/read_image.h"
#include "tests/cli/program.h"
#include "volume/distinct_colours.h"

namespace isolens::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using nlohmann::json;

json rendered_scene(const Sandbox& box, Words words) {
  json scene = box.render_scene(std::move(words), "90x61");
  CAPTURE(scene);
  CHECK(box.run({"test", "a.png"}).exit_code == 0);
  return scene;
}

/// It has two steps in time, and is orange in the first and blue in the second.
std::string coloured_nrrd() {
  std::string text =
      "NRRD0004\ntype: uchar\ndimension: 5\nsizes: 3 6 6 6 2\nkinds: RGB-color domain domain domain "
      "time\nencoding: ascii\n\n";
  for (int voxel = 0; voxel < 2 * 216; ++voxel) text += voxel < 216 ? "255 128 0\n" : "0 60 200\n";
  return text;
}

Colour middle_pixel(const std::filesystem::path& file, int right_of_middle = 0) {
  const Image image = read_png(file);
  return image.pixels[image.pixels.size() / 2 + right_of_middle];
}

TEST_CASE_METHOD(Sandbox,
                 "Voxels take the place of the surface unless a level is given, and the scene holds them",
                 "[cli]") {
  const json alone =
      rendered_scene(*this, {"head:24", "--volume-render", "composite", "--crop", "0,0,0,9,20,20"});
  CHECK(alone["surfaces"].empty());
  CHECK(alone["volume_render"] == "composite");
  CHECK(alone["rendered_crop"] == json{0, 0, 0, 9, 20, 20});
  const json both = rendered_scene(
      *this, {"drops:16", "--transfer", "0.1:red:0, 0.5:#ffffff:0.25", "--level", "0.3", "--frame", "7"});
  CHECK(both["surfaces"].size() == 1);
  CHECK(both["transfer"] == "0.1:#ff0000:0,0.5:#ffffff:0.25");
  CHECK(both["rendered_frame"] == 7);
  CHECK_FALSE(rendered_scene(*this, {"a.json", "--volume-render", "none"}).contains("transfer"));
}

TEST_CASE_METHOD(Sandbox,
                 "Every preset draws something in every mode, and those of CT are refused for other data",
                 "[cli]") {
  for (const std::string preset :
       {"auto", "bone", "vessels", "soft-tissue", "lung", "mri", "fluorescence", "density", "grey"}) {
    for (const std::string mode : {"composite", "mip"}) {
      CAPTURE(preset, mode);
      rendered_scene(
          *this, {"head:24", "--volume-render", mode, "--transfer", preset, "--background", "transparent"});
      CHECK(middle_pixel(path() / "a.png").alpha > 0);
    }
  }
  const Outcome outcome = run({"render", "gyroid:8", "--transfer", "bone", "-o", "b.png"});
  CHECK(outcome.exit_code == 2);
  CHECK_THAT(outcome.err, ContainsSubstring("it is for CT"));
}

TEST_CASE_METHOD(Sandbox, "A bad transfer function gets a message that names the point", "[cli]") {
  for (const auto& [text, message] :
       {std::pair{"0:red:0,1:red", "point 2, '1:red', is not VALUE:COLOUR:OPACITY"},
        {"0:red:0,x:red:1", "point 2, 'x:red:1', does not start with a number"},
        {"nan:red:1", "point 1, 'nan:red:1', does not start with a number"},
        {"0:#12:0", "point 1, '0:#12:0', has no colour"},
        {"0:red:0,1:red:0,2:red:1.5", "point 3, '2:red:1.5', has an opacity that is not from 0 to 1"},
        {"5:red:0,4:red:1", "point 2, '4:red:1', has a lower value than the 5 before it"},
        {"0:red:0,", "point 2, '', is not"},
        {"bones", "bone|vessels"}}) {
    const Outcome outcome = run({"render", "sphere:8", "--transfer", text, "-o", "a.png"});
    CHECK(outcome.exit_code == 2);
    CHECK_THAT(outcome.err, ContainsSubstring("--transfer") && ContainsSubstring(message));
  }
}

TEST_CASE_METHOD(Sandbox,
                 "Colours are channels that add up, in the slices too, and a series steps through time alone",
                 "[cli]") {
  write("a.nrrd", coloured_nrrd());
  const auto is_near = [](Colour colour, Colour wanted) { return colour_distance(colour, wanted) < 40; };
  CHECK(
      rendered_scene(*this, {"a.nrrd", "--first-picture", "--background", "transparent"})["volume_renderings"]
          .size() == 3);
  CHECK(is_near(middle_pixel(path() / "a.png"), {255, 128, 0}));
  rendered_scene(*this, {"a.nrrd", "--volume-render", "mip", "--slices"});
  const Image with_slices = read_png(path() / "a.png");
  CHECK(is_near(with_slices.pixels[30 * 90 + 30], {255, 128, 0}));
  CHECK(std::count_if(&with_slices.pixels[28 * 90 + 66], &with_slices.pixels[29 * 90],
                      [&](Colour pixel) { return is_near(pixel, {255, 128, 0}); }) > 3);

  const json later = rendered_scene(*this, {"a.json", "--frame", "3", "--volume-slab", "2"});
  CHECK(later["rendered_frame"] == 3);
  CHECK(later["volume_renderings"][2]["rendered_frame"] == 5);
  CHECK(later["volume_renderings"][2]["volume_slab"] == 2);
  CHECK(rendered_scene(*this, {"a.nrrd", "--first-picture", "--smooth", "1"})["surfaces"].size() == 1);

  CHECK(run_json({"render", "a.nrrd", "--volume-render", "mip", "--size", "9x9", "--time-series", "-o",
                  "t.png"})["pictures"] == 2);
  CHECK(is_near(middle_pixel(path() / "t-0001.png"), {0, 60, 200}));
}

}  // namespace
}  // namespace isolens::test
