#include <fmt/format.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "base/version.h"
#include "io/formats/png/read_image.h"
#include "io/scene/scene_text.h"
#include "io/writers/png.h"
#include "tests/cli/program.h"
#include "tests/support/tested_program.h"

namespace isolens::test {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;
using Json = nlohmann::json;

/// 7x4x3 voxels with two spikes. At level 5, one of 10 is an octahedron of volume 1/6 and area sqrt(3).
std::string spikes(int first, int second) {
  std::string text = "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 7 4 3\nencoding: ascii\n\n";
  for (int i = 0; i < 84; ++i) text += fmt::format("{} ", (i == 36 ? first : 0) + (i == 46 ? second : 0));
  return text;
}

/// The reports must escape this name. On Windows no name holds < or >.
std::string odd_stem() { return tests_windows_program() ? "a&b" : "a<&>"; }

std::string odd_file(const std::string& suffix = ".png") { return "base/" + odd_stem() + suffix; }

class Baselines : public Sandbox {
 public:
  Baselines() {
    write("out/field.nrrd", spikes(10, 10));
    fs::create_directory(path() / "base");
    run_json({"render", "out/field.nrrd", "--level", "5", "--size", "90x60", "-o", odd_file()});
    run_json({"render", "sphere:8", "--size", "20x30", "-o", "base/ball.png"});
  }

