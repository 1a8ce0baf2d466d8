#include "base/os/output_folder.h"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <random>

#include "base/errors.h"
#include "base/os/paths.h"

namespace isolens::os {

namespace fs = std::filesystem;

OutputFolder::OutputFolder(const fs::path& path) : shown_path_(path.string()) {
  if (names_a_share(path)) throw OutputError(shown_path_, std::string(share_advice));
  std::error_code error;
  const fs::path whole = fs::absolute(path, error);
  target_ = (fs::weakly_canonical(whole, error) / "").parent_path();
  check(error);
  temporary_ = target_.parent_path() / fmt::format(".isolens-{:08x}.partial", std::random_device()());
  fs::create_directories(temporary_, error);
  check(error);
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  fs::remove_all(temporary_, ignored);
}

void OutputFolder::check(const std::error_code& error) const {
  if (error) throw OutputError(shown_path_, error.message());
}

size_t OutputFolder::write(const std::string& name, std::span<const std::byte> bytes) const {
  const fs::path path = temporary_ / name;
  std::ofstream file(path, std::ios::binary);
  // Most chunks of a store find their folder there already.
  if (!file) {
    std::error_code error;
    fs::create_directories(path.parent_path(), error);
    check(error);
    file.open(path, std::ios::binary);
  }
  file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  file.close();
  if (!file) check({errno != 0 ? errno : EIO, std::generic_category()});
  return bytes.size();
}

void OutputFolder::commit() {
  std::error_code error;
  std::error_code ignored;
  const fs::path earlier = fs::path(temporary_).replace_extension(".replaced");
  if (fs::exists(target_, ignored)) error = os::rename(target_, earlier);
  check(error);
  error = os::rename(temporary_, target_);
  if (error && fs::exists(earlier, ignored) && os::rename(earlier, target_))
    throw OutputError(shown_path_,
                      fmt::format("{}; the earlier one is now {}", error.message(), earlier.string()));
  check(error);
  fs::remove_all(earlier, ignored);
}

}  // namespace isolens::os
