#include <catch2/catch_test_macros.hpp>
#include <random>
#include <thread>

#include "core/errors.h"
#include "io/png_reader.h"
#include "io/write_mesh.h"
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

Mesh triangle(double origin = 10) {
  return {.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
          .normals = {{0, 0, 1}, {0, 1, 0}, {1, 0, 0}},
          .faces = {{0, 1, 2}},
          .index_to_world = {{2, 0, 0, 0}, {0, 3, 0, 0}, {0, 0, 4, 0}, {origin, 20, 30, 1}}};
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
  CHECK_THROWS_AS(write_png(folder / "no/a.png", noise_image(2, 3)), OutputError);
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

TEST_CASE("A new PNG never takes another's name, even in a race", "[io]") {
  const ScratchFolder folder;
  folder.write("sphere-8-001.png", "precious");
  CHECK(write_new_png(std::filesystem::relative(folder.path()), "sphere:8", noise_image(3, 2)).is_absolute());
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

TEST_CASE("PLY holds world coordinates and normals", "[io]") {
  const ScratchFolder folder;
  write_mesh(folder / "a.PLY", triangle(), {.is_lps = true, .units = "mm"});
  CHECK(folder.read("a.PLY") ==
        "ply\nformat binary_little_endian 1.0\ncomment isolens\ncomment SPACE=LPS\ncomment units mm\n"
        "element vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
        "property float nx\nproperty float ny\nproperty float nz\n"
        "element face 1\nproperty list uchar int vertex_indices\nend_header\n" +
            packed<float>({10, 20, 30, 0, 0, 1, 12, 20, 30, 0, 1, 0, 10, 23, 30, 1, 0, 0}) + "\3" +
            packed<int32_t>({0, 1, 2}));

  write_mesh(folder / "far.ply", triangle(1e9), {.units = "x\nend_header"});
  CHECK_THAT(folder.read("far.ply"),
             ContainsSubstring("comment isolens\nelement vertex 3\nproperty double x") &&
                 ContainsSubstring(packed<double>({1e9 + 2, 20, 30})));
}

TEST_CASE("STL is in millimetres where the units are known", "[io]") {
  const ScratchFolder folder;
  const auto body = [](double scale) {
    std::vector<double> corners{10, 20, 30, 12, 20, 30, 10, 23, 30};
    for (double& number : corners) number *= scale;
    return packed<uint32_t>({1}) + packed<float>({0, 0, 1}) + packed<float>(corners) + packed<uint16_t>({0});
  };
  write_mesh(folder / "a.stl", triangle(), {.is_lps = true, .units = "cm"});
  CHECK(folder.read("a.stl").starts_with("isolens SPACE=LPS UNITS=mm "));
  CHECK(folder.read("a.stl").substr(80) == body(10));
  write_mesh(folder / "a.stl", triangle(), {});
  CHECK(folder.read("a.stl") == "isolens" + std::string(73, ' ') + body(1));
  write_mesh(folder / "a.stl", {}, {});
  CHECK(folder.read("a.stl").substr(80) == packed<uint32_t>({0}));
}

TEST_CASE("A large mesh keeps the order of its faces", "[io]") {
  const ScratchFolder folder;
  Mesh mesh = triangle();
  mesh.faces.clear();
  std::string faces;
  for (uint32_t i = 0; i < 150'000; ++i) {
    mesh.faces.push_back({i % 3, i / 7 % 3, i / 1000 % 3});
    faces += '\3';
    for (const uint32_t vertex : {i % 3, i / 7 % 3, i / 1000 % 3}) append_number(faces, vertex);
  }
  write_mesh(folder / "a.ply", mesh, {});
  CHECK(folder.read("a.ply").ends_with(faces));
}

TEST_CASE("An unknown mesh extension is wrong usage, and writes nothing", "[io]") {
  const ScratchFolder folder;
  CHECK_NOTHROW(check_mesh_path("a.Stl"));
  CHECK_THROWS_WITH(check_mesh_path("a.xyz"), ContainsSubstring("a.xyz") && ContainsSubstring(".ply .stl"));
  CHECK_THROWS_AS(write_mesh(folder / "ply", triangle(), {}), UsageError);
  CHECK(folder.entries() == 0);
}

}  // namespace
}  // namespace isolens::test
