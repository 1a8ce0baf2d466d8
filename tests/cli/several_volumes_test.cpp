// Levels and further volumes as flags, and what scene files and copied commands make of them.
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "export/command_line.h"
#include "io/scene/open_scene.h"
#include "io/scene/scene_file.h"
#include "scene/fields/field_values.h"
#include "scene/fields/settings.h"
#include "tests/cli/program.h"
#include "volume/distinct_colours.h"

namespace isolens::test {
namespace {

using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

OpenedScene opened(const std::string& input, const std::vector<AddedVolume>& additions = {}) {
  Progress progress;
  return open_scene({input}, progress, {}, additions);
}

void check_same(Scene again, const Scene& scene) {
  REQUIRE(again.sources.size() == scene.sources.size());
  for (size_t i = 0; i < scene.sources.size(); ++i) {
    CHECK(again.sources[i].volume->index_to_world == scene.sources[i].volume->index_to_world);
    CHECK(again.sources[i].volume->units == scene.sources[i].volume->units);
  }
  again.sources = scene.sources;
  CHECK(again == scene);
}

void check_round_trips(const Sandbox& box, const Scene& scene) {
  write_scene_file(box / "a.json", scene);
  check_same(opened((box / "a.json").string()).scene, scene);
  const std::string folder = std::filesystem::read_symlink("/proc/self/exe").parent_path().string();
  const std::string script = box.write(
      "copied.sh", "PATH='" + folder + "'\n" + render_command_line(scene, (box / "b.png").string()));
  // NOLINTNEXTLINE(bugprone-command-processor): what a shell makes of the line is under test.
  REQUIRE(std::system(("sh '" + script + "' >/dev/null 2>&1").c_str()) == 0);
  check_same(opened((box / "b.png").string()).scene, scene);
}

TEST_CASE_METHOD(Sandbox, "Every field survives a scene file and a copied command", "[scenes]") {
  const std::string ramp = write("ramp.npy", ramp_npy());
  Scene scene = opened(write("spike.nrrd", spike_nrrd()),
                       {{.input = ramp, .options = {{"units", "cm"}}},
                        {.input = ramp, .role = VolumeRole::colours},
                        {.input = write("a.pdb", "ATOM      1  CA  GLY A   1       4.000   4.000   4.000\n"),
                         .options = {{"convert-units", "angstrom"}}}})
                    .scene;
  Scene first = scene;
  first.items.add(LabelMap());
  first.items.add(HeatMap());
  first.items.add(Lasso());
  first.items.add(Annotation());
  first.model().source = scene.sources.front().id;
  SceneSettings settings{{"level", {"-500", "70%"}},
                         {"surface-volume", {"0", "1"}},
                         {"frame", {"0", "1"}},
                         {"crop", {"1,1,1,3,4,5"}},
                         {"size", {"40x30"}},
                         {"layers", {"3"}},
                         {"colour-volume", {"1"}},
                         {"inside", {"below", "above"}},
                         {"slice-cursor", {"1,2,1"}},
                         {"samples", {"2"}},
                         {"colour-frame", {"1"}},
                         {"slice-volume", {"1"}},
                         {"inspect-layer", {"1"}},
                         {"slice-frame", {"1"}},
                         {"atoms-volume", {"3"}},
                         {"surface-name", {"it's", "--b"}},
                         {"transfer", {"0:red:0,1.5:#123456:0.25", "grey"}},
                         {"rendered-volume", {"0", "1"}},
                         {"rendered-frame", {"0", "1"}},
                         {"rendered-crop", {"0,0,0,2,2,2"}},
                         {"transfer-gamma", {"2"}},
                         {"volume-slab", {"3", "0"}},
                         {"label-volume", {"1"}},
                         {"label-frame", {"1"}},
                         {"labels", {"101,102"}},
                         {"hide-labels", {"102"}},
                         {"label-name", {"101=it's, = --b"}},
                         {"label-colour", {"101=red"}},
                         {"label-opacity", {"0.5", "101=0.25"}},
                         {"label-passes", {"3"}},
                         {"label-crop", {"0,0,0,2,2,2"}},
                         {"overlay-volume", {"1"}},
                         {"overlay-frame", {"1"}},
                         {"lasso-eye", {"3,4,5"}},
                         {"lasso", {"0,0,0,1,0,0,0,1,0", "0,0,0,2,0,0,0,0,2"}},
                         {"measure", {"0,0,0,1,1,1", "1,0,0,0,0,0,0,1,0"}},
                         {"keep-pieces", {"1,2,3,4,5,6"}},
                         {"remove-pieces", {"3,2,1"}},
                         {"mosaic-slices", {"5"}},
                         {"surface-colour-volume", {"1"}},
                         {"surface-colour-frame", {"1"}},
                         {"surface-colour-range", {"0,1"}},
                         {"surface-colour-threshold", {"0.5"}},
                         {"colour-threshold", {"0.5"}},
                         {"surface-colour-place", {"0.1,0.2"}},
                         {"colour-place", {"0.1,0.2"}},
                         {"title-place", {"0.1,0.2"}},
                         {"legend-place", {"0.1,0.2"}},
                         {"time-place", {"0.1,0.2"}},
                         {"text-place", {"0.1,0.2"}},
                         {"text", {"it's", "none"}},
                         {"title", {"--a \"b\""}},
                         {"residue", {"A:1"}},
                         {"keyframe", {"0: zoom=2", "1.5: level[1]=101 clip=0,0,1,2"}},
                         {"mosaic-span", {"0.1,0.6"}},
                         {"dividers", {"0.3,0.6"}}};
  // The others, and any that is added later, get a value by their type.
  for (const SceneField& field : scene_fields()) {
    if (field.access.get == nullptr || !field.is_flag || settings.contains(field.name)) continue;
    const FieldValue value = field_value(field, first, 0);
    std::string text =
        field.form == "COLOUR" ? "#123456" : std::string(field.form.substr(field.form.rfind('|') + 1));
    if (const bool* const is_on = std::get_if<bool>(&value)) text = *is_on ? "false" : "true";
    if (std::holds_alternative<double>(value))
      text = field.min < 0.3 ? "0.3125" : field_text(field, field.min + 1);
    if (const auto commas = std::ranges::count(field.form, ','))
      text = std::string("0.1,1.2,2.3,3.4,4.5,5.6").substr(0, 4 * commas + 3);
    settings.emplace(field.name, std::vector<FieldValue>{text});
  }
  apply_settings(settings, scene);
  for (const SceneField& field : scene_fields()) {
    if (field.access.get == nullptr || !field.is_flag || field.name == "surface-volume" ||
        field.name == "frame")
      continue;
    CAPTURE(field.name);
    CHECK(field_value(field, scene, 0) != field_value(field, first, 0));
  }
  CHECK(scene.surfaces()[1].level == 102.5);
  check_round_trips(*this, scene);
}

TEST_CASE_METHOD(Sandbox, "An added volume keeps its own surface, in the first one's units", "[scenes]") {
  write("spike.nrrd", spike_nrrd());
  const Words both{"mesh",  "spike.nrrd", "--level",      "-500",
                   "--add", "spike.nrrd", "--add-option", "units=cm"};
  auto surfaces = run_json(both).at("surfaces");
  REQUIRE(surfaces.size() == 2);
  CHECK(surfaces[0].at("area").get<double>() == Approx(7));
  CHECK(surfaces[1].at("area").get<double>() == Approx(700).epsilon(0.01));
  CHECK(surfaces[1].at("bounds")[0][0].get<double>() == Approx(105).margin(0.1));
  CHECK_THAT(run(both).err, ContainsSubstring("do not overlap"));

  surfaces = run_json({"mesh", "sphere:8", "--add", "spike.nrrd", "--level", "-500", "--surface-volume", "1"})
                 .at("surfaces");
  REQUIRE(surfaces.size() == 1);
  CHECK(surfaces[0].at("area").get<double>() == Approx(7));
}

TEST_CASE_METHOD(Sandbox, "A note says that one volume is a speck beside the other", "[scenes]") {
  const auto speck = ContainsSubstring("orbital:12 is too small to be seen beside head:12");
  CHECK_THAT(run({"mesh", "head:12", "--add", "orbital:12"}).err, speck);
  CHECK_THAT(run({"mesh", "orbital:12", "--add", "head:12"}).err, speck);
  CHECK_THAT(run({"mesh", "head:12", "--add", "head:24"}).err, !ContainsSubstring("too small"));
}

TEST_CASE("More levels leave an added volume a colour of its own", "[scenes]") {
  OpenedScene both = opened("sphere:8", {{.input = "gyroid:8"}});
  apply_settings({{"level", {"0", "1"}}}, both.scene, {.added_surfaces = both.added_surfaces});
  REQUIRE(both.scene.surfaces().size() == 3);
  CHECK(both.scene.surfaces()[2].source == both.scene.sources[1].id);
  CHECK(both.scene.surfaces()[2].colour == default_surface_colour(2));
}

TEST_CASE_METHOD(Sandbox, "Units that cannot be converted are never mixed in silence", "[scenes]") {
  write("spike.nrrd", spike_nrrd());
  write("ramp.npy", ramp_npy());
  CHECK_THAT(run({"mesh", "spike.nrrd", "--add", "ramp.npy"}).err, ContainsSubstring("taken to be mm"));
  CHECK_THAT(run({"mesh", "ramp.npy", "--add", "spike.nrrd"}).err, ContainsSubstring("spike.nrrd in mm"));
  CHECK_THAT(run({"mesh", "ramp.npy", "--add", "spike.nrrd"}).out, ContainsSubstring("mm^2"));
  const OpenedScene mixed =
      opened(write("mixed.json", R"({"format": "isolens scene", "version": 1, "size": [40, 30],
      "volumes": [{"path": "spike.nrrd"}, {"path": "spike.nrrd", "options": {"units": "um"}}]})"));
  REQUIRE(mixed.notes.size() == 1);
  CHECK_THAT(mixed.notes.front(), ContainsSubstring("is in mm and spike.nrrd in um"));
  check_round_trips(*this, mixed.scene);
}

TEST_CASE_METHOD(Sandbox, "The colours of another volume are fitted to the final levels", "[scenes]") {
  REQUIRE(run({"render", "sphere:24", "--colour-from", "sphere:24", "--level", "3", "--size", "40x30", "-o",
               "a.png"})
              .exit_code == 0);
  const Scene scene = opened((path() / "a.png").string()).scene;
  CHECK(scene.surfaces().size() == 1);
  CHECK((scene.colouring.by == ColourBy::volume && scene.colouring.source == scene.sources[1].id));
  CHECK(scene.colouring.range.x == Approx(3).margin(0.6));
}

TEST_CASE_METHOD(Sandbox, "A slip in the flags for levels and volumes is named", "[scenes]") {
  const auto refusal = [&](const Words& flags, int exit_code = 2) {
    Words words{"mesh", "sphere:8"};
    words.insert(words.end(), flags.begin(), flags.end());
    const Outcome outcome = run(words);
    CHECK(outcome.exit_code == exit_code);
    return outcome.err;
  };
  CHECK_THAT(refusal({"--level", "bone"}), ContainsSubstring("--level: 'bone' cannot be used"));
  CHECK_THAT(refusal({"--level", "0", "--surface-volume", "1"}), ContainsSubstring("from 0 to 0"));
  CHECK_THAT(refusal({"--surface-volume", "0"}), ContainsSubstring("needs the surfaces' levels"));
  CHECK_THAT(refusal({"--add-option", "units=mm"}), ContainsSubstring("must follow"));
  CHECK_THAT(refusal({"--add", "sphere:8", "--add-option", "unit=mm"}), ContainsSubstring("'unit=mm'"));
  CHECK_THAT(refusal({"--convert-units", "furlong"}), ContainsSubstring("km, m, cm"));
  CHECK_THAT(refusal({"--add", "missing.nrrd"}, 3), ContainsSubstring("missing.nrrd"));
  write("headless.raw", std::string(1001, 'x'));
  CHECK_THAT(refusal({"--add", "headless.raw"}, 3), ContainsSubstring("--add-option dims="));
}

TEST_CASE_METHOD(Sandbox, "The area curve of info agrees with the areas of meshes", "[levels]") {
  CHECK_FALSE(run_json({"info", "head:16"}).contains("suggested_levels"));
  CHECK_THAT(run({"info", "head:64", "--levels"}).out, ContainsSubstring("300.5 (bone)"));
  for (const std::string input : {"gyroid:80:2", "orbital:80", "head:96"}) {
    const auto curve = run_json({"info", input, "--levels"}).at("area_curve");
    for (const size_t percent : {20, 35, 60}) {
      const size_t i = curve.at("levels").size() * percent / 100;
      CAPTURE(input, percent);
      const auto mesh = run_json({"mesh", input, "--level", curve.at("levels")[i].dump()});
      CHECK(curve.at("areas")[i].get<double>() == Approx(mesh.at("area").get<double>()).epsilon(0.1));
    }
  }
}

}  // namespace
}  // namespace isolens::test
