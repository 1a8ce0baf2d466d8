#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <map>
#include <nlohmann/json.hpp>

#include "base/scramble.h"
#include "tests/cli/program.h"
#include "tests/support/tested_program.h"

namespace isolens::test {
namespace {

using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

/// Full of dust, thin walls and handles, with many voxels at the level 100.
std::string noise_nrrd() {
  std::string voxels(27 * 19 * 15, '\0');
  for (size_t i = 0; i < voxels.size(); ++i) voxels[i] = static_cast<char>(scramble(i) % 11 * 20);
  return "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 27 19 15\nspacings: 1 0.7 2\nencoding: raw\n\n" +
         voxels;
}

/// With its corners welded by position, each edge must be walked once in each direction.
bool is_watertight(const std::string& stl) {
  std::map<std::pair<std::string, std::string>, int> edges;
  for (size_t record = 84; record < stl.size(); record += 50) {
    const auto corner = [&](size_t index) { return stl.substr(record + 12 + 12 * (index % 3), 12); };
    for (size_t side = 0; side < 3; ++side) ++edges[{corner(side), corner(side + 1)}];
  }
  return !edges.empty() && std::ranges::all_of(edges, [&](const auto& edge) {
    const auto& [from, to] = edge.first;
    return edge.second == 1 && from != to && edges.contains({to, from});
  });
}

Words joined(Words first, const Words& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

}  // namespace

TEST_CASE_METHOD(Sandbox, "a smoothed or decimated mesh stays watertight", "[cli]") {
  write("noise.nrrd", noise_nrrd());
  const Words command{"mesh", "noise.nrrd", "--level", "100", "--cap", "-o", "a.stl"};
  const auto whole = run_json(command);
  const double all = whole["triangles"];
  for (const auto& [passes, share] : {std::pair{"0", "0.5"}, {"30", "1"}, {"10", "0.4"}}) {
    CAPTURE(passes, share);
    const auto report = run_json(joined(command, {"--smooth-mesh", passes, "--decimate", share}));
    const std::string stl = read("a.stl");
    CHECK(report["triangles"] == (stl.size() - 84) / 50);
    CHECK(report["triangles"].get<double>() == Approx(all * std::stod(share)).margin(all * 0.05));
    CHECK(report["boundary_edges"] == 0);
    CHECK(report["pieces"] == whole["pieces"]);
    CHECK(is_watertight(stl));
  }
  CHECK_THAT(run(joined(command, {"--decimate", "0.001"})).err,
             ContainsSubstring("its pieces and handles need"));
  CHECK(is_watertight(read("a.stl")));
}

TEST_CASE_METHOD(Sandbox, "smoothing a mesh takes out its steps, and keeps its volume and its caps",
                 "[cli]") {
  std::string voxels;
  for (int i = 0; i < 33 * 31 * 15; ++i) {
    const int x = i % 33 - 16;
    const int y = i / 33 % 31 - 15;
    const int z = i / (33 * 31);
    voxels += x * x + y * y + z * z < 13 * 13 ? '\1' : '\0';
  }
  write("dome.nrrd", "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 33 31 15\nencoding: raw\n\n" + voxels);
  const Words command{"mesh", "dome.nrrd", "--level", "0.5", "--cap"};
  const auto rough = run_json(command);
  const auto smooth = run_json(joined(command, {"--smooth-mesh", "20"}));
  const double dome_area = 2 * 3.14159 * 13 * 13;
  CHECK(rough["area"].get<double>() > dome_area * 1.05);
  CHECK(smooth["area"].get<double>() == Approx(dome_area).epsilon(0.02));
  CHECK(smooth["volume"].get<double>() == Approx(rough["volume"].get<double>()).epsilon(0.005));
  CHECK(smooth["bounds"][0][2] == 0);
}

TEST_CASE_METHOD(Sandbox, "mesh counts pieces, and leaves hidden surfaces out of its report, table and file",
                 "[cli]") {
  // No name on Windows holds a quote.
  const std::string quote = tests_windows_program() ? "" : "\"";
  const std::string name = "=spike, " + quote + "a.nrrd";
  write(name, spike_nrrd());
  const auto report = run_json({"mesh", name, "--level", "-900", "--level", "-500", "--visible", "false",
                                "--visible", "true", "--csv", "a.csv", "-o", "a.stl"});
  CHECK(report["surfaces"].size() == 1);
  CHECK(report["pieces"] == 1);
  CHECK(read("a.stl").size() == 84 + 8 * 50);
  CHECK(read("a.csv") ==
        "surface,file,frame,inside,level,pieces,area,volume,distance,unit\n"
        "2,\"'=spike, " +
            quote + quote + "a.nrrd\",0,above,-500,1,7,1,,mm\n");
}

TEST_CASE_METHOD(Sandbox, "the area of a kept piece leaves out its caps, though they hold it together",
                 "[cli]") {
  std::string voxels(4 * 5 * 6, '\0');
  voxels.replace(40, 40, 40, '\2');
  write("plate.nrrd", "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 4 5 6\nencoding: raw\n\n" + voxels);
  const Words command{"mesh", "plate.nrrd", "--level", "1", "--keep", "largest"};
  CHECK(run_json(command)["area"] == 12);
  CHECK(run_json(joined(command, {"--cap"}))["area"] == 24);
}

TEST_CASE_METHOD(Sandbox, "mesh wraps a periodic grid only when asked", "[cli]") {
  std::string values;
  for (int i = 0; i < 2 * 3 * 4; ++i) values += "24 ";
  write("CHGCAR", "cell\n1\n2 0 0\n0 3 0\n0 0 4\nH\n1\nDirect\n0 0 0\n\n2 3 4\n" + values + "\n");
  const Words command{"mesh", "CHGCAR", "--level", "0.5", "--cap"};
  CHECK(run_json(command)["volume"].get<double>() == Approx(6));
  CHECK(run_json(joined(command, {"--wrap"}))["volume"].get<double>() == Approx(24));
}

TEST_CASE_METHOD(Sandbox, "a cleaning flag that cannot be honoured is wrong usage", "[cli]") {
  for (const Words& flags : {Words{"--decimate", "0"},
                             {"--decimate", "25"},
                             {"--smooth-mesh", "1.5"},
                             {"--csv", "a.nrrd"},
                             {"--visible", "false"}}) {
    const Outcome outcome = run(joined({"mesh", "sphere:8"}, flags));
    CHECK(outcome.exit_code == 2);
    CHECK_THAT(outcome.err, ContainsSubstring(flags.front()));
  }
  CHECK(files().empty());
}

}  // namespace isolens::test
