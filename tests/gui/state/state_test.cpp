#include <catch2/catch_test_macros.hpp>

#include "base/os/platform.h"
#include "gui/state/preferences.h"
#include "gui/state/recent_files.h"
#include "tests/support/scratch_folder.h"

namespace isolens::gui {
namespace {

using test::ScratchFolder;
using Paths = std::vector<std::filesystem::path>;

/// On Windows a path is absolute only if it has a drive.
std::filesystem::path at_root(const std::string& name) {
  return std::filesystem::current_path().root_path() / name;
}

}  // namespace

TEST_CASE("Recent files outlast the window, newest first and once each", "[gui]") {
  const test::ScratchFolder scratch;
  const auto folder = scratch.path() / "not" / "yet";
  RecentFiles one(folder);
  RecentFiles other(folder);
  one.add(at_root("a.nii"));
  // On Linux a name need not be UTF-8.
  const std::filesystem::path odd = at_root(os::is_windows ? "new\nline é.nii" : "new\nline \xe9.nii");
  other.add(odd);
  one.add(one.files().front());
  CHECK(RecentFiles(folder).files() == Paths{at_root("a.nii"), odd});

  for (int i = 0; i < 20; ++i) one.add(at_root(std::to_string(i)));
  CHECK(RecentFiles(folder).files().size() == RecentFiles::limit);
  one.clear();
  CHECK(RecentFiles(folder).files().empty());
}

TEST_CASE("Recent files that cannot be stored last as long as the window", "[gui]") {
  const test::ScratchFolder scratch;
  for (const auto& folder : Paths{"", std::filesystem::path(scratch.write("a file")) / "folder"}) {
    RecentFiles recent(folder);
    recent.add(at_root("a.nii"));
    recent.add(at_root("b.nii"));
    CHECK(recent.files() == Paths{at_root("b.nii"), at_root("a.nii")});
  }
}

TEST_CASE("A damaged list of recent files costs only its damaged part", "[gui]") {
  const test::ScratchFolder scratch;
  RecentFiles(scratch.path()).add(at_root("older.nii"));
  RecentFiles(scratch.path()).add(at_root("newer.nii"));
  const std::string whole = scratch.read("recent-files-1");
  scratch.write("recent-files-1", whole.substr(0, whole.size() - 3));
  CHECK(RecentFiles(scratch.path()).files() == Paths{at_root("newer.nii")});
  scratch.write("recent-files-1", whole + "\xff\xfe" + '\0');
  CHECK(RecentFiles(scratch.path()).files() == Paths{at_root("newer.nii"), at_root("older.nii")});

  scratch.write("recent-files-1", std::string(1 << 20, '\xff'));
  RecentFiles recent(scratch.path());
  CHECK(recent.files().empty());
  recent.add(at_root("a.nii"));
  CHECK(RecentFiles(scratch.path()).files() == Paths{at_root("a.nii")});
}

TEST_CASE("Preferences outlast a run, and those of two windows add up", "[gui]") {
  const ScratchFolder folder;
  {
    Preferences one(folder / "state");
    Preferences other(folder / "state");
    one.set("width", 901);
    other.set_flag("See inside section", true);
  }
  const Preferences stored(folder / "state");
  CHECK(stored.number("width", 5, 0, 1000) == 901);
  CHECK(stored.number("width", 5, 0, 900) == 5);
  CHECK(stored.flag("See inside section", false));
}

TEST_CASE("A corrupt store of preferences costs only what is corrupt", "[gui]") {
  const ScratchFolder folder;
  const auto width_in = [&](const std::string& content) {
    folder.write("window-1", content);
    return Preferences(folder.path()).number("width", 5, 0, 1000);
  };
  CHECK(width_in("isolens window 1\n\xff\n\t\nheight\tx\nwidth\t901\n") == 901);
  for (const char* content : {"", "isolens window 2\nwidth\t901\n", "isolens window 1\nwidth\t90",
                              "isolens window 1\nwidth\tnan\n"})
    CHECK(width_in(content) == 5);
}

}  // namespace isolens::gui
