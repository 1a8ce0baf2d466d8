#include "io/scene/scene_file.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cstdlib>

#include <set>
#include "base/errors.h"
#include "export/command_line.h"
#include "io/scene/open_scene.h"
#include "io/scene/stored_scene.h"
#include "io/scene/volume_hash.h"
#include "io/writers/png.h"
#include "tests/cli/program.h"

namespace isolens::test {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;

const fs::path version_1 = fs::path(ISOLENS_BASELINES) / "version-1.json";

OpenedScene opened_scene(const fs::path& input) {
  Progress progress;
  return open_scene({input.string()}, progress);
}

bool is_same_view(Scene scene, const Scene& other) {
  scene.sources = other.sources;
  return scene == other;
}

std::string scene_with(const std::string& keys) {
  return R"({"format": "isolens scene", "version": 1, "volumes": [{"sample": "sphere:8"}])" + keys + "}";
}

// Users hold files like this one. It must never be changed to make this test pass.
TEST_CASE("A scene file of version 1 opens whole", "[scenes]") {
  const OpenedScene result = opened_scene(version_1);
  CHECK(result.notes.empty());
  const Scene& scene = result.scene;
  REQUIRE(scene.sources.size() == 1);
  CHECK(scene.first_volume()->dims == glm::ivec3(5, 4, 3));
  CHECK(scene.first_volume()->read_options == ReadOptions{{"units", "mm"}});
  CHECK(volume_hash(*scene.first_volume(), {}) == "xxh3:e69b8060a1c819a8");
  Scene expected{.sources = scene.sources,
                 .views = {{.camera = {-(0.1 + 0.2), 41, 1e-7, 1.5, 45, true, {1, -2, 0.125}},
                            .gizmo = true,
                            .scale_bar = true}},
                 .clip_plane = glm::dvec4(0, 0, -1, 5.5),
                 .cap = true,
                 .drop_nan = true,
                 .width = 61,
                 .height = 43,
                 .samples = 9,
                 .mode = DrawMode::both,
                 .point_radius = 0.75,
                 .background = {0, 0, 0, 0},
                 .layers = 5,
                 .compositor = Compositor::norm,
                 .softness = 1.25,
                 .inspection = Inspection::depth,
                 .inspected_layer = 2};
  expected.items.add(Surface{.frame = 1,
                             .level = 4.5,
                             .inside = Inside::below,
                             .colour = {0x10, 0x20, 0x30},
                             .opacity = 0.25,
                             .crop = {{0, 1, 0}, {3, 3, 2}}});
  expected.items.add(Surface{.level = 7, .inside = Inside::label, .colour = {0xff, 0xd7, 0}, .opacity = 1});
  slice_afresh(expected, {});
  CHECK(is_same_view(expected, scene));
  CHECK(read_stored_scene(version_1)->record.measures == std::vector<SurfaceMeasures>{{46, 84, 2, 12.5, {}}});
}

TEST_CASE_METHOD(Sandbox, "A key that is left out has the meaning it had in version 1", "[scenes]") {
  const Scene scene = opened_scene(write("a.json", scene_with(R"(, "surfaces": [{"level": 0.5}])"))).scene;
  Scene expected{.sources = scene.sources,
                 .views = {{.camera = {30, 20, 0, 1, 30, false, {0, 0, 0}}}},
                 .width = 1920,
                 .height = 1080,
                 .samples = 4,
                 .point_radius = 1.5,
                 .background = {0x17, 0x1a, 0x21}};
  expected.items.add(
      Surface{.level = 0.5, .inside = Inside::above, .colour = {0xe6, 0xcf, 0xb4}, .opacity = 1});
  slice_afresh(expected, {});
  CHECK(is_same_view(expected, scene));
}

TEST_CASE_METHOD(Sandbox, "A scene comes back exactly from a file, a PNG and its command",
                 "[scenes][posix]") {
  const std::string name = "it's \"$a\" `b`;\n\xff #.nrrd";
  fs::copy_file(fs::path(ISOLENS_BASELINES) / "steps.nrrd", path() / name);
  Scene scene = opened_scene(version_1).scene;
  Progress progress;
  scene.sources = open_scene({(path() / name).string()}, progress, {{"units", "um"}}).scene.sources;
  scene.camera().pan = {1.0 / 3, -2e-300, 1e17};
  scene.camera().pan.z = GENERATE(0.1, 1e17);
  scene.layers = GENERATE(std::optional<int>(), std::optional(1));
  scene.surfaces()[0].opacity = 1;
  scene.compositor = Compositor::alpha;
  scene.view().slices.shown = true;
  scene.view().slices.zoom = 2.5;
  scene.view().slices.pan = {-1.0 / 3, 2, 0};

  write_scene_file(path() / "a.json", scene);
  const Scene again = opened_scene(path() / "a.json").scene;
  CHECK(is_same_view(again, scene));
  CHECK(again.first_volume()->name == name);
  CHECK(again.first_volume()->read_options == scene.first_volume()->read_options);

  const std::string folder = fs::read_symlink("/proc/self/exe").parent_path().string();
  const std::string script = write(
      "copied.sh", "PATH='" + folder + "'\n" + render_command_line(scene, (path() / "b c.png").string()));
  // NOLINTNEXTLINE(bugprone-command-processor): what a shell makes of the line is under test.
  const int status = std::system(("sh '" + script + "' >/dev/null").c_str());
  REQUIRE(status == 0);
  CHECK(is_same_view(opened_scene(path() / "b c.png").scene, scene));
  REQUIRE(run({"render", "a.json", "-o", "a.png"}).exit_code == 0);
  CHECK((read("a.png") == read("b c.png")));
}

TEST_CASE_METHOD(Sandbox, "Ids, names, views and further items come back from a file", "[scenes]") {
  Scene scene = opened_scene("molecule:16").scene;
  scene.items.add(Ruler{.to = {1, 2, 3}}).name = "a \"bond\"\n\xff";
  scene.items.add(Ruler{.from = {4, 5, 6}});
  const ItemId second = scene.items.add(Surface{.level = 0.3}).id;
  scene.surfaces().back().name = "Kern";
  scene.view().place = {0, 0, 0.5, 1};
  scene.views.push_back({.place = {0.5, 0, 1, 1}, .camera = {.azimuth = 120}, .gizmo = true});
  if (GENERATE(false, true)) scene.views.back().hidden = {scene.model().id, second};

  write_scene_file(path() / "a.json", scene);
  CHECK(is_same_view(opened_scene(path() / "a.json").scene, scene));
  CHECK_FALSE(fits_command_line(scene));

  // Scripts know only the keys at the top, which go on changing the first view and the first ruler.
  std::string text = read("a.json");
  const size_t azimuth = text.find(R"("azimuth": )");
  text.replace(azimuth, text.find(',', azimuth) - azimuth, R"("azimuth": 45)");
  text.replace(text.find(R"("ruler": [0, 0, 0, 1, 2, 3])"), 27, R"("ruler": null)");
  const Scene edited = opened_scene(write("b.json", text)).scene;
  CHECK(edited.camera().azimuth == 45);
  CHECK(edited.views.back() == scene.views.back());
  CHECK(edited.rulers() == std::vector{scene.rulers().back()});
}

TEST_CASE_METHOD(Sandbox, "A scene that release 0.1 could state gets no new key", "[scenes]") {
  REQUIRE(run({"render", "molecule:16", "--size", "30x20", "--ruler", "0,0,0,1,1,1", "-o", "a.png",
               "--save-scene", "a.json"})
              .exit_code == 0);
  for (const std::string key :
       {"id", "name", "views", "rulers", "models", "slice_sets", "slice_frame", "atoms_volume"})
    CHECK_THAT(read("a.json"), !ContainsSubstring('"' + key + '"'));
}

TEST_CASE_METHOD(Sandbox, "A copied entry gets an id of its own, and the file's ids come first", "[scenes]") {
  const std::string keys = R"(, "surfaces": [{"level": 0}, {"level": 1, "id": 1}, {"level": 2, "id": 1}])";
  const Scene scene = opened_scene(write("a.json", scene_with(keys))).scene;
  CHECK(scene.surfaces()[1].id == ItemId{1});
  const std::set ids{ItemId::none,           scene.surfaces()[0].id, scene.surfaces()[1].id,
                     scene.surfaces()[2].id, scene.slices().id,      scene.model().id};
  CHECK(ids.size() == 6);
}

TEST_CASE_METHOD(Sandbox, "A scene may have no surface", "[scenes]") {
  const Words flags{"drops:12", "--level", "none", "--frame", "2", "--slice-planes", "z", "--size", "40x30"};
  const auto with_flags = [&](const std::string& command, Words more) {
    more.insert(more.begin(), flags.begin(), flags.end());
    more.insert(more.begin(), command);
    return run(more);
  };
  REQUIRE(with_flags("render", {"-o", "a.png"}).exit_code == 0);
  const Scene scene = opened_scene(path() / "a.png").scene;
  CHECK(scene.surfaces().empty());
  CHECK(sliced_frame(scene) == 2);
  CHECK_THAT(render_command_line(scene, "b.png"),
             ContainsSubstring("--level none") && ContainsSubstring("--slice-frame 2"));
  CHECK(run({"test", "a.png"}).exit_code == 0);
  REQUIRE(with_flags("render", {"--time-series", "-o", "t.png"}).exit_code == 0);
  CHECK((read("t-0002.png") == read("a.png")));
  CHECK((read("t-0000.png") != read("a.png")));

  for (const Outcome& refused : {run({"mesh", "a.png"}), with_flags("bench", {}),
                                 with_flags("render", {"--sweep", "0,1,2", "-o", "s.png"}),
                                 with_flags("fit", {"--target", "a.png", "-o", "f.json"})}) {
    CHECK(refused.exit_code == 2);
    CHECK_THAT(refused.err, ContainsSubstring("the scene has no surface"));
  }
}

TEST_CASE_METHOD(Sandbox, "A scene whose missing volume has a name that is not UTF-8 is bad input",
                 "[scenes]") {
  const std::string file = write("caf\xe9.nrrd", spike_nrrd());
  write_scene_file(path() / "a.json", opened_scene(file).scene);
  fs::remove(file);
  CHECK(run({"render", "a.json", "-o", "a.png"}).exit_code == 3);
}

TEST_CASE_METHOD(Sandbox, "A folder of scenes and data can be moved", "[scenes]") {
  write("project/data/crâne.nrrd", spike_nrrd());
  const std::string output = "project/figures/a.png";
  REQUIRE(run({"render", "project/data/crâne.nrrd", "--size", "30x20", "-o", output}).exit_code == 0);
  CHECK_THAT(read(output), ContainsSubstring(R"("path": "../data/crâne.nrrd")"));
  fs::rename(path() / "project", path() / "moved");
  CHECK(run({"test", "moved/figures"}).exit_code == 0);
}

TEST_CASE_METHOD(Sandbox, "A scene finds its data when it is saved or opened through a link",
                 "[scenes][posix]") {
  write("project/data/crâne.nrrd", spike_nrrd());
  fs::create_directories(path() / "project/figures");
  fs::create_directory_symlink("project/figures", path() / "link");
  const std::string output = "link/a.png";
  REQUIRE(run({"render", "project/data/crâne.nrrd", "--size", "30x20", "-o", output}).exit_code == 0);
  CHECK_THAT(read(output), ContainsSubstring(R"("path": "../data/crâne.nrrd")"));
  fs::rename(path() / "project", path() / "moved");
  fs::create_symlink("moved/figures/a.png", path() / "shortcut.png");
  CHECK(run({"info", "shortcut.png"}).exit_code == 0);
}

TEST_CASE_METHOD(Sandbox, "Flags override a scene, and a changed volume is a note", "[scenes]") {
  write("spike.nrrd", spike_nrrd());
  REQUIRE(run({"render", "spike.nrrd", "--size", "30x20", "--orthographic", "--clip", "1,0,0,0", "--roll",
               "5", "-o", "a.png"})
              .exit_code == 0);
  std::string changed = spike_nrrd();
  changed.replace(changed.find("(10,"), 4, "(11,");
  write("spike.nrrd", changed);
  const Outcome outcome =
      run({"render", "a.png", "--no-orthographic", "--clip", "none", "--opacity", "0.5", "-o", "b.png"});
  CHECK(outcome.exit_code == 0);
  CHECK_THAT(outcome.err, ContainsSubstring("spike.nrrd has changed"));
  const Scene scene = opened_scene(path() / "b.png").scene;
  CHECK(scene.camera() == Camera{.roll = 5});
  CHECK_FALSE(scene.clip_plane);
  CHECK(scene.width == 30);
  CHECK(layer_count(scene) == 8);
}

TEST_CASE_METHOD(Sandbox, "The flag --no-scene leaves no trace of the volume's name", "[scenes]") {
  write("Jane Doe.nrrd", spike_nrrd());
  REQUIRE(run({"render", "Jane Doe.nrrd", "--size", "30x20", "--no-scene", "-o", "a.png"}).exit_code == 0);
  CHECK_THAT(read("a.png"), !ContainsSubstring("Jane") && !ContainsSubstring("isolens"));
  CHECK_THROWS_WITH(opened_scene(path() / "a.png"), ContainsSubstring("holds no scene"));
}

TEST_CASE_METHOD(Sandbox, "A faulty scene is refused, with the key and the cause", "[scenes]") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {scene_with(R"(, "azimut": 3)"), "'azimut' is no known key; the nearest is 'azimuth'"},
      {scene_with(R"(, "field-of-view": 3)"), "the nearest is 'field_of_view'"},
      {scene_with(R"(, "surfaces": [{"level": 0, "color": "red"}])"),
       "surfaces[0]: 'color' is no known key; the nearest is 'colour'"},
      {scene_with(R"(, "level": 3)"), "level: this key belongs in each of 'surfaces'"},
      {scene_with(R"(, "zoom": 2, "zoom": 3)"), "'zoom' is given twice"},
      {scene_with(R"(, "zoom": 0)"), "zoom: expected a number from 0.01 to 1000"},
      {scene_with(R"(, "size": [3, 2.5])"), "size: expected a whole number"},
      {scene_with(R"(, "cap": 1)"), "cap: expected true or false"},
      {scene_with(R"(, "surfaces": {})"), "surfaces: expected a list"},
      {scene_with(R"(, "surfaces": [{"level": 0, "zoom": 2}])"),
       "surfaces[0].zoom: this key belongs at the top"},
      {scene_with(R"(, "surfaces": [{"level": 0, "id": 0}])"),
       "surfaces[0].id: expected a whole number from 1"},
      {scene_with(R"(, "place": [0, 0, 1, 1])"), "place: this key belongs in each of 'views'"},
      {scene_with(R"(, "zoom": 2, "views": [{"zoom": 3}])"), "views[0].zoom is also given at the top"},
      {scene_with(R"(, "views": [{}, {"hide": [1, 9]}])"), "views[1].hide: no item has the id 9"},
      {scene_with(R"(, "views": [{}, {"place": [1, 0, 1, 1]}])"), "views[1].place: expected a right edge"},
      {scene_with(R"(, "rulers": [{}, {"name": "a"}])"), "rulers[1] lacks the key 'ruler'"},
      {scene_with(R"(, "slice_sets": [{}, {}])"), "slice_sets: a scene can hold only one"},
      {scene_with(R"(, "surfaces": [{}])"), "surfaces[0] lacks the key 'level'"},
      {scene_with(R"(, "surfaces": [{"level": 0, "volume": 1}])"),
       "surfaces[0].volume: expected a volume of the scene, from 0 to 0"},
      {scene_with(R"(, "surfaces": [{"level": 0, "frame": 1}])"), "surfaces[0].frame: expected a frame"},
      {scene_with(","), "not valid: parse error at line 1"},
      {R"({"format": "isolens scene", "version": 2, "other": 1})", "needs a newer isolens"},
      {R"({"format": "isolens scene", "version": 1, "volumes": [{"path": "gone.nii"}]})",
       "gone.nii: No such file"},
      {R"({"name": "a sidecar"})", "lacks \"format\""},
      {std::string(100000, '['), "nested too deeply"},
  }));
  const Outcome outcome = run({"info", write("a.json", text)});
  CHECK(outcome.exit_code == 3);
  CHECK_THAT(outcome.err, ContainsSubstring("a.json: ") && ContainsSubstring(message));
}

TEST_CASE_METHOD(Sandbox, "A PNG whose scene is cut or damaged is refused", "[scenes]") {
  write_png(path() / "a.png", {1, 1, {Colour()}}, scene_with(R"(, "zoom": 2)"));
  std::string bytes = read("a.png");
  for (size_t length = 8; length < bytes.find("IDAT") - 4; ++length) {
    REQUIRE_THROWS_AS(read_stored_scene(write("cut.png", bytes.substr(0, length))), InputError);
  }
  bytes[bytes.find(": 2") + 2] = '3';
  CHECK_THROWS_WITH(read_stored_scene(write("a.png", bytes)), ContainsSubstring("damaged"));
}

}  // namespace
}  // namespace isolens::test
