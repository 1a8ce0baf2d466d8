#pragma once

#include "gui/jobs/jobs.h"
#include "gui/picture/live_picture.h"
#include "gui/session/session.h"
#include "gui/window/chrome.h"

namespace isolens::gui {

struct Files;

/// The parts of an open window, as each panel is given them. A panel, a dialog or a tool keeps its own state
/// to itself, so adding one adds nothing here.
struct Workspace {
  Session& session;
  Files& files;
  Jobs& jobs;
  LivePicture& picture;
  Chrome& chrome;
};

}  // namespace isolens::gui
