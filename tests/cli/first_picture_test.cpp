// What a command chooses by itself: levels, frames, the inside, and the framing.
#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "io/formats/png/read_image.h"
#include "tests/cli/program.h"

namespace isolens::test {
namespace {

using Catch::Approx;
using Catch::Matchers::ContainsSubstring;
using nlohmann::json;

json scene_from(const Sandbox& box, Words words) { return box.render_scene(std::move(words), "80x60"); }

double covered_share(const Sandbox& box) {
  const Image image = read_png(box / "a.png");
  const auto empty = std::ranges::count(image.pixels, image.pixels.front());
  return 1 - static_cast<double>(empty) / static_cast<double>(image.pixels.size());
}

TEST_CASE_METHOD(Sandbox, "A channel gets its own level, and a step in time does not", "[cli]") {
  constexpr std::array heights{1000.0, 100.0, 2000.0};
  write("a.npy",
        ball_npy([&](double distance, int, int frame) { return distance < 6 ? heights[frame] : 0.0; }, 3));
  const auto level = [&](const Words& flags) {
    Words words{"mesh", "a.npy"};
    words.insert(words.end(), flags.begin(), flags.end());
    return run_json(words)["level"].get<double>();
  };
  CHECK(level({}) == 500.5);
  CHECK(level({"--frame", "1"}) == 50.5);
  CHECK(level({"--frame", "2"}) == 500.5);
  CHECK(level({"--frame", "2", "--axes", "czyx"}) == 1000.5);
  CHECK(level({"--frame", "1", "--axes", "tzyx"}) == 500.5);
  scene_from(*this, {"a.npy"});
  CHECK(scene_from(*this, {"a.json", "--frame", "1"})["surfaces"][0]["level"] == 500.5);
}

TEST_CASE_METHOD(Sandbox, "Colours from a series follow the surface's step", "[cli]") {
  write("a.npy", ball_npy([](double distance, int, int frame) { return 5 + frame - distance; }, 4));
  write("b.npy", ball_npy([](double, int x, int frame) { return x + 100 * frame; }, 4));
  write("c.npy", ball_npy([](double, int x, int frame) { return x + 100 * frame; }, 2));
  const json followed =
      scene_from(*this, {"a.npy", "--level", "0", "--frame", "2", "--colour-from", "b.npy"});
  CHECK(followed["colour_frame"] == 2);
  CHECK(followed["colour_range"][0] > 200);
  CHECK(scene_from(*this, {"a.json", "--frame", "3"})["colour_frame"] == 3);
  CHECK(scene_from(*this, {"a.json", "--colour-frame", "1"})["colour_frame"] == 1);
  CHECK(scene_from(*this, {"a.json", "--frame", "2"})["colour_frame"] == 1);
  CHECK(scene_from(*this, {"a.npy", "--frame", "1", "--colour-from", "c.npy"})["colour_frame"] == 0);
  // These frames may be channels, one of which colours another.
  CHECK(scene_from(*this, {"a.npy", "--frame", "2", "--colour-by", "volume"})["colour_frame"] == 0);

  json edited = followed;
  edited.erase("colour_frame");
  write("edited.json", edited.dump());
  CHECK(scene_from(*this, {"edited.json"})["colour_frame"] == 0);
}

TEST_CASE_METHOD(Sandbox, "A signed distance opens at zero, and a surface that is inside out gets a note",
                 "[cli]") {
  for (const double limit : {100.0, 3.0}) {
    write("a.npy",
          ball_npy([&](double distance, int, int) { return std::clamp(distance - 7, -limit, limit); }));
    const json mesh = run_json({"mesh", "a.npy"});
    CHECK(mesh["level"] == 0);
    CHECK(mesh["volume"].get<double>() == Approx(1437).epsilon(0.02));
    CHECK(run_json({"mesh", "a.npy", "--level", "0"})["volume"] == mesh["volume"]);
  }
  write("b.npy", ball_npy([](double distance, int, int) { return distance * distance; }));
  CHECK_THAT(run({"mesh", "b.npy", "--level", "30"}).err,
             ContainsSubstring("inside out") && ContainsSubstring("--inside below"));
  const Words render{"render", "b.npy", "--level", "30", "--size", "9x9", "-o", "a.png", "--inside"};
  for (const char* const inside : {"above", "below"}) {
    Words words = render;
    words.emplace_back(inside);
    CHECK(ContainsSubstring("inside out").match(run(words).err) == (words.back() == "above"));
  }
}

TEST_CASE_METHOD(Sandbox, "Colours from a volume that misses the surface get a warning", "[cli]") {
  write("a.npy", ball_npy([](double distance, int, int) { return 7 - distance; }));
  write("b.npy", ball_npy([](double distance, int x, int) { return distance < 3 ? x : NAN; }));
  const auto notes_with = [&](const char* colours) {
    return run({"render", "a.npy", "--level", "0", "--colour-from", colours, "--size", "9x9", "-o", "a.png"})
        .err;
  };
  CHECK_THAT(notes_with("b.npy"), ContainsSubstring("warning: b.npy has no values on the surface"));
  CHECK(notes_with("a.npy").empty());
}

TEST_CASE_METHOD(Sandbox, "The flag --fit frames what is drawn, and the scene stores the camera", "[cli]") {
  write("a.npy",
        ball_npy([](double distance, int x, int) { return x == 23 && distance < 12.1 ? 1 : 2 - distance; }));
  scene_from(*this, {"a.npy", "--level", "0", "--keep", "largest"});
  CHECK(covered_share(*this) < 0.01);
  const json fitted = scene_from(*this, {"a.npy", "--level", "0", "--keep", "largest", "--fit"});
  CHECK(covered_share(*this) > 0.45);
  CHECK(run({"test", "a.png"}).exit_code == 0);
  const json halved =
      scene_from(*this, {"a.npy", "--level", "0", "--keep", "largest", "--fit", "--zoom", "0.5"});
  CHECK(halved["zoom"].get<double>() == fitted["zoom"].get<double>() / 2);
}

TEST_CASE_METHOD(Sandbox, "The window's first picture frames the subject, and cuts off no atom", "[cli]") {
  write("a.npy", ball_npy([](double distance, int, int) { return distance < 4 ? 1 : 0; }));
  const json scene = scene_from(*this, {"a.npy", "--first-picture"});
  CHECK(covered_share(*this) > 0.3);
  CHECK(scene["clean_cuts"] == true);
  CHECK_FALSE(scene_from(*this, {"a.npy"}).contains("clean_cuts"));

  // The atom lies well outside the grid.
  write("a.cube", "a\nb\n1 0 0 0\n2 1 0 0\n2 0 1 0\n2 0 0 1\n8 0 0 0 9\n0 1 2 3 4 5 6 7\n");
  scene_from(*this, {"a.cube", "--first-picture"});
  const Image image = read_png(path() / "a.png");
  const auto is_oxygen = [](Colour pixel) { return pixel.red > 2 * pixel.green; };
  CHECK(std::ranges::count_if(image.pixels, is_oxygen) > 10);
  CHECK(std::none_of(image.pixels.begin(), image.pixels.begin() + image.width, is_oxygen));
}

TEST_CASE_METHOD(Sandbox, "The first picture shows both lobes, the atoms within, and few slices", "[cli]") {
  const auto cube_of = [](const auto& value_at) {
    std::string text = "a\nb\n1 0 0 0\n9 1 0 0\n9 0 1 0\n9 0 0 1\n8 0 4 4 4\n";
    for (int i = 0; i < 9 * 9 * 9; ++i) {
      const int x = i / 81 - 4;
      text += std::to_string(value_at(x, std::hypot(x, i / 9 % 9 - 4, i % 9 - 4))) + "\n";
    }
    return text;
  };
  write("orbital.cube", cube_of([](int x, double radius) { return x * std::exp(-radius / 3); }));
  const json lobes = scene_from(*this, {"orbital.cube", "--first-picture"})["surfaces"];
  REQUIRE(lobes.size() == 2);
  CHECK(lobes[1]["level"].get<double>() == -lobes[0]["level"].get<double>());
  write("density.cube", cube_of([](int, double radius) { return std::exp(-radius); }));
  CHECK(scene_from(*this, {"density.cube", "--first-picture"})["surfaces"][0]["opacity"] == 0.5);
  CHECK(scene_from(*this, {"density.cube"})["surfaces"][0]["opacity"] == 1);

  write("thin_32x32x2_uint8.raw", std::string(1000, 'a') + std::string(1048, 'z'));
  CHECK(scene_from(*this, {"thin_32x32x2_uint8.raw", "--first-picture"})["slices"] == true);
  CHECK(scene_from(*this, {"thin_32x32x2_uint8.raw"})["slices"] == false);
}

}  // namespace
}  // namespace isolens::test
