// What each command reports and writes when all goes well.
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>

#include "io/formats/png/read_image.h"
#include "tests/cli/program.h"
#include "tests/support/tested_program.h"

namespace isolens::test {
namespace {

using Catch::Approx;
using Catch::Matchers::ContainsSubstring;
using Json = nlohmann::json;

struct WithVolumes : Sandbox {
  WithVolumes() {
    write("spike.nrrd", spike_nrrd());
    write("ramp.npy", ramp_npy());
  }
};

TEST_CASE_METHOD(WithVolumes, "info gives a volume's size, values and geometry", "[cli]") {
  const Json info = run_json({"info", "spike.nrrd"});
  CHECK(info.at("dims") == Json{4, 5, 6});
  CHECK(info.at("frames") == 1);
  CHECK(info.at("type") == "int16");
  CHECK(info.at("min") == -1000);
  CHECK(info.at("max") == 0);
  CHECK(info.at("mean").get<double>() == Approx(-1000.0 * 119 / 120));
  CHECK(info.at("has_geometry") == true);
  CHECK(info.at("index_to_world") == Json{{1, 0, 0, 10}, {0, 2, 0, 20}, {0, 0, 3, 30}});
  CHECK(info.at("units") == "mm");
  CHECK_THAT(run({"info", "spike.nrrd"}).out,
             ContainsSubstring("4 x 5 x 6") && ContainsSubstring("1 x 2 x 3 mm"));
}

TEST_CASE_METHOD(WithVolumes, "info gives the identity for a file with no geometry", "[cli]") {
  const Json info = run_json({"info", "ramp.npy"});
  CHECK(info.at("frames") == 2);
  CHECK(info.at("type") == "uint8");
  CHECK(info.at("has_geometry") == false);
  CHECK(info.at("index_to_world") == Json{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}});
}

TEST_CASE_METHOD(WithVolumes, "mesh measures in world units, at a negative level", "[cli]") {
  const Json mesh = run_json({"mesh", "--level", "-500", "spike.nrrd", "--backend", "cpu"});
  CHECK(mesh.at("level") == -500);
  CHECK(mesh.at("vertices") == 6);
  CHECK(mesh.at("triangles") == 8);
  CHECK(mesh.at("boundary_edges") == 0);
  CHECK(mesh.at("area").get<double>() == Approx(7));
  CHECK(mesh.at("volume").get<double>() == Approx(1));
  CHECK(mesh.at("bounds") == Json{{10.5, 23, 37.5}, {11.5, 25, 40.5}});
  CHECK(mesh.at("backend") == "cpu");
  CHECK(mesh.at("surfaces").size() == 1);
  CHECK_THAT(run({"mesh", "spike.nrrd", "--level=-5e2"}).out, ContainsSubstring("7 mm^2"));
}

TEST_CASE_METHOD(WithVolumes, "caps give an open surface a volume, and add nothing to its area", "[cli]") {
  const Json open = run_json({"mesh", "ramp.npy", "--frame", "1", "--level", "101.5"});
  CHECK(open.at("boundary_edges") == 18);
  CHECK(open.at("area").get<double>() == Approx(4 * 5));
  CHECK(open.at("volume").is_null());

  const Json capped = run_json({"mesh", "--cap", "ramp.npy", "--frame", "1", "--level", "101.5"});
  CHECK(capped.at("boundary_edges") == 0);
  CHECK(capped.at("area").get<double>() == Approx(4 * 5));
  CHECK(capped.at("volume").get<double>() == Approx(1.5 * 4 * 5));
}

TEST_CASE_METHOD(WithVolumes, "several levels are listed in order and share one mesh file", "[cli]") {
  const Json mesh = run_json({"mesh", "--level", "-500", "--level", "-250", "spike.nrrd", "-o", "both.stl"});
  CHECK(mesh.at("level") == -500);
  CHECK(mesh.at("triangles") == 8);
  REQUIRE(mesh.at("surfaces").size() == 2);
  CHECK(mesh.at("surfaces")[1].at("level") == -250);
  CHECK(mesh.at("surfaces")[1].at("volume").get<double>() == Approx(1.0 / 8));

  // A binary STL has 84 bytes of header, then 50 for each triangle: its normal and its corners come first.
  const std::string stl = read("both.stl");
  REQUIRE(stl.size() == 84 + 16 * 50);
  for (size_t triangle = 0; triangle < 16; ++triangle) {
    float numbers[12];
    std::memcpy(numbers, &stl[84 + 50 * triangle], sizeof(numbers));
    const float reach = std::abs(numbers[3] - 11) + std::abs(numbers[6] - 11) + std::abs(numbers[9] - 11);
    CHECK(reach == (triangle < 8 ? 0.5F : 0.25F));
  }
}

TEST_CASE_METHOD(WithVolumes, "an empty surface is a success, with a note of the data's range", "[cli]") {
  const Words command =
      GENERATE(Words{"mesh", "-o", "empty.ply"}, Words{"render", "-o", "empty.png", "--size", "9x7"});
  Words arguments = command;
  arguments.insert(arguments.end(), {"spike.nrrd", "--level", "5", "--json"});
  const Outcome outcome = run(arguments);
  CHECK(outcome.exit_code == 0);
  CHECK_THAT(outcome.err, ContainsSubstring("empty") && ContainsSubstring("-1000 to 0"));
  const Json result = Json::parse(outcome.out);
  CHECK(result.at("triangles") == 0);
  if (command[0] == "mesh") CHECK(result.at("bounds").is_null());
  CHECK(!read(command[2]).empty());
}

TEST_CASE_METHOD(WithVolumes, "the note on an empty surface gives the range of the chosen frame", "[cli]") {
  const Outcome outcome = run({"mesh", "ramp.npy", "--frame", "1", "--level", "1.5"});
  CHECK(outcome.exit_code == 0);
  CHECK_THAT(outcome.err, ContainsSubstring("frame 1 of ramp.npy holds values from 100 to 103"));
}

TEST_CASE_METHOD(WithVolumes, "a note says why a picture is empty, or a flag idle", "[cli]") {
  const auto notes = [&](Words words) {
    words.insert(words.begin(), {"render", "spike.nrrd", "--level", "-500", "--size", "9x7", "-o", "a.png"});
    const Outcome outcome = run(words);
    CHECK(outcome.exit_code == 0);
    return outcome.err;
  };
  CHECK_THAT(notes({"--smooth", "2", "--min-piece", "1"}),
             ContainsSubstring("empty after --smooth and --min-piece"));
  CHECK_THAT(notes({"--visible", "false"}), ContainsSubstring("every surface is hidden"));
  CHECK_THAT(notes({"--sweep", "5,6,2"}), ContainsSubstring("at level 5 is empty"));
  CHECK(notes({"--level", "7"}) ==
        "isolens: the surface at level 7 is empty: spike.nrrd holds values from -1000 to 0\n");
  CHECK(notes({"--level", "7", "--visible", "true", "--visible", "false"}).empty());
  CHECK(notes({"--level", "-100", "--sweep", "-500,5,2"}).empty());
  CHECK_THAT(notes({"--level", "-100", "--sweep", "5,6,2"}), ContainsSubstring("at level 5 is empty"));
  CHECK_THAT(notes({"--level", "1", "--level", "2", "--level", "3", "--level", "4", "--level", "5"}),
             ContainsSubstring("in all, 5 of the 6 surfaces are empty"));
  CHECK_THAT(notes({"--keep-point", "1,2,3"}), ContainsSubstring("no effect without --keep nearest"));
  CHECK_THAT(notes({"--colour-map", "ember"}), ContainsSubstring("no effect without --colour-by"));
  CHECK_THAT(notes({"--slice-planes", "z", "--slice-mip", "z"}),
             ContainsSubstring("--slice-mip has no effect"));
  CHECK_THAT(notes({"--slice-zoom", "2"}), ContainsSubstring("--slice-zoom has no effect without --slices"));
  CHECK_THAT(run({"render", "spike.nrrd", "--slices", "--slice-pan", "0,-3,0", "-o", "a.png"}).err,
             ContainsSubstring("--slice-pan: expected at most 2,2.5,3 voxels either way"));
  CHECK(notes({"--colour-map", "ember", "--colour-by", "height", "--slices", "--slice-mip", "z"}).empty());
}

TEST_CASE_METHOD(Sandbox, "bench gives every key, and times the scene stage as it is given", "[cli]") {
  const auto peak_bytes = [&](const std::string& layers) {
    const Json result = run_json({"bench", "sphere:16", "--stage", "scene", "--repeats", "2", "--size",
                                  "64x36", "--opacity", "0.5", "--layers", layers})
                            .at("results")
                            .at(0);
    Words keys;
    for (const auto& item : result.items()) keys.push_back(item.key());
    CHECK(keys == Words{"fastest", "input", "milliseconds", "peak_bytes", "repeats", "slowest", "stage",
                        "triangles", "vertices", "volume_bytes"});
    CHECK(result.at("repeats") == 2);
    CHECK(result.at("triangles") == run_json({"mesh", "sphere:16"}).at("triangles"));
    return result.at("peak_bytes").get<double>();
  };
  CHECK(peak_bytes("32") > 2 * peak_bytes("2"));
}

TEST_CASE_METHOD(Sandbox, "render writes the picture that the flags describe", "[cli]") {
  const Json result = run_json({"render", "sphere:24", "--size", "61x40", "--color", "red", "--background",
                                "#102030", "--backend", "cpu", "-o", "ball.PNG"});
  const Json mesh = run_json({"mesh", "sphere:24"});
  CHECK(result == Json{{"vertices", mesh.at("vertices")},
                       {"triangles", mesh.at("triangles")},
                       {"width", 61},
                       {"height", 40},
                       {"backend", "cpu"}});
  const Image image = read_png(path() / "ball.PNG");
  REQUIRE(image.width == 61);
  REQUIRE(image.height == 40);
  CHECK(image.pixels.front() == Colour{0x10, 0x20, 0x30, 0xff});
  const Colour centre = image.pixels[20 * 61 + 30];
  CHECK(centre.red > 2 * centre.green);
  CHECK(files() == Words{"ball.PNG"});
}

TEST_CASE_METHOD(Sandbox, "neither the thread count nor the back end changes a file", "[cli]") {
  const Words command = GENERATE(Words{"render", "gyroid:40", "--size", "90x50", "-o", "out.png"},
                                 Words{"mesh", "gyroid:40", "-o", "out.ply"});
  run_json(command);
  const std::string by_default = read(command.back());
  for (const char* threads : {"1", "3"}) {
    std::filesystem::remove(path() / command.back());
    Words arguments = command;
    arguments.insert(arguments.end(), {"--backend", "cpu", "--threads", threads});
    run_json(arguments);
    CHECK((read(command.back()) == by_default));
  }
}

TEST_CASE_METHOD(Sandbox, "with no display the viewer says so, and renders to a new file", "[cli]") {
  write("isolens-001.png", "an earlier picture");
  const Outcome outcome = run({"sphere:24", "--size", "50x30", "--azimuth", "-70"});
  CHECK(outcome.exit_code == 0);
  CHECK_THAT(outcome.err, ContainsSubstring("cannot open a window"));
  CHECK_THAT(outcome.out, ContainsSubstring("isolens-002.png"));
  CHECK(read("isolens-001.png") == "an earlier picture");
  run_json({"render", "sphere:24", "--size", "50x30", "--azimuth", "-70", "-o", "rendered.png"});
  CHECK((read("isolens-002.png") == read("rendered.png")));

  CHECK(run({"--size", "30x20"}).exit_code == 0);
  CHECK(read_png(path() / "isolens-003.png").width == 30);
}

TEST_CASE_METHOD(Sandbox, "render saves its layers, and says when it had too few", "[cli]") {
  const Words sphere{"render", "sphere:20", "--size", "31x21", "--opacity", "0.5", "-o", "a.png"};
  const auto run_with = [&](Words more) {
    more.insert(more.begin(), sphere.begin(), sphere.end());
    return run(more);
  };
  CHECK(run_with({"--layers", "3", "--save-layers", "layers.npz"}).err.empty());
  // Read as a volume, the first array is pix_to_face.
  const Json faces = run_json({"info", "layers.npz"});
  CHECK(faces.at("dims") == Json{3, 31, 21});
  CHECK(faces.at("type") == "int32");
  CHECK(faces.at("min") == -1);
  CHECK(faces.at("max") > 100);

  CHECK_THAT(run_with({"--layers", "1"}).err, ContainsSubstring("--layers"));
  CHECK_THAT(run_with({"--layers", "151"}).err, ContainsSubstring("from 1 to 150"));
  CHECK(run_with({"--inside", "label"}).exit_code == 2);
  CHECK(run_with({"--save-layers", "missing/layers.npz"}).exit_code == 5);
  CHECK(run({"render", "layers.npz", "-o", "a.png", "--save-layers", "./layers.npz"}).exit_code == 2);
  CHECK(files() == Words{"a.png", "layers.npz"});
}

TEST_CASE_METHOD(Sandbox, "bench reports the chosen stages for each input", "[cli]") {
  const Json bench = run_json({"bench", "--stage", "extract", "--stage", "frame", "sphere:16", "gyroid:20",
                               "--repeats", "3", "--size", "64x36"});
  CHECK(!bench.at("device").get<std::string>().empty());
  Words rows;
  for (const Json& result : bench.at("results")) {
    rows.push_back(result.at("input").get<std::string>() + " " + result.at("stage").get<std::string>());
    CHECK(result.at("fastest") > 0);
    CHECK(result.at("fastest") <= result.at("milliseconds"));
    CHECK(result.at("milliseconds") <= result.at("slowest"));
  }
  CHECK(rows == Words{"sphere:16 extract", "sphere:16 frame", "gyroid:20 extract", "gyroid:20 frame"});
  CHECK_THAT(run({"bench", "sphere:16", "--repeats", "1", "--size", "64x36"}).out,
             ContainsSubstring("raster"));
}

TEST_CASE_METHOD(Sandbox, "any file name opens, and stays text in JSON", "[cli]") {
  const std::string name = GENERATE("two words.nrrd", "Schädel 頭.nrrd", "quote\"back\\slash\nline.nrrd",
                                    "[a,b]", "{}%s%n", "render", "-dash.nrrd", "--json");
  // No name on Windows holds a quote.
  if (tests_windows_program() && name.find('"') != std::string::npos) return;
  write(name, spike_nrrd());
  CHECK(run_json({"info", "--", name}).at("name") == name);
  if (name[0] != '-')
    CHECK(run_json({"mesh", name, "--level", "-500", "-o", name + ".ply"}).at("vertices") == 6);
}

TEST_CASE_METHOD(Sandbox, "a file name that is not UTF-8 leaves the JSON valid", "[cli]") {
  write("caf\xe9.nrrd", spike_nrrd());
  CHECK(run_json({"info", "caf\xe9.nrrd"}).at("name") == "caf\xef\xbf\xbd.nrrd");
}

}  // namespace
}  // namespace isolens::test
