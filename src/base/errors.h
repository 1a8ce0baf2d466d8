// These are the ways that a command fails, each with its exit code. kernels::BackendError is the remaining
// one.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace isolens {

enum class ExitCode : uint8_t {
  success = 0,
  comparison_failed = 1,
  wrong_usage = 2,
  bad_input = 3,
  backend_unavailable = 4,
  cannot_write = 5,
};

class Error : public std::runtime_error {
 public:
  Error(ExitCode exit_code, const std::string& message)
      : std::runtime_error(message), exit_code_(exit_code) {}
  ExitCode exit_code() const { return exit_code_; }

 private:
  ExitCode exit_code_;
};

class UsageError : public Error {
 public:
  explicit UsageError(const std::string& message) : Error(ExitCode::wrong_usage, message) {}
};

class InputError : public Error {
 public:
  InputError(const std::string& file, const std::string& cause)
      : Error(ExitCode::bad_input, "cannot read " + file + ": " + cause) {}
};

class OutputError : public Error {
 public:
  OutputError(const std::string& file, const std::string& cause)
      : Error(ExitCode::cannot_write, "cannot write " + file + ": " + cause) {}
};

}  // namespace isolens
