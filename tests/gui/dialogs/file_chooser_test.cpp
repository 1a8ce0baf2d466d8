#include <algorithm>
#include <catch2/catch_test_macros.hpp>

#include "gui/dialogs/parts/file_chooser.h"
#include "io/open/file_order.h"
#include "tests/support/scratch_folder.h"

namespace isolens::gui {
namespace {

using Names = std::vector<std::string>;

Names names_in(const FileChooser& chooser) {
  Names names;
  for (const FolderEntry& row : chooser.rows()) names.push_back(row.name);
  return names;
}

}  // namespace

TEST_CASE("The system's dialog is told the extensions of what the file chooser offers", "[gui]") {
  const Names extensions = openable_extensions();
  for (const char* wanted : {".dcm", ".nhdr", ".mtz", ".gz", ".json", ".png"})
    CHECK(std::ranges::count(extensions, wanted) == 1);
  for (const char* other : {"", ".txt"}) CHECK(std::ranges::count(extensions, other) == 0);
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

TEST_CASE("When saving, the typed name is taken as it is, with an extension", "[gui]") {
  const test::ScratchFolder scratch;
  scratch.write("bone marrow.stl");
  scratch.write("meshes/old.ply");
  FileChooser chooser({.extensions = {".ply", ".stl"}, .is_saving = true});
  chooser.go_to(scratch.path());
  chooser.suggest("scan.stl");
  CHECK(chooser.accept() == scratch / "scan.stl");

  SECTION("a longer name that exists is not chosen in its place") {
    chooser.type("bone");
    CHECK(chooser.accept() == scratch / "bone.stl");
    CHECK(chooser.completion() == "bone marrow.stl");
  }
  SECTION("the format and the extension follow each other") {
    chooser.type("level 0.5");
    chooser.set_extension(".ply");
    CHECK(chooser.typed() == "level 0.5.ply");
    chooser.type("a.STL");
    CHECK(chooser.extension() == ".stl");
    chooser.set_extension(".ply");
    CHECK(chooser.accept() == scratch / "a.ply");
  }
  SECTION("the name outlasts a change of folder, and a row gives its own") {
    chooser.type("mine");
    chooser.move_selection(1);
    CHECK_FALSE(chooser.accept());
    CHECK(chooser.accept() == scratch / "meshes/mine.stl");
    chooser.select(0);
    CHECK(chooser.typed() == "old.ply");
    chooser.type("..");
    CHECK_FALSE(chooser.accept());
    CHECK(chooser.accept() == scratch / "scan.stl");
  }
}

TEST_CASE("A folder can be the answer", "[gui]") {
  const test::ScratchFolder scratch;
  scratch.write("series/IM1");
  FileChooser chooser;
  chooser.go_to(scratch.path());
  CHECK(chooser.chosen_folder() == scratch.path());
  chooser.type("ser");
  CHECK(chooser.chosen_folder() == scratch / "series");
  chooser.type("series/IM");
  CHECK(chooser.chosen_folder() == scratch / "series");
  CHECK(folder_beside((scratch / "series/").string()) == scratch.path());
}

TEST_CASE("A folder is tried before anything is saved in it", "[gui]") {
  namespace fs = std::filesystem;
  const test::ScratchFolder scratch;
  CHECK(why_not_writable(scratch.path()).empty());
  CHECK(fs::is_empty(scratch.path()));
  CHECK(why_not_writable(scratch / "yet/to/be/made").empty());
  CHECK(fs::is_empty(scratch.path()));

  fs::create_directory(scratch / "locked");
  fs::permissions(scratch / "locked", fs::perms::owner_read | fs::perms::owner_exec);
  std::error_code error;
  if (fs::create_directory(scratch / "locked/inner", error)) SKIP("Permissions do not bind this user.");
  CHECK(why_not_writable(scratch / "locked") == "Nothing can be saved in this folder: Permission denied.");
}

TEST_CASE("Names sort as people count", "[gui]") {
  const std::vector<std::string> sorted{"a", "A1", "a02", "a2", "a9", "a10", "a99999999999999999999999", "B"};
  std::vector<std::string> names(sorted.rbegin(), sorted.rend());
  std::ranges::sort(names, is_naturally_before);
  CHECK(names == sorted);
}

}  // namespace isolens::gui
