#include "gui/common/notices.h"

#include <catch2/catch_test_macros.hpp>

namespace isolens::gui {

TEST_CASE("A new notice asks for a frame, and one that only repeats does not", "[gui]") {
  Notices notices;
  notices.post(Notice::Kind::error, "export", "Could not save", "The disk is full.");
  CHECK(notices.take_news());
  notices.post(Notice::Kind::error, "export", "Could not save", "The disk is full.");
  CHECK_FALSE(notices.take_news());
  notices.post(Notice::Kind::success, "export", "Saved", "");
  CHECK(notices.take_news());
}

}  // namespace isolens::gui
