// Segmentations from the command line.
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "tests/cli/program.h"

namespace isolens::test {
namespace {

using Catch::Approx;
using Catch::Matchers::ContainsSubstring;
using nlohmann::json;

std::string segmentation(const std::string& name) { return ISOLENS_SEGMENTATIONS "/" + name; }

template <class Value>
std::vector<Value> column_of(const json& rows, const char* key) {
  std::vector<Value> column;
  for (const json& row : rows) column.push_back(row.at(key).get<Value>());
  return column;
}

void check_numbers(const std::vector<double>& found, const std::vector<double>& expected,
                   double margin = 0.05) {
  REQUIRE(found.size() == expected.size());
  for (size_t i = 0; i < found.size(); ++i) CHECK(found[i] == Approx(expected[i]).margin(margin));
}

TEST_CASE_METHOD(Sandbox, "Each kind of segmentation gives its labels and their volumes", "[labels]") {
  const auto [name, labels, volumes] = GENERATE(table<std::string, std::vector<int64_t>, std::vector<double>>(
      {{"layers.seg.nrrd", {1, 2, 1}, {1419, 1419, 515}},
       {"scaled_labels.nii.gz", {1, 2, 7}, {1419, 1419, 1419}},
       {"one_slice_labels.nii.gz", {1, 2, 3}, {189.75, 189.75, 189.75}},
       {"seg_binary.dcm", {1, 2}, {1728, 1728}},
       {"seg_labelmap_gap.dcm", {1, 2}, {1728, 1728}},
       {"seg_fractional_two.dcm", {1, 2}, {1728, 320}},
       {"mask_to_border.nii.gz", {1}, {6320}},
       {"big_ids.nrrd", {484682470, 484682475, 484682492}, {512, 1000, 1728}}}));
  CAPTURE(name);
  const json rows = run_json({"labels", segmentation(name)}).at("labels");
  CHECK(column_of<int64_t>(rows, "label") == labels);
  check_numbers(column_of<double>(rows, "volume"), volumes);
}

TEST_CASE_METHOD(Sandbox, "No label is fused with another, however many there are and whenever they come",
                 "[labels]") {
  CHECK(run({"mesh", segmentation("labels257.nrrd"), "--csv", "o.csv"}).exit_code == 0);
  CHECK(std::ranges::count(read("o.csv"), '\n') == 258);
  CHECK(run_json({"labels", "cells:160:60000"}).at("labels").size() == 60000);
  CHECK(column_of<double>(
            run_json({"mesh", segmentation("label_appears.npy"), "--frame", "1"}).at("surfaces"), "level") ==
        std::vector<double>{1, 2, 3});
  CHECK(run_json({"mesh", segmentation("labels257.nrrd"), "--values", "intensities"}).at("surfaces").size() ==
        1);
}

TEST_CASE_METHOD(Sandbox, "Segments keep their names and colours, and can each have a file", "[labels]") {
  const json surfaces =
      run_json({"mesh", segmentation("layers.seg.nrrd"), "--split", "-o", "organs.obj"}).at("surfaces");
  CHECK(column_of<std::string>(surfaces, "name") == Words{"liver", "spleen", "tumour"});
  CHECK(column_of<std::string>(surfaces, "colour") == Words{"#00ff00", "#0000ff", "#ff0000"});
  check_numbers(column_of<double>(surfaces, "volume"), {1404.3, 1404.3, 502.7});
  const Words meshes = files();
  REQUIRE(std::ranges::count_if(meshes, [](const std::string& name) { return name.ends_with(".obj"); }) == 3);
  const auto tumour =
      std::ranges::find_if(meshes, [](const std::string& name) { return name.ends_with("tumour.obj"); });
  REQUIRE(tumour != meshes.end());
  CHECK_THAT(read(*tumour), ContainsSubstring("tumour") && !ContainsSubstring("liver"));
  CHECK(column_of<std::string>(
            run_json({"labels", segmentation("layers.seg.nrrd"), "--labels", "Spleen,1@1"}).at("labels"),
            "name") == Words{"spleen", "tumour"});
  CHECK_THAT(run({"labels", segmentation("layers.seg.nrrd"), "--labels", "splen"}).err,
             ContainsSubstring("splen"));
}

TEST_CASE_METHOD(Sandbox, "A mask has its volume by voxels beside its mesh's, and a smooth surface",
                 "[labels]") {
  CHECK(run_json({"labels", segmentation("mask_to_border.nii.gz")}).at("labels").at(0).at("mesh_volume") ==
        Approx(4732.5));
  const json ball = run_json({"mesh", segmentation("ball_thick_slices.nii.gz"), "--label-style", "smooth"});
  CHECK(ball.at("area") == Approx(5027).epsilon(0.05));
  CHECK(ball.at("volume") == Approx(33546).epsilon(0.02));
}

TEST_CASE_METHOD(Sandbox, "Names from a table reach the CSV as text, and its colours only when asked",
                 "[labels]") {
  std::filesystem::copy_file(segmentation("scaled_labels.nii.gz"), *this / "atlas.nii.gz");
  write("atlas.csv", "id,name,colour\n1,=SUM(A1),#102030\n7,\"a, \"\"b\"\"\",#405060\n");
  const json rows = run_json({"labels", "atlas.nii.gz", "--csv", "out.csv"}).at("labels");
  CHECK(column_of<std::string>(rows, "name") == Words{"=SUM(A1)", "", "a, \"b\""});
  CHECK(rows[0].at("colour") != "#102030");
  CHECK_THAT(read("out.csv"), ContainsSubstring("'=SUM(A1)") && ContainsSubstring("\n7,\"a, \"\"b\"\"\","));
  CHECK(run_json({"labels", "atlas.nii.gz", "--label-names", "atlas.csv"}).at("labels").at(0).at("colour") ==
        "#102030");
  // Neither the table beside the file nor one that was given may be written over.
  CHECK(run({"labels", "atlas.nii.gz", "--csv", "atlas.csv"}).exit_code == 2);
  CHECK(read("atlas.csv").starts_with("id,name"));
  std::filesystem::remove(*this / "atlas.csv");
  for (const char* const command : {"mesh", "mesh", "labels", "labels"})
    CHECK_THAT(run({command, "atlas.nii.gz", "--csv", "atlas.csv"}).err, !ContainsSubstring("atlas.csv"));
  write("other.csv", "1,one\n");
  CHECK(run({"labels", "atlas.nii.gz", "--label-names", "other.csv", "--csv", "other.csv"}).exit_code == 2);
}

TEST_CASE_METHOD(Sandbox, "A surface has the name of the label at its level, and no other", "[labels]") {
  const auto names_of = [&](Words arguments) {
    arguments.insert(arguments.begin(), {"mesh", segmentation("layers.seg.nrrd")});
    Words names;
    for (const json& surface : json(run_json(arguments).at("surfaces")))
      names.push_back(surface.value("name", ""));
    return names;
  };
  CHECK(names_of({"--inside", "label", "--level", "2"}) == Words{"spleen"});
  CHECK(names_of({"--level", "0.5"}) == Words{""});
  CHECK(names_of({"--frame", "1", "--label-style", "smooth"}) == Words{"tumour"});
  write("names.csv", "label,name,layer\n1,first,0\n2,second,0\n2,absent,5\n");
  CHECK(names_of({"--label-names", "names.csv"}) == Words{"first", "second", "tumour"});
  CHECK(names_of({"--label-names", "names.csv", "--inside", "label", "--level", "2"}) == Words{"second"});
  CHECK(run_json({"labels", segmentation("layers.seg.nrrd"), "--labels", "2", "--colour", "red"})
            .at("labels")
            .size() == 1);
}

TEST_CASE_METHOD(Sandbox, "Sweeps and series of labels render, as those of surfaces do", "[labels]") {
  CHECK(run({"render", segmentation("labels257.nrrd"), "--sweep", "1,5,2", "--size", "20x20", "-o", "a.png"})
            .exit_code == 0);
  CHECK(run({"render", segmentation("layers.seg.nrrd"), "--time-series", "--size", "20x20", "-o", "b.png"})
            .exit_code == 0);
  // Cubes of 3 voxels lie 4 apart. The first frame has two of them, and the second all 343.
  std::string voxels;
  for (int i = 0; i < 2 * 28 * 28 * 28; ++i) {
    const int x = i % 28;
    const int y = i / 28 % 28;
    const int z = i / 784 % 28;
    const int label = 1 + x / 4 + 7 * (y / 4) + 49 * (z / 4);
    voxels +=
        std::to_string(x % 4 > 0 && y % 4 > 0 && z % 4 > 0 && (label < 3 || i >= 21952) ? label : 0) + "\n";
  }
  write("grow.nrrd",
        "NRRD0004\ntype: short\ndimension: 4\nsizes: 28 28 28 2\nkinds: domain domain domain time\nencoding: "
        "ascii\n\n" +
            voxels);
  CHECK(run_json({"mesh", "grow.nrrd", "--frame", "1"}).at("surfaces").size() == 343);
}

TEST_CASE_METHOD(Sandbox, "Labels that touch in thick slices are saved a few roundings apart", "[labels]") {
  std::string voxels;
  for (int i = 0; i < 4 * 4 * 40; ++i)
    voxels += (i % 4 == 1 && i / 4 % 4 == 1 ? std::to_string(i / 16) : "0") + "\n";
  write("thick.nrrd",
        "NRRD0004\ntype: short\ndimension: 3\nsizes: 4 4 40\nspacings: 1 1 50\nencoding: ascii\n\n" + voxels);
  REQUIRE(run({"mesh", "thick.nrrd", "--values", "labels", "-o", "a.obj"}).exit_code == 0);
  std::istringstream words(read("a.obj"));
  double farthest = 0;
  for (std::string word; words >> word;) {
    std::array<double, 3> place{};
    if (word == "v" && words >> place[0] >> place[1] >> place[2])
      farthest = std::max(farthest, std::abs(std::remainder(place[2], 25)));
  }
  CHECK(farthest > 0);
  CHECK(farthest < 0.003);
}

/// A grid of 12 x 12 x 12 voxels, `step` mm apart.
std::string cube_nrrd(int step, const std::function<int(int, int, int)>& value_at) {
  const std::string side = std::to_string(step);
  std::string text = "NRRD0004\ntype: short\ndimension: 3\nsizes: 12 12 12\nspace: LPS\nspace directions: (" +
                     side + ",0,0) (0," + side + ",0) (0,0," + side +
                     ")\nspace origin: (0,0,0)\nencoding: ascii\n\n";
  for (int i = 0; i < 12 * 12 * 12; ++i)
    text += std::to_string(value_at(i % 12, i / 12 % 12, i / 144)) + "\n";
  return text;
}

TEST_CASE_METHOD(Sandbox, "Labels and pieces are measured in another volume, on any grid", "[labels]") {
  const auto block_at = [](int x, int y, int z) {
    if (y < 2 || y > 4 || z < 2 || z > 3) return 0;
    return (x >= 1 && x <= 3 ? 5 : 0) + (x >= 7 && x <= 10 ? 9 : 0);
  };
  write("blocks.nrrd", cube_nrrd(1, block_at));
  write("ramp.nrrd", cube_nrrd(2, [](int x, int, int) { return 20 * x; }));
  const json rows = run_json({"labels", "blocks.nrrd", "--intensity", "ramp.nrrd"}).at("labels");
  CHECK(column_of<int>(rows, "voxels") == std::vector{18, 24});
  CHECK(rows[1].at("centroid") == json{8.5, 3, 2.5});
  CHECK(rows[1].at("bounds") == json{{6.5, 1.5, 1.5}, {10.5, 4.5, 3.5}});
  check_numbers(column_of<double>(rows, "mean"), {20, 85}, 1e-4);
  check_numbers(column_of<double>(rows, "std"), {std::sqrt(200.0 / 3), std::sqrt(125.0)}, 1e-4);
  check_numbers(column_of<double>(rows, "max"), {30, 100}, 1e-4);

  run_json({"labels", "blocks.nrrd", "--intensity", "ramp.nrrd", "--csv", "means.csv"});
  CHECK_THAT(read("means.csv"), ContainsSubstring(",values_of\n") && ContainsSubstring(",ramp.nrrd\n"));

  // Plain labels are paired with their stack voxel by voxel, whatever its spacing.
  const std::string blocks = read("blocks.nrrd");
  write("plain.nrrd", blocks.substr(0, blocks.find("space:")) + blocks.substr(blocks.find("encoding:")));
  check_numbers(
      column_of<double>(run_json({"labels", "plain.nrrd", "--intensity", "ramp.nrrd"}).at("labels"), "mean"),
      {40, 170});

  write("map.nrrd", cube_nrrd(1, [&](int x, int y, int z) {
          return block_at(x, y, z) * (x == 8 && y == 3 && z == 2 ? 3 : 1);
        }));
  const json pieces = run_json({"labels", "map.nrrd", "--level", "2"}).at("labels");
  CHECK(column_of<int>(pieces, "voxels") == std::vector{24, 18});
  CHECK(pieces[0].at("max") == 27);
  CHECK(pieces[0].at("peak") == json{8, 3, 2});
}

TEST_CASE_METHOD(Sandbox, "Distances and angles are saved with the scene, and listed in the table",
                 "[labels]") {
  write("spike.nrrd", spike_nrrd());
  render_scene({"spike.nrrd", "--measure", "0,0,0,3,4,0", "--measure", "1,0,0,0,0,0,1,1,0"}, "40x30");
  CHECK(run({"mesh", "a.json", "--csv", "a.csv"}).exit_code == 0);
  CHECK_THAT(read("a.csv"), ContainsSubstring("\nruler,") && ContainsSubstring(",5,mm") &&
                                ContainsSubstring("\nangle,") && ContainsSubstring(",45"));
}

TEST_CASE_METHOD(Sandbox, "Real segmentations give the labels that other readers find", "[labels][field]") {
  const char* const folder = std::getenv("ISOLENS_FIELD_DIR");
  if (folder == nullptr) SKIP("ISOLENS_FIELD_DIR names no folder of real files");
  const json expected = json::parse(std::ifstream(std::filesystem::path(folder) / "expected.json"));
  int checked = 0;
  for (const auto& [name, file] : expected.items()) {
    if (!file.contains("labels")) continue;
    CAPTURE(name);
    const json rows = run_json({"labels", (std::filesystem::path(folder) / name).string()}).at("labels");
    REQUIRE(rows.size() == file.at("labels").size());
    for (const json& label : file.at("labels")) {
      const auto row = std::ranges::find_if(rows, [&](const json& one) {
        return one.at("label") == label.at("label") &&
               one.at("layer") == label.value("layer", one.at("layer"));
      });
      REQUIRE(row != rows.end());
      for (const char* const key : {"name", "colour", "voxels"})
        CHECK(row->at(key) == label.value(key, row->at(key)));
      check_numbers(row->at("centroid"), label.at("centroid"), 2e-3);
    }
    ++checked;
  }
  CHECK(checked > 0);
}

}  // namespace
}  // namespace isolens::test
