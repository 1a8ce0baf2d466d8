// libFuzzer's target for every reader, and for scene files. As for a user's file, the bytes pick the reader.
//
// An input may also stand for several files, such as a Zarr store. Each then starts with a line "--- NAME",
// and the first is the one that is opened.
#include <tbb/global_control.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <glm/matrix.hpp>
#include <ranges>

#include "base/bad_data.h"
#include "base/errors.h"
#include "io/formats/nifti/mat_file.h"
#include "io/labels/label_table.h"
#include "io/open/open_volume.h"
#include "io/scene/build_scene.h"
#include "io/scene/scene_file.h"
#include "io/streams/lz_blocks.h"
#include "scene/draw_list.h"
#include "tests/support/scratch_folder.h"

namespace isolens {
namespace {

constexpr std::string_view file_marker = "\n--- ";

std::filesystem::path tests_folder() { return std::filesystem::path(__FILE__).parent_path().parent_path(); }

/// This folder holds the files that the headers among the seeds name.
struct Surroundings : test::ScratchFolder {
  Surroundings() {
    std::filesystem::copy(tests_folder() / "io/text_files", path(), std::filesystem::copy_options::recursive);
  }
  tbb::global_control one_thread{tbb::global_control::max_allowed_parallelism, 1};
};

void check_reading(const std::string& input, const ReadOptions& options = {}) {
  Progress progress;
  try {
    const auto volume = open_volume(input, progress, options);
    const bool is_sound = std::min({volume->dims.x, volume->dims.y, volume->dims.z}) >= 2 &&
                          volume->frames >= 1 && std::isnormal(glm::determinant(volume->index_to_world)) &&
                          std::isfinite(volume->suggested_surfaces().at(0).level);
    if (!is_sound) std::abort();
    // The last frame of a series, and the chunks of a large volume, have not been read yet.
    volume->value_at(volume->frames - 1, volume->dims - 1);
  } catch (const Error&) {
    return;
  }
}

/// Such a file is read only when it lies beside an Analyze image.
void check_mat_file(std::string_view bytes) {
  try {
    find_mat_array(bytes, "M");
  } catch (const BadData&) {
    return;
  }
}

void check_label_table(const std::filesystem::path& path) {
  try {
    read_label_table(path);
  } catch (const BadData&) {
    return;
  }
}

bool stays_in_folder(std::string_view name) {
  return name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789./") == std::string_view::npos &&
         name.find("..") == std::string_view::npos && !name.starts_with('/') && !name.empty();
}

void check_several_files(std::string_view bytes) {
  const test::ScratchFolder folder;
  std::string first;
  for (const auto part : std::views::split(bytes, file_marker)) {
    const std::string_view file(part.begin(), part.end());
    const size_t name_length = file.find('\n');
    if (name_length == std::string_view::npos || !stays_in_folder(file.substr(0, name_length))) continue;
    try {
      const std::string path = folder.write(file.substr(0, name_length), file.substr(name_length + 1));
      if (first.empty()) first = path;
    } catch (const std::filesystem::filesystem_error&) {
      return;
    }
  }
  if (!first.empty()) check_reading(first);
}

/// These take the place of whatever volumes a scene names. scripts/fuzz makes its scenes from the same ones.
std::vector<std::shared_ptr<const Volume>> stand_ins() {
  Progress progress;
  return {open_volume("drops:8", progress, {{"units", "angstrom"}}), open_volume("cells:12:4", progress),
          open_volume((tests_folder() / "fuzz/seeds/model.pdb").string(), progress)};
}

/// A scene that opens must also open once it has been saved again.
void check_scene(std::string_view text, const std::filesystem::path& folder) {
  static const auto known = stand_ins();
  std::vector<std::shared_ptr<const Volume>> volumes;
  std::string saved;
  try {
    const StoredScene stored = parse_stored_scene(std::string(text), folder / "scene.json");
    for (size_t index = 0; index < stored.record.volumes.size(); ++index)
      volumes.push_back(known[index % known.size()]);
    const Scene scene = build_scene(stored, volumes);
    build_draw_list(scene);
    saved = scene_json(scene, stored.record, folder);
  } catch (const Error&) {
    return;
  }
  build_scene(parse_stored_scene(saved, folder / "scene.json"), volumes);
}

void check(std::string_view bytes) {
  static const Surroundings folder;
  if (bytes.starts_with(file_marker)) {
    check_several_files(bytes);
  } else if (bytes.starts_with('{')) {
    check_scene(bytes, folder.path());
  } else if (bytes.starts_with("\x89PNG")) {
    folder.write("slices/1", bytes);
    folder.write("slices/2", bytes);
    check_reading(folder / "slices");
  } else if (bytes.size() < 64 && bytes.find_first_of(std::string_view("/\0", 2)) == std::string_view::npos) {
    // A short input is the name of a raw file, and the value of each flag.
    const std::string path = folder.write("raw/a" + std::string(bytes) + ".raw", std::string(240, 'a'));
    check_reading(path);
    for (const char* const flag : {"dims", "type", "axes", "spacing", "component"})
      check_reading(path, {{flag, std::string(bytes)}});
    std::filesystem::remove(path);
  } else {
    const std::string path = folder.write("fuzzed/input", bytes);
    check_reading(path);
    check_label_table(path);
  }
  check_mat_file(bytes);
  // Only the helper program reaches this one.
  std::array<std::byte, 1000> output{};
  decode_lzf(std::as_bytes(std::span(bytes)), output);
}

}  // namespace
}  // namespace isolens

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  isolens::check({bytes, size});
  return 0;
}
