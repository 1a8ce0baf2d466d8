#include <catch2/catch_test_macros.hpp>
#include <csignal>
#include <random>
#include <thread>

#include "base/errors.h"
#include "base/os/files.h"
#include "base/os/signals.h"
#include "io/formats/png/read_image.h"
#include "io/writers/png.h"
#include "tests/io/fixtures.h"

namespace isolens::test {
namespace {

Image noise_image(int width, int height) {
  std::mt19937 random(1);
  Image image{width, height, std::vector<Colour>(static_cast<size_t>(width) * height)};
  for (Colour& pixel : image.pixels) pixel = std::bit_cast<Colour>(static_cast<uint32_t>(random()));
  return image;
}

TEST_CASE("A file has no name until it is whole, so a killed program leaves nothing", "[io][posix]") {
  const ScratchFolder folder;
  os::OutputFile file(folder / "a.stl");
  file.write("whole");
  CHECK(folder.entries() == 0);
  file.commit();
  CHECK(folder.entries() == 1);
  CHECK(folder.read("a.stl") == "whole");
}

TEST_CASE("libpng reads back exactly what was written, alpha included", "[io]") {
  const ScratchFolder folder;
  for (const Image& image :
       {noise_image(1, 1), noise_image(301, 201), noise_image(1, 4096), noise_image(2200, 2000)}) {
    write_png(folder / "a.png", image);
    CHECK(read_png(folder / "a.png") == image);
  }
  CHECK(folder.entries() == 1);
  CHECK_THROWS_AS(write_png(folder / "a.png", {}), OutputError);
  CHECK_THROWS_AS(write_png(folder / "a.png/a.png", noise_image(2, 3)), OutputError);
}

TEST_CASE("A PNG that is missing, foreign or cut short is refused", "[io]") {
  const ScratchFolder folder;
  CHECK_THROWS_WITH(read_png(folder / "a.png"), ContainsSubstring("a.png: No such file"));
  CHECK_THROWS_AS(read_png(folder.write("a.png", "not a picture")), InputError);
  write_png(folder / "a.png", noise_image(5, 3));
  const std::string bytes = folder.read("a.png");
  constexpr size_t end_chunk_size = 12;
  for (size_t length = 0; length < bytes.size() - end_chunk_size; ++length) {
    REQUIRE_THROWS_AS(read_png(folder.write("a.png", bytes.substr(0, length))), InputError);
  }
}

std::filesystem::path write_new_png(const std::filesystem::path& folder, std::string_view stem,
                                    const Image& image) {
  return stream_new_png(folder, stem,
                        {image.width, image.height, [&](const TakeRows& take) { take(image.pixels); }});
}

TEST_CASE("A new PNG goes into the folder that is named, and by default into the working one", "[io]") {
  namespace fs = std::filesystem;
  const ScratchFolder folder;
  const fs::path inner = folder / "inner";
  fs::create_directory(inner);
  const fs::path earlier = fs::current_path();
  fs::current_path(inner);
  for (const fs::path& name : {fs::path(), fs::path("."), inner, inner / ""})
    CHECK_NOTHROW(write_new_png(name, "a", noise_image(3, 2)));
  fs::current_path(earlier);
  CHECK(fs::exists(inner / "a-004.png"));
  CHECK(folder.entries() == 1);
}

TEST_CASE("A new PNG never takes another's name, even in a race", "[io]") {
  const ScratchFolder folder;
  folder.write("sphere-8-001.png", "precious");
  // On Windows no relative path leads to another drive.
  CHECK(
      write_new_png(std::filesystem::proximate(folder.path()), "sphere:8", noise_image(3, 2)).is_absolute());
  CHECK(read_png(folder / "sphere-8-002.png") == noise_image(3, 2));
  CHECK(folder.read("sphere-8-001.png") == "precious");

  std::vector<std::filesystem::path> paths(16);
  {
    std::vector<std::jthread> threads(paths.size());
    for (int i = 0; i < 16; ++i) {
      threads[i] =
          std::jthread([&, i] { paths[i] = write_new_png(folder.path(), "race", noise_image(i + 1, 20)); });
    }
  }
  for (int i = 0; i < 16; ++i) CHECK(read_png(paths[i]).width == i + 1);
  CHECK(folder.entries() == 18);
}

}  // namespace
}  // namespace isolens::test
