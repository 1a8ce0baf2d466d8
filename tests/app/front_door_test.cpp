#include <catch2/catch_approx.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <numbers>

#include "app/app.h"
#include "io/formats/png/read_image.h"
#include "tests/support/backends.h"
#include "tests/support/scratch_folder.h"

namespace isolens {
namespace {

using Catch::Approx;
using Catch::Matchers::StartsWith;

TEST_ON_BOTH_BACKENDS("The front door opens, edits, renders, measures and saves", "[app]") {
  const test::ScratchFolder folder;
  Progress progress;
  Scene scene = app::open({.input = "sphere:40"}, progress).scene;
  CHECK(
      app::edit(scene, {{"level", {0.0, 6.0}}, {"opacity", {0.3, 1.0}}, {"size", {std::vector{90.0, 60.0}}}})
          .empty());

  app::Engine engine(backend);
  const app::Picture picture = engine.render(scene);
  engine.save_picture(scene, folder / "a.png", {}, progress);
  CHECK((read_png((folder / "a.png").string()) == picture.image));

  // The sample's value is 16 less the distance from its centre.
  const app::MeasuredMeshes measured = engine.measure(scene, {}, progress);
  REQUIRE(measured.reports.size() == 2);
  CHECK(measured.reports[1].measures.area == Approx(4 * std::numbers::pi * 10 * 10).epsilon(0.01));
  CHECK(measured.reports[0].triangles + measured.reports[1].triangles == picture.counts.triangles);

  CHECK(
      app::save_meshes(scene, engine.meshes(scene, progress).meshes, folder / "a.stl", {}, progress).empty());
  CHECK(folder.read("a.stl").size() == 84 + 50 * picture.counts.triangles);
}

TEST_CASE("A store never replaces its own input, however the name is spelt", "[app]") {
  const test::ScratchFolder folder;
  Progress progress;
  constexpr size_t most_bytes = 1 << 24;
  app::save_store(app::open({.input = "sphere:12"}, progress).scene, folder / "scan.zarr", most_bytes,
                  progress);
  folder.write("scan.zarr/notes.txt", "precious");
  const Scene scene = app::open({.input = (folder / "scan.zarr").string()}, progress).scene;
  for (const char* name : {"scan.zarr", "./scan.zarr", "SCAN.zarr"}) {
    CAPTURE(name);
    // Only the file system knows whether it tells the cases apart.
    if (std::filesystem::exists(folder / name)) {
      CHECK_THROWS_WITH(app::save_store(scene, folder / name, most_bytes, progress),
                        Catch::Matchers::ContainsSubstring("holds the input"));
    } else {
      CHECK_NOTHROW(app::save_store(scene, folder / name, most_bytes, progress));
    }
    CHECK(folder.read("scan.zarr/notes.txt") == "precious");
  }
}

TEST_CASE("Notes name settings in each front end's way", "[app]") {
  Progress progress;
  Scene scene = app::open({.input = "sphere:12"}, progress).scene;
  const app::Notes idle =
      app::edit(scene, {{"keep-point", {"1,2,3"}}, {"min-piece", {99.0}}, {"size", {"9x9"}}});
  REQUIRE(idle.size() == 1);
  CHECK(idle[0].worded(Spelling::flag) == "--keep-point has no effect without --keep nearest");
  CHECK(idle[0].worded(Spelling::keyword) == "keep_point has no effect without keep nearest");

  const app::Notes empty =
      app::notes_on_picture(app::Engine(kernels::make_cpu_backend()).render(scene).counts, scene);
  REQUIRE(empty.size() == 1);
  CHECK_THAT(empty[0].worded(Spelling::keyword),
             StartsWith("the surface at level 0 is empty after min_piece: "));
}

}  // namespace
}  // namespace isolens
