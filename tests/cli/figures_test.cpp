#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "io/formats/png/read_image.h"
#include "tests/cli/program.h"

namespace isolens::test {
namespace {

using Catch::Matchers::ContainsSubstring;

constexpr std::string_view two_residues =
    "ATOM      1  CA  GLY A   1       4.000   4.000   4.000  1.00  0.00           C\n"
    "HETATM    2  S   SO4 A   2       4.000  12.000  12.000  1.00  0.00           S\n";

/// Half of a cell of 16³ voxels in the space group P 1 21 1, with one bright voxel at (4, 4, 4).
std::string half_cell() {
  std::vector<float> words(256 + 16 * 8 * 16);
  const auto set_whole = [&](size_t first, std::initializer_list<int32_t> numbers) {
    for (const int32_t number : numbers) words[first++] = std::bit_cast<float>(number);
  };
  set_whole(0, {16, 8, 16, 2, 0, 0, 0, 16, 16, 16});
  std::ranges::copy(std::array<float, 6>{16, 16, 16, 90, 90, 90}, words.begin() + 10);
  set_whole(16, {1, 2, 3});
  set_whole(22, {4});
  set_whole(52, {0x2050414d, 0x4144});
  words[256 + (4 * 8 + 4) * 16 + 4] = 1;
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(float)};
}

TEST_CASE_METHOD(Sandbox, "A crystal's map fills its cell, or covers its model, by its symmetry",
                 "[figure]") {
  write("half.ccp4", half_cell());
  write("a.pdb", two_residues);
  const auto pieces = [&](Words more) {
    more.insert(more.begin(), {"mesh", "half.ccp4", "--level", "0.5"});
    return run_json(more).at("pieces").get<int>();
  };
  CHECK(pieces({}) == 1);
  CHECK(pieces({"--wrap"}) == 2);
  CHECK(pieces({"--supercell", "2,1,3"}) == 12);
  // The second blob is at (12, 12, 12).
  write("b.pdb", std::string(two_residues).replace(111, 6, "12.000"));
  CHECK(pieces({"--model", "b.pdb"}) == 2);
  CHECK(pieces({"--model", "b.pdb", "--residue", "SO4"}) == 1);
  CHECK(run_json({"mesh", "b.pdb", "--add", "half.ccp4", "--level", "0.5"}).at("pieces") == 2);
  write("c.pdb",
        "CRYST1   20.000   16.000   16.000  90.00  90.00  90.00 P 1 21 1\n" + std::string(two_residues));
  CHECK_THAT(run({"mesh", "half.ccp4", "--model", "c.pdb"}).err, ContainsSubstring("different crystals"));
  CHECK(run_json({"info", "a.pdb"}).at("residues") == 2);
  CHECK_THAT(run({"render", "a.pdb", "--residue", "B:9", "-o", "a.png"}).err,
             ContainsSubstring("--residue") && ContainsSubstring("B:9"));
  CHECK_THAT(run({"render", "a.pdb", "--model", "half.ccp4", "-o", "a.png"}).err,
             ContainsSubstring("no atomic model"));
}

TEST_CASE_METHOD(Sandbox, "A stored figure gives its picture again", "[figure]") {
  write("half.ccp4", half_cell());
  write("a.pdb", two_residues);
  render_scene({"half.ccp4",
                "--level",
                "0.5",
                "--level",
                "0.2",
                "--model",
                "a.pdb",
                "--residue",
                "A:1",
                "--text",
                "none",
                "--title",
                "\"it's\" <β>\n%s",
                "--panels",
                "each",
                "--caption",
                "--a",
                "--surface-colour-by",
                "none",
                "--surface-colour-by",
                "height",
                "--surface-colour-range",
                "0,1",
                "--keyframe",
                "2: zoom=3 level[1]=0.3",
                "--at",
                "1",
                "--dpi",
                "40"},
               "300x200");
  CHECK(run({"test", "a.png"}).exit_code == 0);
  run_json({"render", "a.json", "--save-scene", "b.json", "-o", "b.png"});
  CHECK(read("a.json") == read("b.json"));
  CHECK(read_png(*this / "a.png") == read_png(*this / "b.png"));
}

TEST_CASE_METHOD(Sandbox, "Orbitals side by side look alike, and each has its own atoms", "[figure]") {
  const nlohmann::json scene = render_scene(
      {"molecule:24", "--add", "molecule:28", "--add-option", "move=0,0,3", "--panels", "each"}, "80x40");
  REQUIRE(scene.at("surfaces").size() == 4);
  for (const char* key : {"colour", "level"})
    CHECK(scene.at("surfaces")[3].at(key) == scene.at("surfaces")[1].at(key));
  CHECK(scene.at("models")[1].at("atoms_volume") == 1);
  CHECK(scene.at("views")[1].at("hide").size() == 3);
}

TEST_CASE_METHOD(Sandbox, "A movie has a picture for each moment of its keyframes", "[figure]") {
  const Words scene{"render", "sphere:16", "--size", "60x40", "--keyframe", "1: zoom=2 colour=red"};
  const auto with = [&](const Words& more) {
    Words all = scene;
    all.insert(all.end(), more.begin(), more.end());
    return all;
  };
  CHECK(run_json(with({"--movie", "--fps", "4", "-o", "m.png"})).at("pictures") == 5);
  run_json(with({"--at", "0.75", "-o", "still.png"}));
  CHECK(read_png(*this / "m-0003.png") == read_png(*this / "still.png"));
  CHECK(read_png(*this / "m-0002.png") != read_png(*this / "still.png"));
  CHECK_THAT(run({"render", "sphere:16", "--movie", "-o", "n.png"}).err,
             ContainsSubstring("needs a --keyframe"));
}

TEST_CASE_METHOD(Sandbox, "A mesh carries its colour map, unless its stored scene never did", "[figure]") {
  write("spike.nrrd", spike_nrrd());
  const Words coloured{"spike.nrrd",   "--level", "-500",           "--colour-by", "height",
                       "--colour-map", "viridis", "--colour-range", "38,40"};
  Words words{"mesh", "-o", "a.obj"};
  words.insert(words.end(), coloured.begin(), coloured.end());
  run_json(words);
  // These are the two ends of the map.
  CHECK_THAT(read("a.obj"),
             ContainsSubstring("37.5 0.267 0.004 0.329") && ContainsSubstring("40.5 0.992 0.906 0.145"));
  render_scene(coloured, "40x30");
  run_json({"mesh", "a.json", "-o", "b.obj"});
  CHECK_THAT(read("b.obj"), !ContainsSubstring("0.992 0.906 0.145"));
  run_json({"mesh", "a.json", "--mesh-colours", "-o", "b.obj"});
  CHECK(read("b.obj") == read("a.obj"));
}

TEST_CASE_METHOD(Sandbox, "A cube's title is no model's header", "[figure]") {
  write("a.cube",
        "HEADER    benzene\nCRYST1 b\n0 0.0 0 0\n2 1.0 0 0\n2 0 1.0 0\n2 0 0 1.0\n1 2 3 4 5 6 7 8\n");
  CHECK(run_json({"info", "a.cube"}).at("max") == 8);
}

TEST_CASE_METHOD(Sandbox, "Text that cannot be shown as it is gets a warning", "[figure]") {
  CHECK_THAT(run({"render", "sphere:8", "--size", "90x60", "--title", "漢", "-o", "a.png"}).err,
             ContainsSubstring("the font lacks 漢"));
  CHECK_THAT(run({"render", "sphere:8", "--size", "90x60", "--colour-array", "speed", "-o", "a.png"}).err,
             ContainsSubstring("has no 'speed', but has: gradient"));
}

}  // namespace
}  // namespace isolens::test
