#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <nlohmann/json.hpp>

#include "io/formats/png/read_image.h"
#include "tests/cli/program.h"

namespace isolens::test {

TEST_CASE("fit writes a scene that gives the target again", "[cli]") {
  const Sandbox sandbox;
  sandbox.run_json({"render", "head:20", "--level", "-300", "--azimuth", "75", "--roll", "30", "--size",
                    "130x100", "--no-scene", "-o", "figure.png"});
  CHECK(sandbox.run({"fit", "head:20", "-o", "view.json"}).exit_code == 2);
  CHECK(sandbox.run({"fit", "head:20", "--target", "figure.png", "-o", "figure.png"}).exit_code == 2);
  CHECK(sandbox.run({"fit", "head:20", "--target", "missing.png", "-o", "view.json"}).exit_code == 3);

  const nlohmann::json found =
      sandbox.run_json({"fit", "head:20", "--target", "figure.png", "-o", "view.json"});
  CHECK(found["close"] == true);
  CHECK(std::abs(found["azimuth"].get<double>() - 75) < 1);
  CHECK(found["error"].get<double>() < found["before_descent"]["error"].get<double>());
  CHECK(sandbox.run_json({"mesh", "view.json"})["level"] == found["level"]);
  CHECK(sandbox.run_json({"render", "view.json", "-o", "again.png"})["width"] == 130);
}

TEST_CASE("A memory limit changes no pixel, until it is too low", "[cli]") {
  const Sandbox sandbox;
  const auto render = [&](const std::string& limit) {
    return sandbox.run(
        {"render", "gyroid:96:12", "--size", "120x90", "--memory-limit", limit, "-o", limit + ".png"});
  };
  CHECK(render("1G").err.empty());
  CHECK(render("12M").err.find("slabs") != std::string::npos);
  CHECK((read_png(sandbox / "12M.png") == read_png(sandbox / "1G.png")));
  const Outcome refused = render("1M");
  CHECK(refused.exit_code == 4);
  CHECK(refused.err.find("needs about") != std::string::npos);
}

}  // namespace isolens::test
