#include <catch2/catch_test_macros.hpp>
#include <semaphore>

#include "gui/jobs/volume_loader.h"

namespace isolens::gui {

TEST_CASE("The loader delivers only what is still wanted", "[gui]") {
  std::counting_semaphore<> finished(0);
  VolumeLoader loader([&] { finished.release(); });

  SECTION("the latest request wins") {
    loader.open("gyroid:48");
    loader.open("sphere:16");
    finished.acquire();
    finished.acquire();
    const auto outcome = loader.take_outcome();
    REQUIRE(outcome);
    CHECK(outcome->opened->scene.volumes.at(0)->dims.x == 16);
  }
  SECTION("a cancelled load has no outcome") {
    loader.open("sphere:16");
    CHECK(loader.status()->input == "sphere:16");
    loader.cancel();
    finished.acquire();
  }
  SECTION("a failure names the file") {
    loader.open("/no/such/volume.nii");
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
