#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <fstream>
#include <thread>

#include "gui/jobs/loading/volume_watch.h"
#include "io/writers/npy_header.h"
#include "tests/gui/lone_voxels.h"
#include "tests/gui/opened.h"
#include "tests/support/scratch_folder.h"

namespace isolens::gui {
namespace {

using namespace test;

/// Looks at a volume's files at times of its own.
struct Watcher {
  explicit Watcher(const std::string& input, const ReadOptions& options = {})
      : watch(*opened(input, options), std::chrono::system_clock::now()) {
    CHECK_FALSE(watch.has_changed(now));
    // Some file systems stamp with a clock that ticks each few milliseconds.
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }

  /// Returns how many bright voxels a reload after that long finds, or -1 if there is no reload.
  int after(double seconds) {
    watch.has_changed(now);
    now += seconds;
    Progress progress;
    const auto volume = watch.has_changed(now) ? watch.read(progress) : nullptr;
    if (!volume) return -1;
    const std::span bytes(volume->owned_bytes().get(), volume->bytes_per_frame() * volume->frames);
    return static_cast<int>(std::ranges::count(bytes, std::byte{100}));
  }

  VolumeWatch watch;
  double now = 0;
};

}  // namespace

TEST_CASE("A file is read again once it is whole and at rest", "[gui]") {
  const ScratchFolder folder;
  Watcher watcher(folder.write("a.nrrd", lone_voxels_nrrd(1)));
  CHECK(watcher.after(9) == -1);
  folder.write("a.nrrd", lone_voxels_nrrd(2).substr(0, 100));
  CHECK(watcher.after(9) == -1);
  CHECK_FALSE(watcher.watch.has_changed(watcher.now));
  std::filesystem::remove(folder / "a.nrrd");
  CHECK(watcher.after(9) == -1);
  folder.write("a.nrrd", lone_voxels_nrrd(3));
  CHECK(watcher.after(0.1) == -1);
  CHECK(watcher.after(1) == 3);
  CHECK(watcher.after(9) == -1);
}

TEST_CASE("A file that never rests is read in its pauses, and once more when it does", "[gui]") {
  const ScratchFolder folder;
  Watcher watcher(folder.write("a.nrrd", lone_voxels_nrrd(1)));
  std::vector<int> found;
  for (int step = 0; step < 19; ++step) {
    // Its size tells each version from the last, however coarse the file system's clock.
    folder.write("a.nrrd",
                 lone_voxels_header + "#" + std::string(step, '.') + "\n\n" + lone_voxels(step % 4 + 1));
    if (const int count = watcher.after(0.125); count >= 0) found.push_back(count);
  }
  // It is read after one second, and again after two.
  CHECK(found == std::vector{4, 4});
  CHECK(watcher.watch.may_be_partial());
  CHECK(watcher.after(1) == 3);
  CHECK_FALSE(watcher.watch.may_be_partial());
  CHECK(watcher.after(9) == -1);
}

TEST_CASE("A file that changed while it was opened is read again", "[gui]") {
  const ScratchFolder folder;
  const auto start = std::chrono::system_clock::now() - std::chrono::seconds(1);
  VolumeWatch watch(*opened(folder.write("a.nrrd", lone_voxels_nrrd(1))), start);
  watch.has_changed(0);
  CHECK(watch.may_be_partial());
  CHECK(watch.has_changed(1));
}

TEST_CASE("With no pause at all, only a file that is replaced whole is read", "[gui]") {
  const ScratchFolder folder;
  Watcher watcher(folder.write("a.nrrd", lone_voxels_nrrd(1)));
  for (int step = 0; step < 4; ++step) {
    folder.write("a.nrrd", lone_voxels_header + "#" + std::string(step, '.') + "\n\n" + lone_voxels(2));
    CHECK_FALSE(watcher.watch.has_changed(step));
  }
  CHECK(watcher.watch.awaits_pause());
  std::filesystem::rename(folder.write("new", lone_voxels_nrrd(3)), folder / "a.nrrd");
  REQUIRE(watcher.watch.has_changed(4));
  std::filesystem::rename(folder.write("new", lone_voxels_nrrd(4)), folder / "a.nrrd");
  Progress progress;
  const auto volume = watcher.watch.read(progress);
  REQUIRE(volume);
  CHECK(volume->statistics().mean == 400.0 / 120);
}

TEST_CASE("A file of the right length counts as half written until its writer closes it", "[gui][posix]") {
  const ScratchFolder folder;
  const std::string file = folder.write("data/a.nrrd", lone_voxels_nrrd(1));
  std::filesystem::create_symlink("data/a.nrrd", folder / "link.nrrd");
  Watcher watcher(GENERATE(false, true) ? (folder / "link.nrrd").string() : file);
  std::ofstream neighbour(folder / "data/log.txt");
  neighbour << "stays open" << std::flush;
  std::fstream writer(file);
  const std::string next = lone_voxels_nrrd(4);
  writer << next.substr(0, next.size() - 60) << std::flush;
  CHECK(watcher.after(9) == 2);
  CHECK(watcher.watch.may_be_partial());
  CHECK(watcher.after(9) == -1);
  writer << next.substr(next.size() - 60);
  writer.close();
  CHECK(watcher.after(9) == 4);
  CHECK_FALSE(watcher.watch.may_be_partial());
  CHECK(watcher.after(9) == -1);
}

TEST_CASE("Detached data files are watched", "[gui]") {
  const std::string meta = "NDims = 3\nDimSize = 4 5 6\nElementType = MET_UCHAR\nElementDataFile = ";
  const auto [name, header] = GENERATE_COPY(table<std::string, std::string>({
      {"a.nhdr", lone_voxels_header + "data file: data/part1.raw\n"},
      {"a.nhdr", lone_voxels_header + "Data File: LIST 3\r\ndata/part1.raw\r\n"},
      {"a.nhdr", lone_voxels_header + "datafile: data/part%d.raw 1 1 1 3\n"},
      {"a.mhd", meta + "data\\part1.raw\n"},
  }));
  INFO(header);
  const ScratchFolder folder;
  folder.write("data/part1.raw", lone_voxels(1));
  Watcher watcher(folder.write(name, header));
  folder.write("data/other.raw", lone_voxels(4));
  CHECK_FALSE(watcher.watch.has_changed(1));
  std::filesystem::remove(folder / "data/part1.raw");
  CHECK(watcher.after(9) == -1);
  folder.write("data/part1.raw", lone_voxels(2));
  CHECK(watcher.after(9) == 2);
}

TEST_CASE("A folder or a sequence is read again as it grows, and waits longer when it shrinks", "[gui]") {
  const ScratchFolder folder;
  const std::string step = npy_header("|u1", "6, 5, 4") + lone_voxels(1);
  const std::string first = folder.write("step1.npy", step);
  folder.write("step2.npy", step);
  Watcher watcher =
      GENERATE(true, false) ? Watcher(folder.path().string()) : Watcher(first, {{"sequence", "all"}});
  folder.write("step3.npy", step);
  CHECK(watcher.after(1) == 3);
  std::filesystem::remove(folder / "step3.npy");
  CHECK(watcher.after(1) == -1);
  CHECK(watcher.after(9) == 2);
}

}  // namespace isolens::gui
