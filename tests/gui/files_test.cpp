#include <catch2/catch_test_macros.hpp>

#include "gui/dialogs/file_chooser.h"
#include "gui/session/recent_files.h"
#include "tests/support/scratch_folder.h"

namespace isolens::gui {
namespace {

using Paths = std::vector<std::filesystem::path>;
using Names = std::vector<std::string>;

Names names_in(const FileChooser& chooser) {
  Names names;
  for (const FolderEntry& row : chooser.rows()) names.push_back(row.name);
  return names;
}

}  // namespace

TEST_CASE("Recent files outlast the window, newest first and once each", "[gui]") {
  const test::ScratchFolder scratch;
  const auto folder = scratch.path() / "not" / "yet";
  RecentFiles one(folder);
  RecentFiles other(folder);
  one.add("/a.nii");
  other.add("/new\nline \xe9.nii");
  one.add(one.files().front());
  CHECK(RecentFiles(folder).files() == Paths{"/a.nii", "/new\nline \xe9.nii"});

  for (int i = 0; i < 20; ++i) one.add("/" + std::to_string(i));
  CHECK(RecentFiles(folder).files().size() == RecentFiles::limit);
  one.clear();
  CHECK(RecentFiles(folder).files().empty());
}

TEST_CASE("A damaged list of recent files costs only its damaged part", "[gui]") {
  const test::ScratchFolder scratch;
  RecentFiles(scratch.path()).add("/older.nii");
  RecentFiles(scratch.path()).add("/newer.nii");
  const std::string whole = scratch.read("recent-files-1");
  scratch.write("recent-files-1", whole.substr(0, whole.size() - 3));
  CHECK(RecentFiles(scratch.path()).files() == Paths{"/newer.nii"});

  scratch.write("recent-files-1", std::string(1 << 20, '\xff'));
  RecentFiles recent(scratch.path());
  CHECK(recent.files().empty());
  recent.add("/a.nii");
  CHECK(RecentFiles(scratch.path()).files() == Paths{"/a.nii"});
}

TEST_CASE("Recent files that cannot be stored last as long as the window", "[gui]") {
  const test::ScratchFolder scratch;
  for (const auto& folder : Paths{"", std::filesystem::path(scratch.write("a file")) / "folder"}) {
    RecentFiles recent(folder);
    recent.add("/a.nii");
    recent.add("/b.nii");
    CHECK(recent.files() == Paths{"/b.nii", "/a.nii"});
  }
}

TEST_CASE("The file chooser lists, filters, completes and navigates", "[gui]") {
  const test::ScratchFolder scratch;
  for (const char* name :
       {"scan10.nii.gz", "scan9.nrrd", "a scan.npy", "notes.txt", ".hidden.nii", "zoo/cat.nii"}) {
    scratch.write(name);
  }
  FileChooser chooser;
  chooser.go_to(scratch.path());

  SECTION("folders, then volumes, then the rest") {
    CHECK(names_in(chooser) == Names{"zoo", "a scan.npy", "scan9.nrrd", "scan10.nii.gz", "notes.txt"});
    chooser.type(".h");
    CHECK(names_in(chooser) == Names{".hidden.nii"});
  }
  SECTION("typing selects the best match") {
    chooser.type("SCAN");
    CHECK(names_in(chooser) == Names{"a scan.npy", "scan9.nrrd", "scan10.nii.gz"});
    CHECK(chooser.accept() == scratch.path() / "scan9.nrrd");
    chooser.move_selection(5);
    CHECK(chooser.accept() == scratch.path() / "scan10.nii.gz");
  }
  SECTION("a path is followed as it is typed") {
    chooser.type("z");
    CHECK(chooser.completion() == "zoo/");
    chooser.type("zoo/c");
    CHECK(chooser.completion() == "zoo/cat.nii");
    chooser.type(scratch.path().string() + "/zoo/../notes.txt");
    CHECK(chooser.accept() == scratch.path() / "notes.txt");
  }
  SECTION("a folder is entered and left") {
    chooser.move_selection(1);
    CHECK_FALSE(chooser.accept());
    CHECK(names_in(chooser) == Names{"cat.nii"});
    chooser.type("..");
    CHECK_FALSE(chooser.accept());
    CHECK(chooser.listed_folder() == scratch.path());
    chooser.go_up();
    CHECK(chooser.listed_folder() == scratch.path().parent_path());
  }
  SECTION("what is not there is said to be so") {
    chooser.type("missing.nii");
    CHECK(chooser.accept() == scratch.path() / "missing.nii");
    chooser.type("missing/");
    CHECK(chooser.rows().empty());
    CHECK_FALSE(chooser.error().empty());
    chooser.type("");
    CHECK(chooser.error().empty());
  }
}

}  // namespace isolens::gui
