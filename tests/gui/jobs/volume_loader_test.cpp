#include <catch2/catch_test_macros.hpp>
#include <semaphore>

#include "gui/jobs/loading/volume_loader.h"

namespace isolens::gui {

TEST_CASE("The loader delivers only what is still wanted", "[gui]") {
  std::counting_semaphore<> finished(0);
  VolumeLoader loader([&] { finished.release(); });

  SECTION("the latest request wins") {
    loader.open({"gyroid:48"});
    loader.open({"sphere:16"});
    finished.acquire();
    finished.acquire();
    const auto outcome = loader.take_outcome();
    REQUIRE(outcome);
    CHECK(outcome->opened->scene.first_volume()->dims.x == 16);
  }
  SECTION("settings are applied, and one that does not suit the volume costs only itself") {
    loader.open({"sphere:16"}, {{"level", {2.5}}, {"frame", {7.0}}, {"point-radius", {3.0}}});
    finished.acquire();
    const auto outcome = loader.take_outcome();
    REQUIRE(outcome);
    CHECK(outcome->opened->scene.surfaces().front().level == 2.5);
    REQUIRE(outcome->refusals.size() == 1);
    CHECK(outcome->refusals.front().setting() == "frame");
    REQUIRE(outcome->notes.size() == 1);
    CHECK(outcome->notes.front().setting() == "point-radius");
  }
  SECTION("a cancelled load has no outcome") {
    loader.open({"sphere:16"});
    CHECK(loader.status()->input == "sphere:16");
    loader.cancel();
    finished.acquire();
  }
  SECTION("a failure names the file") {
    loader.open({"/no/such/volume.nii"});
    finished.acquire();
    const auto outcome = loader.take_outcome();
    REQUIRE(outcome);
    CHECK_FALSE(outcome->opened);
    CHECK(outcome->error.find("/no/such/volume.nii") != std::string::npos);
  }
  CHECK_FALSE(loader.status());
  CHECK_FALSE(loader.take_outcome());
}

}  // namespace isolens::gui
