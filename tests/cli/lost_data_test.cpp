// No output may replace a file that the scene reads, and nothing half written may be left behind.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>
#include <map>

#include "io/writers/png.h"
#include "tests/cli/program.h"

namespace isolens::test {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;

std::map<fs::path, std::string> contents_of(const Sandbox& box) {
  std::map<fs::path, std::string> contents;
  for (const fs::path& path : fs::recursive_directory_iterator(box.path()))
    contents[path] = fs::is_regular_file(path) ? box.read(path.string()) : "";
  return contents;
}

void write_slices(const Sandbox& box) {
  for (uint8_t z = 0; z < 4; ++z)
    write_png(box / ("slices/z-000" + std::to_string(z) + ".png"),
              {4, 4, std::vector<Colour>(16, {z, z, z})});
}

TEST_CASE_METHOD(Sandbox, "No output replaces an input, by any path or link", "[cli]") {
  // The content decides how a file is read, so these are volumes whatever their names say.
  for (const char* const name : {"vol.npz", "vol.csv", "vol.json", "step1.ply", "step2.ply"})
    write(name, spike_nrrd());
  write("data.stl", "abcdefgh");
  write("head.nhdr",
        "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 2 2 2\nencoding: raw\ndata file: data.stl\n");
  write_slices(*this);
  fs::create_symlink("vol.npz", path() / "soft.png");
  fs::create_symlink("vol.npz", path() / "soft.xml");
  fs::create_symlink("vol.npz", path() / "soft.mp4");
  fs::create_symlink("scene.json", path() / "scene.png");
  fs::create_hard_link(path() / "vol.npz", path() / "hard.obj");
  REQUIRE(
      run({"render", "vol.npz", "--size", "60x60", "--fit", "-o", "base.png", "--save-scene", "scene.json"})
          .exit_code == 0);
  const auto before = contents_of(*this);
  for (const Words& words : std::vector<Words>{
           {"mesh", "vol.npz", "-o", "vol.npz"},
           {"mesh", "vol.npz", "-o", "hard.obj", "--csv", "new.csv"},
           {"mesh", "vol.npz", "-o", "not/yet/../../vol.npz"},
           {"mesh", "scene.json", "-o", (path() / "vol.npz").string()},
           {"mesh", "vol.csv", "--csv", "vol.csv"},
           {"mesh", "head.nhdr", "-o", "data.stl"},
           {"mesh", "step1.ply", "--sequence", "all", "-o", "step2.ply"},
           {"render", "sphere:8", "--add", "vol.npz", "--save-layers", "vol.npz", "-o", "x.png"},
           {"render", "sphere:8", "--colour-from", "vol.json", "--save-scene", "vol.json", "-o", "x.png"},
           {"render", "vol.npz", "-o", "soft.png"},
           {"render", "scene.json", "-o", "scene.png"},
           {"render", "vol.npz", "--turntable", "2", "-o", "soft.mp4"},
           {"render", "slices", "--turntable", "4", "-o", "slices/z.png"},
           {"render", "slices", "-o", "slices/z-0002.png"},
           {"fit", "vol.npz", "--add", "vol.json", "--target", "base.png", "-o", "vol.json"},
           {"test", "base.png", "--junit", "soft.xml"}}) {
    const Outcome outcome = run(words);
    CAPTURE(words, outcome.err);
    CHECK(outcome.exit_code == 2);
    CHECK_THAT(outcome.err, ContainsSubstring("would be replaced"));
    REQUIRE((contents_of(*this) == before));
  }
}

TEST_CASE_METHOD(Sandbox, "A picture beside the slices, or a scene over itself, may be written again",
                 "[cli]") {
  write_slices(*this);
  for (int time = 0; time < 2; ++time)
    CHECK(run({"render", "slices", "--size", "20x20", "-o", "slices/shot.png", "--save-scene", "a.json"})
              .exit_code == 0);
  CHECK(run({"render", "a.json", "-o", "a.png", "--save-scene", "a.json"}).exit_code == 0);
  CHECK(run({"render", "a.png", "-o", "a.png"}).exit_code == 0);
}

TEST_CASE_METHOD(Sandbox, "A missing output folder is made", "[cli]") {
  CHECK(run({"mesh", "sphere:8", "-o", "a/b/c.ply", "--csv", "d/e.csv"}).exit_code == 0);
  CHECK(run({"render", "sphere:8", "--size", "9x9", "-o", "f/g.png", "--save-scene", "h/i.json"}).exit_code ==
        0);
  CHECK(run({"test", "f", "--junit", "j/k.xml"}).exit_code == 0);
  for (const char* const name : {"a/b/c.ply", "d/e.csv", "f/g.png", "h/i.json", "j/k.xml"})
    CHECK(!read(name).empty());
}

TEST_CASE_METHOD(Sandbox, "An interrupt ends a command that is waiting, and leaves nothing behind",
                 "[cli][posix]") {
  // This ffmpeg never reads, so nothing but the signal can end the command.
  const fs::path ffmpeg = write("bin/ffmpeg",
                                "#!/bin/sh\nfor last; do :; done\n"
                                "if [ $last = -encoders ]; then echo ' V..... libx264'; exit; fi\n"
                                "echo part >$last; kill -$SIGNAL $PPID; exec sleep 600\n");
  fs::permissions(ffmpeg, fs::perms::owner_all);
  write("a.mp4", "earlier");
  for (const int signal : {SIGINT, SIGTERM}) {
    // A test that runs in the background inherits an ignored SIGINT.
    const auto earlier = std::signal(signal, SIG_DFL);
    const Outcome outcome =
        run({"render", "sphere:8", "--turntable", "3", "-o", "a.mp4"},
            {"PATH=" + ffmpeg.parent_path().string() + ":/usr/bin:/bin", "SIGNAL=" + std::to_string(signal)});
    std::signal(signal, earlier);
    CHECK(outcome.exit_code == 128 + signal);
    CHECK(files() == Words{"a.mp4", "bin"});
    CHECK(read("a.mp4") == "earlier");
  }
}

TEST_CASE_METHOD(Sandbox, "A JUnit report holds only characters that XML allows", "[cli][posix]") {
  const std::string name = "a\x01<&>\xff\xef\xbf\xbe\xef\xbf\xbf\xc3\xa9.png";
  REQUIRE(run({"render", "sphere:8", "--size", "9x9", "-o", name}).exit_code == 0);
  REQUIRE(run({"test", name, "--junit", "a.xml"}).exit_code == 0);
  const std::string report = read("a.xml");
  CHECK_THAT(report, ContainsSubstring("&#60;&#38;&#62;") && ContainsSubstring("\xc3\xa9.png"));
  for (const char* const forbidden : {"\x01", "\xff", "\xef\xbf\xbe", "\xef\xbf\xbf"})
    CHECK(report.find(forbidden) == std::string::npos);
}

}  // namespace
}  // namespace isolens::test
