#include "cli/image_tests/find_inputs.h"

#include <fmt/format.h>

#include <set>

#include "app/comparison.h"
#include "cli/console.h"
#include "io/open/file_names.h"

namespace isolens::cli {
namespace {

namespace fs = std::filesystem;

bool is_baseline_name(const std::string& name) {
  return lower_case(name).ends_with(".png") && !name.ends_with(app::actual_suffix) &&
         !name.ends_with(app::difference_suffix);
}

bool may_hold_scene(const fs::path& picture) {
  try {
    return read_stored_scene(picture).has_value();
  } catch (const InputError&) {
    return true;
  }
}

void add_folder(const fs::path& folder, bool is_named, std::vector<fs::path>& baselines) {
  std::set<fs::path> pictures;
  std::set<fs::path> folders;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with('.')) continue;
    if (fs::is_directory(entry.symlink_status())) {
      folders.insert(entry.path());
    } else if (is_baseline_name(name)) {
      pictures.insert(entry.path());
    }
  }
  // A folder within may be a volume's slices. Anywhere else, a PNG that lost its scene must not go unnoticed.
  if (is_named || std::ranges::any_of(pictures, may_hold_scene)) {
    baselines.insert(baselines.end(), pictures.begin(), pictures.end());
  } else if (!pictures.empty()) {
    print_note(fmt::format("{} is left out, since none of its PNGs holds a scene", folder.string()));
  }
  for (const fs::path& inner : folders) add_folder(inner, false, baselines);
}

}  // namespace

std::vector<fs::path> find_baselines(std::span<const std::string> paths) {
  std::vector<fs::path> baselines;
  for (const std::string& path : paths) {
    const size_t earlier = baselines.size();
    std::error_code ignored;
    try {
      if (fs::is_directory(path, ignored)) {
        add_folder(path, true, baselines);
        if (baselines.size() == earlier)
          throw InputError(path, "there are no baselines in it: it holds no PNG with a scene");
      } else if (paths.size() == 1 ||
                 !(path.ends_with(app::actual_suffix) || path.ends_with(app::difference_suffix))) {
        baselines.emplace_back(path);
      }
    } catch (const fs::filesystem_error& error) {
      throw InputError(error.path1().string(), error.code().message());
    }
  }
  if (baselines.empty())
    throw InputError(paths.front(), "there are no baselines, only the pictures of failed tests");
  return baselines;
}

fs::path plain_parts(const fs::path& path) {
  fs::path plain;
  for (const fs::path& part : path.lexically_normal().relative_path()) {
    if (part != ".." && part != "." && !part.empty()) plain /= part;
  }
  return plain;
}

fs::path find_in_folder(const fs::path& source, const fs::path& folder) {
  fs::path rest = plain_parts(source);
  while (rest.has_parent_path() && !path_exists(folder / rest)) rest = rest.lexically_relative(*rest.begin());
  return folder / rest;
}

}  // namespace isolens::cli
