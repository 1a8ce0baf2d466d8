#include <catch2/catch_test_macros.hpp>

#include "gui/common/notices.h"
#include "gui/common/redraw_schedule.h"

namespace isolens::gui {

TEST_CASE("The window sleeps for good after three frames", "[gui]") {
  RedrawSchedule redraws;
  for (int frame = 0; frame < 3; ++frame) {
    CHECK(redraws.seconds_to_sleep(0) == 0);
    redraws.begin_frame();
  }
  CHECK(redraws.seconds_to_sleep(0) == RedrawSchedule::never);

  redraws.redraw_at(5);
  redraws.redraw_at(9);
  CHECK(redraws.seconds_to_sleep(1) == 4);
  redraws.begin_frame();
  CHECK(redraws.seconds_to_sleep(5) == RedrawSchedule::never);
}

TEST_CASE("Errors stay, other notices fade, and a topic has one notice", "[gui]") {
  Notices notices;
  notices.post(Notice::Kind::error, "open", "first", "");
  notices.post(Notice::Kind::error, "open", "second", "a\nb");
  notices.post(Notice::Kind::success, "screenshot", "saved", "");
  CHECK(notices.expire(100) == 100 + Notices::lifetime_seconds);
  CHECK(notices.all().size() == 2);
  CHECK_FALSE(notices.expire(1000));
  REQUIRE(notices.all().size() == 1);
  CHECK(notices.all().front().title == "second");
  CHECK(notices.all().front().detail == R"(a\x0ab)");
}

TEST_CASE("The frames that only settle can wait, but a change cannot", "[gui]") {
  RedrawSchedule redraws;
  redraws.settle_from(2);
  CHECK(redraws.seconds_to_sleep(1) == 0);
  redraws.begin_frame();
  redraws.settle_from(2);
  CHECK(redraws.seconds_to_sleep(1) == 1);
  CHECK(redraws.is_due_or_unsettled(1));
  redraws.redraw_until_settled();
  CHECK(redraws.seconds_to_sleep(1) == 0);
}

}  // namespace isolens::gui
