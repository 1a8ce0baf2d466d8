// With these flags the user says what a file leaves open.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/errors.h"
#include "base/flag.h"
#include "volume/read_options.h"

namespace isolens {

/// Lists the flags that say how an input is read. Each takes a value.
std::span<const Flag> read_flags();

/// Returns `options` with one flag changed, or removed if `value` is empty, and without those that only made
/// sense beside its old value, such as the component of another array.
ReadOptions with_read_option(ReadOptions options, const std::string& flag, const std::string& value);

/// Makes one input of the files that a user named together: returns the first, and lists them all in
/// `options`. They become frames, or slices if they are 2D. A single file is returned as it is.
std::string combine_inputs(std::vector<std::string> files, ReadOptions& options);

/// The file can be read once the user says more about it.
class ReadFlagsNeeded : public InputError {
 public:
  struct Need {
    /// A dialog should ask for these of the `read_flags`.
    std::vector<std::string> flags;
    /// Some of them have a value to start from.
    ReadOptions guesses;
    /// The answers must account for this many bytes.
    uint64_t file_size = 0;
  };

  ReadFlagsNeeded(const std::string& file, const std::string& cause, Need need)
      : InputError(file, cause), need_(std::move(need)) {}
  const Need& need() const { return need_; }

 private:
  Need need_;
};

}  // namespace isolens