  Outcome run_test(Words flags = {}) const {
    flags.insert(flags.begin(), {"test", "base"});
    return run(flags);
  }
};

TEST_CASE_METHOD(Baselines, "test passes, fails with the causes, and updates", "[cli]") {
  const std::string base = tests_windows_program() ? "base\\" : "base/";
  CHECK(run_test().out ==
        fmt::format("PASS    {0}{1}.png\nPASS    {0}ball.png\n2 passed, 0 failed\n", base, odd_stem()));
  const std::string before = read(odd_file());

  write("out/field.nrrd", spikes(10, 0));
  const Outcome outcome = run_test({"--junit", "reports/r.xml", "--html", "reports/r.html"});
  CHECK(outcome.exit_code == 1);
  CHECK_THAT(outcome.out, ContainsSubstring("FAIL    " + base + odd_stem() + ".png"));
  for (const char* part :
       {"pixels differ", "the volume's hash changed", "vertex count went from 12 to 6",
        "area went from 3.46410162 to 1.73205081 (-50%)", "pieces went from 2 to 1", "1 passed, 1 failed"}) {
    CHECK_THAT(outcome.out, ContainsSubstring(part));
  }
  CHECK((read(odd_file()) == before));
  CHECK_THAT(read("reports/r.xml"),
             ContainsSubstring(R"(tests="2" failures="1" errors="0")") &&
                 ContainsSubstring(tests_windows_program() ? "a&#38;b.png" : "a&#60;&#38;&#62;.png"));
  CHECK_THAT(read("reports/r.html"),
             ContainsSubstring(R"(alt="Difference" src="data:image/png;base64,iVBORw0KGgo)") &&
                 !ContainsSubstring(odd_stem()));

  // The failure's own pictures are no baselines.
  const Json results = Json::parse(run_test({"--json"}).out).at("results");
  REQUIRE(results.size() == 2);
  const Image baseline = read_png(path() / odd_file());
  const Image actual = read_png(path() / odd_file(".actual.png"));
  const Image difference = read_png(path() / odd_file(".diff.png"));
  int differing = 0;
  for (size_t i = 0; i < baseline.pixels.size(); ++i) {
    const bool differs = baseline.pixels[i] != actual.pixels.at(i);
    REQUIRE(differs == (difference.pixels.at(i).blue == 0));
    differing += differs ? 1 : 0;
  }
  CHECK(results[0].at("differing_pixels") == differing);
  CHECK(run_test({"--pixels-tolerance", std::to_string(differing - 1)}).exit_code == 1);
  CHECK(run_test({"--pixels-tolerance", std::to_string(differing)}).exit_code == 0);

  CHECK_THAT(run_test({"--update"}).out, ContainsSubstring("1 passed, 0 failed, 1 updated"));
  CHECK(read_png(path() / odd_file()) == actual);
  CHECK(run_test().exit_code == 0);
  CHECK_FALSE(fs::exists(path() / odd_file(".diff.png")));
}

TEST_CASE_METHOD(Baselines, "test takes its data from elsewhere, and a new hash alone is a note", "[cli]") {
  std::string same_surface = spikes(10, 10);
  same_surface[same_surface.size() - 2] = '1';
  write("run 2/field.nrrd", same_surface);
  fs::remove_all(path() / "out");
  const Outcome outcome = run_test({"--data-dir", "run 2"});
  CHECK(outcome.exit_code == 0);
  CHECK_THAT(outcome.out, ContainsSubstring("note: the volume's hash changed"));
  CHECK(run({"test", odd_file(), "--volume", "run 2/field.nrrd"}).exit_code == 0);

  write("run 2/out/field.nrrd", spikes(10, 0));
  CHECK(run_test({"--data-dir", "run 2", "--output-dir", "failed"}).exit_code == 1);
  CHECK(fs::exists(path() / "failed" / odd_file(".diff.png")));
}

TEST_CASE_METHOD(Baselines, "test asserts area, volume and pieces when it is asked to", "[cli]") {
  write("out/field.nrrd", spikes(10, 0));
  const auto exit_code = [&](const std::string& flag, const std::string& value) {
    return run_test({"--pixels-tolerance", "100%", flag, value}).exit_code;
  };
  CHECK(exit_code("--area-tolerance", "51%") == 0);
  CHECK(exit_code("--area-tolerance", "49%") == 1);
  CHECK(exit_code("--volume-tolerance", "0.17") == 0);
  CHECK(exit_code("--volume-tolerance", "0.16") == 1);
  CHECK(exit_code("--pieces-tolerance", "1") == 0);
  CHECK(exit_code("--pieces-tolerance", "0") == 1);
  CHECK(exit_code("--area-tolerance", "-1") == 2);
}

TEST_CASE_METHOD(Baselines, "test names another renderer, and forgives small steps only if asked", "[cli]") {
  const fs::path ball = path() / "base/ball.png";
  Json scene = Json::parse(find_scene_text(ball).value());
  scene["renderer"] = renderer_version + 1;
  Image image = read_png(ball);
  image.pixels[0].green += 2;
  write_png(ball, image, scene.dump());
  CHECK_THAT(run_test().out, ContainsSubstring("1 of 600 pixels differ") &&
                                 ContainsSubstring("the renderer's version went from"));
  CHECK(run_test({"--tolerance", "1"}).exit_code == 1);
  CHECK(run_test({"--tolerance", "2"}).exit_code == 0);
  CHECK(run_test({"--tolerance", "255", "--pixels-tolerance", "100%", "--size", "30x20"}).exit_code == 1);
}

TEST_CASE_METHOD(Baselines, "test never takes a missing file for a changed picture", "[cli]") {
  fs::create_directory(path() / "empty");
  CHECK(run({"test", "empty"}).exit_code == 3);
  CHECK(run({"test", "base", "gone.png"}).exit_code == 3);
  CHECK(run({"test"}).exit_code == 2);
  CHECK(run_test({"--data-dir", "empty"}).exit_code == 3);

  fs::create_directory(path() / "base/slices");
  write_png(path() / "base/slices/1.png", {1, 1, {Colour()}});
  CHECK(run_test().exit_code == 0);
  fs::rename(path() / "base/slices/1.png", path() / "base/stripped.png");
  const Outcome outcome = run_test({"--zoom", "2"});
  CHECK(outcome.exit_code == 3);
  CHECK_THAT(outcome.out, ContainsSubstring("0 passed, 2 failed, 1 could not be checked"));
}

TEST_CASE_METHOD(Baselines, "render compares with a reference", "[cli]") {
  const auto render = [&](const std::string& reference, const std::string& zoom, const std::string& output) {
    return run({"render", "sphere:8", "--size", "20x30", "--zoom", zoom, "--reference", reference, "-o",
                output})
        .exit_code;
  };
  CHECK(render("base/ball.png", "1", "a.png") == 0);
  CHECK_FALSE(fs::exists(path() / "a.diff.png"));
  CHECK(render("base/ball.png", "1.1", "a.png") == 1);
  CHECK(read_png(path() / "a.diff.png").height == 30);
  CHECK(render("gone.png", "1", "a.png") == 3);
  CHECK(render("base/ball.png", "1.1", "base/ball.png") == 2);
}

TEST_CASE_METHOD(Sandbox, "doctor tests the CPU, and says why there is no GPU, window or interop", "[cli]") {
  const Outcome outcome = run({"doctor", "--json"}, {"CUDA_VISIBLE_DEVICES="});
  CHECK(outcome.exit_code == 0);
  const Json report = Json::parse(outcome.out);
  CHECK(report.at("cpu").at("self_test") == "passed");
  CHECK(report.at("cuda").at("self_test") == "skipped");
  for (const char* part : {"cuda", "opengl", "interop"}) CHECK(report.at(part).at("problem").is_string());
  CHECK(run({"doctor", "--backend", "cuda"}, {"CUDA_VISIBLE_DEVICES="}).exit_code == 4);
}

}  // namespace
}  // namespace isolens::test
