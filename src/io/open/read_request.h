// Readers get the user's options through a ReadRequest. A value that is malformed or names nothing throws
// UsageError.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "io/open/loading.h"
#include "io/streams/stamped_file.h"
#include "volume/read_options.h"

namespace isolens {

using Alternatives = std::vector<ReadChoice::Alternative>;

using StampedFiles = std::map<std::string, std::shared_ptr<const StampedFile>>;

class ReadRequest {
 public:
  /// `input` is what messages call the file.
  ReadRequest(std::string input, ReadOptions options, const Loading& loading = {});

  const std::string& input() const { return input_; }
  bool has(std::string_view flag) const { return options_.contains(flag); }
  /// Whether a reader has asked for the flag, given or not.
  bool was_taken(std::string_view flag) const { return taken_.contains(flag); }
  std::optional<std::string> take(std::string_view flag);
  /// Records what was settled on, so that the same voxels open again.
  void resolve(std::string_view flag, std::string value);

  /// Returns the alternative that the flag names, or else `usual`. Offers and resolves them, if there are
  /// several.
  size_t choose(std::string_view flag, Alternatives alternatives, size_t usual = 0);
  /// Does the same, with a warning when the user did not say. `plural` is such as "datasets".
  size_t choose_or_warn(std::string_view flag, Alternatives alternatives, size_t usual,
                        std::string_view plural, std::vector<std::string>& warnings);
  void offer(ReadChoice choice) { choices_.push_back(std::move(choice)); }

  [[noreturn]] void reject(std::string_view flag, std::string_view cause) const;
  /// Call it once the input is read. A flag that nothing took would otherwise be ignored in silence.
  void reject_unused(std::string_view format) const;

  /// Returns the file as it was at the first call for it. Readers call this before they open a file that
  /// holds voxels, so that a read on demand can tell if the file has changed since.
  std::shared_ptr<const StampedFile> stamp(const std::filesystem::path& path);
  const StampedFiles& stamped_files() const { return stamped_files_; }

  /// Records a file that the voxels come from, so that no output will replace it. `stamp` does this too.
  void note_file(const std::filesystem::path& path);
  const std::set<std::string>& files() const { return files_; }
  /// Returns the name of the array that was chosen, if the format has names for them.
  const std::string& array_name() const { return array_name_; }

  const Loading& loading() const { return loading_; }
  const ReadOptions& options() const { return options_; }
  const std::vector<ReadChoice>& choices() const { return choices_; }

 private:
  std::string input_;
  ReadOptions options_;
  Loading loading_;
  StampedFiles stamped_files_;
  std::set<std::string> files_;
  std::string array_name_;
  std::set<std::string, std::less<>> taken_;
  std::vector<ReadChoice> choices_;
};

}  // namespace isolens
