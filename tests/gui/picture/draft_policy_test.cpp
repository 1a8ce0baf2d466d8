#include <catch2/catch_test_macros.hpp>

#include "gui/picture/draft_policy.h"

namespace isolens::gui {

TEST_CASE("A gesture gets drafts, and a pause in it the exact picture", "[gui]") {
  DraftPolicy policy;
  Scene scene;
  CHECK(policy.next(scene, false, false, 0) == scene);
  CHECK_FALSE(policy.next(scene, true, false, 1));

  scene.camera().azimuth += 1;
  Scene draft = scene;
  draft.samples = 1;
  CHECK(policy.next(scene, true, false, 2) == draft);
  CHECK_FALSE(policy.next(scene, true, false, 2.01));
  CHECK_FALSE(policy.next(scene, true, true, 3));
  CHECK(policy.next(scene, true, false, 4) == scene);
  CHECK_FALSE(policy.refine_time());
  CHECK_FALSE(policy.next(scene, true, false, 5));
}

TEST_CASE("A scene of one sample is refined too, since its draft may have been a preview", "[gui]") {
  DraftPolicy policy;
  const Scene scene{.samples = 1};
  CHECK(policy.next(scene, true, false, 0) == scene);
  CHECK(policy.next(scene, false, false, 1) == scene);
}

TEST_CASE("A slow renderer's first picture is a draft, which is refined as soon as it is done", "[gui]") {
  DraftPolicy policy(true);
  Scene scene{.samples = 4};
  CHECK(policy.next(scene, false, false, 1).value().samples == 1);
  CHECK_FALSE(policy.next(scene, false, true, 1));
  CHECK(policy.next(scene, false, false, 1).value().samples == 4);
  scene.width += 1;
  CHECK(policy.next(scene, false, false, 2).value().samples == 4);
}

}  // namespace isolens::gui
